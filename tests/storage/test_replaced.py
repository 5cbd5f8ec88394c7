"""A set that is replaced can be brought back."""

import os
from contextlib import suppress
from dataclasses import replace

import pytest

from granny_cv.errors import GrannyError
from granny_cv.storage import profiles
from granny_cv.vision.profile import Profile
from tests.storage.test_profiles import altered, sample
from tests.support.command_line import granny


def a_set(shade):
    taught = sample("worm", shade=shade), replace(sample("worm", "correction", shade + 1), lesson="a1")
    return Profile(taught, {"worm": 1, "half": shade})


def whole(profile):
    samples = profile.samples
    return profile.inventory, [(one.label, one.origin, one.lesson, one.image.tobytes()) for one in samples]


FIRST, SECOND, THIRD = a_set(10), a_set(20), a_set(30)


@pytest.fixture
def ours():
    profiles.replace_profile(FIRST, "ours")
    assert not profiles.has_replaced("ours")
    return profiles.replace_profile(SECOND, "ours")


def test_restoring_swaps_the_two_with_their_corrections(ours):
    for wanted in (FIRST, SECOND, FIRST):
        assert "Brought back" in granny("profiles", "--restore", "ours").out
        assert whole(profiles.load_profile("ours")) == whole(wanted)
    assert profiles.list_profiles() == ["ours"]


def test_neither_a_correction_nor_the_same_set_again_nor_a_damaged_one_pushes_it_out(ours):
    profiles.replace_profile(SECOND, "ours")
    profiles.save_profile(SECOND.with_samples([sample("pie", "correction")]), "ours")
    ours.write_bytes(b"half a file")
    profiles.replace_profile(THIRD, "ours")
    assert whole(profiles.restore_profile("ours")) == whole(FIRST)


def test_deleting_a_profile_deletes_what_was_kept(ours, data_home):
    profiles.delete_profile("ours")
    assert [path for path in data_home.rglob("[!.]*") if path.is_file()] == []


def test_with_nothing_to_bring_back_it_says_so():
    profiles.save_profile(FIRST, "ours")
    assert "none to bring back" in granny("profiles", "--restore", "ours").refusal()
    assert "Choose from ours" in granny("profiles", "--restore", "theirs").refusal()
    assert not profiles.has_replaced("builtin")


@pytest.mark.parametrize("save", [profiles.save_profile, profiles.replace_profile])
def test_a_profile_from_a_newer_release_is_not_overwritten(ours, save):
    ours.write_bytes(newer := altered(version=2))
    with pytest.raises(GrannyError, match="newer release"):
        save(THIRD, "ours")
    assert ours.read_bytes() == newer


class Killed(BaseException):
    pass


@pytest.mark.parametrize("steps", range(9))
@pytest.mark.parametrize("new", [THIRD, FIRST], ids=["replacing", "restoring"])
def test_a_kill_at_any_point_leaves_both_sets_as_before_or_as_after(ours, monkeypatch, new, steps):
    allowed = iter(range(steps))

    def mortal(change):
        def step(*paths):
            if next(allowed, None) is None:
                raise Killed
            change(*paths)

        return step

    with monkeypatch.context() as dying:
        for change in ("replace", "unlink"):
            dying.setattr(os, change, mortal(getattr(os, change)))
        with suppress(Killed):
            profiles.restore_profile("ours") if new is FIRST else profiles.replace_profile(new, "ours")
    now = profiles.load_profile("ours")
    profiles.save_profile(now.with_samples([sample("pie", "correction")]), "ours")
    both = whole(now), whole(profiles.restore_profile("ours"))
    assert both in ((whole(SECOND), whole(FIRST)), (whole(new), whole(SECOND)))
