"""Crops that the first release took in play."""

from dataclasses import replace

import numpy as np
import pytest

from granny_cv.storage.profiles import delete_profile, load_profile, save_profile
from granny_cv.vision.profile import PLAY
from granny_cv.vision.reader import Reader
from tests.support.command_line import granny
from tests.support.examples import full_reader, reader
from tests.support.pictures import known_set, photo


@pytest.fixture(scope="module")
def played():
    misnamed = (replace(one, label="pie", origin=PLAY) for one in known_set().samples if one.label == "worm")
    return replace(known_set(), learned=tuple(misnamed))


def test_they_cannot_change_a_reading(played):
    assert Reader(played).read(photo("roll-01")) == reader().read(photo("roll-01"))


def test_it_is_kept_apart_from_the_profile_and_can_be_forgotten(played, data_home):
    taught = save_profile(known_set(), "ours").read_bytes()
    save_profile(played, "ours")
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
