import json

import cv2
import numpy as np
import pytest

from granny_cv.errors import GrannyError
from granny_cv.reading import Piece, Reading
from granny_cv.tracking.throws import Throw
from tests.support.examples import reader
from tests.support.pictures import photo
from tests.support.watching import moved

LABELS = ["whole"] * 4 + ["half", "half", "worm", "pie"]


def places(rng):
    spots = []
    while len(spots) < 8:
        spot = rng.normal(0, 3.5, 2)
        if all(np.linalg.norm(spot - other) > 2 for other in spots):
            spots.append(spot)
    return np.array(spots)


def from_anywhere(rng, spots, labels=LABELS):
    heading, elevation, distance = rng.uniform(0, 6.3), np.radians(rng.uniform(35, 90)), rng.uniform(30, 60)
    x, y = (spots @ cv2.getRotationMatrix2D((0, 0), np.degrees(heading), 1)[:, :2]).T
    radii = 1000 / (distance - y * np.cos(elevation))
    seen = np.column_stack([x, y * np.sin(elevation)]) + rng.normal(0, 0.06, (8, 2))
    pieces = [Piece(*(at * r), r, label) for at, r, label in zip(seen, radii, labels, strict=True)]
    return Reading(tuple(pieces[index] for index in rng.permutation(8)), 8, 1280, 720)


def test_a_throw_is_known_from_any_side_and_no_other_throw_passes_for_it():
    rng, known, mistaken = np.random.default_rng(0), 0, 0
    for _ in range(200):
        spots = places(rng)
        throw = Throw.of(from_anywhere(rng, spots))
        known += throw.is_in(from_anywhere(rng, spots))
        mistaken += throw.is_in(from_anywhere(rng, places(rng)))
    assert known >= 196
    assert mistaken == 0


def test_the_same_places_with_another_face_are_not_that_throw():
    rng = np.random.default_rng(1)
    spots = places(rng)
    throw = Throw.of(from_anywhere(rng, spots))
    assert not throw.is_in(from_anywhere(rng, spots, [*LABELS[:7], "bird"]))
    assert throw.is_in(from_anywhere(rng, spots, [*LABELS[:7], "unclear"]))


def test_a_stored_throw_is_known_in_a_later_photo():
    stored = json.dumps(Throw.of(reader().read(photo("roll-01"))).as_json())
    throw = Throw.from_json(json.loads(stored))
    assert throw.is_in(reader().read(moved(photo("roll-01"), 30, 60, 40, 0.8)))
    assert not throw.is_in(reader().read(photo("roll-edge-mended")))


@pytest.mark.parametrize(
    "stored", [None, {}, {"version": 2, "id": "a", "pieces": []}, {"version": 1, "id": "a", "pieces": [1]}]
)
def test_a_stored_throw_that_cannot_be_read_says_so(stored):
    with pytest.raises(GrannyError, match="stored throw"):
        Throw.from_json(stored)
