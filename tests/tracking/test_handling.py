"""What families do with the pieces, on pictures."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from granny_cv.tracking.layouts import is_empty
from granny_cv.tracking.rest import Rest
from tests.support.examples import noisy, pasted, reader, without
from tests.support.pictures import MARKED, mark, photo
from tests.support.table import SEVEN_PIECES, rerolled, scattered
from tests.support.watching import Table, with_hand

PIECES = MARKED["roll-01"].pieces


@pytest.fixture
def table():
    return Table(reader())


def bunched(image, pieces, left, top):
    for at, piece in enumerate(pieces):
        place = left + at % 4 * 2.4 * piece.radius, top + at // 4 * 2.4 * piece.radius
        image = pasted(image, photo("roll-01"), piece, at=place, reach=1.1)
    return image


def test_pieces_that_are_swept_to_the_next_keeper_are_no_new_roll(table):
    assert table.show(photo("roll-01"), seconds=0.6) == [("roll", 4)]
    reaching = (with_hand(photo("roll-01"), PIECES[0].x + 15 * step, PIECES[0].y + 60) for step in range(3))
    table.show(*reaching, seconds=0.3)
    assert table.show(bunched(photo("roll-empty"), PIECES, 200, 560)) == []
    assert table.has_roll


def test_a_quick_scoop_and_a_throw_of_the_same_faces_is_a_new_roll(table):
    table.show(photo("roll-01"), seconds=0.6)
    reaching = (with_hand(photo("roll-01"), PIECES[0].x + 15 * step, PIECES[0].y + 60) for step in range(3))
    table.show(*reaching, photo("roll-empty"), seconds=0.4)
    assert table.show(thrown_again()) == [("roll", 4)]


def thrown_again():
    thrown = photo("roll-empty")
    for at, piece in enumerate(PIECES):
        place = 300 + 95 * at, 470 + 37 * (at * 3 % 5)
        thrown = pasted(thrown, photo("roll-01"), piece, at=place, reach=1.1)
    return thrown


def passage_to(table, image):
    """What the tracker says lay between the last rest and this one."""
    sightings = (table.watcher.tracker.feed(image, table.frames / 10 + step / 10) for step in range(1, 40))
    return next(filter(None, sightings)).between.passage


def test_a_table_without_pieces_is_known_for_one_though_the_things_on_it_have_changed(table):
    def with_a_box(image):
        return cv2.rectangle(image.copy(), (930, 100), (1200, 400), (60, 40, 200), -1)

    table.show(photo("roll-01"), seconds=0.6)
    table.show(with_a_box(photo("roll-empty")), seconds=0.6)
    assert passage_to(table, with_a_box(thrown_again())) == "bare"


def test_a_roll_that_has_gone_is_not_back_because_others_land_on_its_places(table):
    table.show(photo("roll-01"), seconds=0.6)
    table.show(photo("roll-empty"), seconds=0.6)
    table.show(photo("roll-01"), seconds=0.1)
    assert table.watcher.tracker.table == "landing"


def test_pieces_that_travel_under_a_hand_have_not_left_the_table(table):
    def under_a_hand(x, y):
        return cv2.ellipse(photo("roll-empty").copy(), (x, y), (330, 210), 0, 0, 360, (170, 90, 40), -1)

    table.show(photo("roll-01"), seconds=0.6)
    table.show(*(under_a_hand(630 - 55 * step, 360 + 40 * step) for step in range(7)), seconds=0.7)
    assert passage_to(table, bunched(photo("roll-empty"), PIECES, 200, 560)) == "handled"


def test_pieces_that_are_counted_off_one_by_one_are_no_new_roll(table):
    table.show(photo("roll-01"), seconds=0.6)
    steps = [
        bunched(without(photo("roll-01"), *PIECES[:done]), PIECES[:done], 200, 560) for done in (2, 4, 6)
    ]
    assert table.show(*steps, seconds=0.3) + table.show(steps[-1], seconds=2) == []
    assert table.has_roll


def test_a_stalled_stream_is_no_rest_but_a_still_picture_is_read_in_the_end(table):
    rng, worm = np.random.default_rng(0), mark("roll-01", "worm")
    tumbling = pasted(photo("roll-01"), photo("roll-01"), mark("roll-01", "whole"), at=(worm.x, worm.y))
    table.show(*(noisy(photo("roll-empty"), rng) for _ in range(2)), seconds=0.6)
    assert table.show(tumbling, seconds=0.9) == []
    assert table.show(photo("roll-01"), seconds=4) == [("roll", 4)]


@pytest.mark.parametrize(
    ("labels", "empty"),
    [("", True), ("half unclear", True), ("unclear " * 4, True), ("pie half unclear unclear", False)],
)
def test_a_few_pieces_beside_a_hand_are_no_empty_table(labels, empty):
    assert is_empty(scattered(labels)) == empty


def test_seven_beside_tokens_that_take_turns_as_the_eighth_still_come_to_rest():
    reading = scattered(f"{SEVEN_PIECES} unclear unclear")
    *seven, one, other = reading.pieces
    views = [replace(reading, pieces=(*seven, a), spares=(b,)) for a, b in ((one, other), (other, one))]
    assert not Rest(views[0], 0).ended_by(views[1])
    assert Rest(views[0], 0).ended_by(rerolled(views[0], 0, "whole"))


def test_a_second_set_that_lies_at_the_side_is_not_called_after_each_scoop(table):
    def with_spare(name):
        return bunched(photo(name), PIECES, 110, 590)

    table.show(with_spare("roll-empty"), seconds=0.6)
    said = [table.show(with_spare(name)) for name in ("roll-02", "roll-empty")]
    assert said == [[("roll", 1.5)], []]
