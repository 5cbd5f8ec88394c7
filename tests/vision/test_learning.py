from collections import Counter
from dataclasses import replace

import cv2
import numpy as np
import pytest

from granny_cv.storage.profiles import delete_profile, keep_learned, load_profile, save_profile
from granny_cv.vision.profile import LEARNED_PER_LABEL, PLAY
from granny_cv.vision.reader import Reader
from tests.support.command_line import granny
from tests.support.examples import corrected, full_reader, reader, relit
from tests.support.pictures import known_set, mark, photo
from tests.support.watching import Table


def by_lamplight(name):
    return cv2.GaussianBlur(relit(photo(name), 0.55, 0.8, 1.05), (0, 0), 2.2)


def least_similarity(of_reader, image):
    found = of_reader.examine(of_reader.inspect(image))
    return min(found.testimony.scene.similarity[found.index(piece)].max() for piece in found.reading.pieces)


@pytest.fixture(scope="module")
def played():
    table = Table(reader())
    for name in ("roll-01", "roll-02", "roll-03") * 2:
        table.show(by_lamplight(name))
    return table.watcher.reader.profile


def test_play_makes_the_matches_closer_and_leaves_what_was_taught_alone(played):
    assert played.samples == known_set().samples
    later = by_lamplight("roll-edge-mended")
    assert least_similarity(Reader(played), later) > least_similarity(reader(), later) + 0.02


def test_nothing_is_learned_from_a_roll_in_doubt():
    table = Table(reader())
    table.show(by_lamplight("roll-edge"))
    table.show(by_lamplight("roll-seven"), seconds=2)
    assert table.watcher.reader.profile.learned == ()


def test_what_is_learned_is_bounded(played):
    counts = Counter(sample.label for sample in played.with_learned(played.learned * 20).learned)
    assert max(count for label, count in counts.items() if label != "ignore") == LEARNED_PER_LABEL


def test_wrongly_learned_samples_cannot_change_a_name():
    swap = {"worm": "pie", "pie": "worm"}
    taught = [sample for sample in known_set().samples if sample.label in swap]
    misled = known_set().with_learned(replace(s, label=swap[s.label], origin=PLAY) for s in taught * 3)
    pieces, worm = Reader(misled).read(photo("roll-01")).pieces, mark("roll-01", "worm")
    chances = dict(min(pieces, key=lambda one: abs(one.x - worm.x) + abs(one.y - worm.y)).evidence.chances)
    assert max(chances, key=chances.get) == "worm"


def test_it_is_kept_apart_from_the_profile_and_can_be_forgotten(played, data_home):
    taught = save_profile(known_set(), "ours").read_bytes()
    keep_learned(played, "ours")
    assert (data_home / "profiles" / "ours.granny").read_bytes() == taught
    reloaded = load_profile("ours").learned
    assert len(reloaded) == len(played.learned) > 0
    assert np.array_equal(reloaded[0].image, played.learned[0].image)
    assert granny("profiles", "--forget", "ours").status == 0
    assert list((data_home / "learned").iterdir()) == []


def test_it_goes_with_its_profile(played, data_home):
    path = save_profile(played, "ours")
    path.write_bytes(save_profile(full_reader().profile, "theirs").read_bytes())
    assert load_profile("ours").learned == ()
    delete_profile("ours")
    assert list((data_home / "learned").iterdir()) == []


def test_a_damaged_file_of_it_does_not_stop_the_profile_opening(played, data_home):
    save_profile(played, "ours")
    next((data_home / "learned").iterdir()).write_bytes(b"half a file")
    assert (len(load_profile("ours").samples), load_profile("ours").learned) == (len(played.samples), ())


def test_a_wrong_name_that_the_user_corrects_clears_it(played):
    assert corrected(played, photo("roll-01"), mark("roll-01", "worm"), "pie").learned == ()
