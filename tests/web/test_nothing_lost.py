"""Other commands, a full disk, a failure or Cancel never cost the family what they had."""

import errno
import os
from contextlib import contextmanager

import pytest

from granny_cv.game.faces import PICTURES
from granny_cv.storage import learner
from granny_cv.storage.games import load_game
from granny_cv.storage.log import log_path
from granny_cv.storage.profiles import load_profile, profile_path, save_profile
from granny_cv.storage.settings import house_rules_path, load_settings
from tests.support.command_line import granny
from tests.support.mjpeg_camera import MjpegCamera
from tests.support.pictures import known_set, mark, path, photo
from tests.support.table import FOUR, SIX
from tests.support.web_site import calibrate, serving

PLAYERS = ("Ana", "Ben", "Cleo")
LEFT = {"left": 0, "top": 0, "right": 0.4, "bottom": 1}


@contextmanager
def full_disk():
    def full(_):
        raise OSError(errno.ENOSPC, "")

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(os, "fsync", full)
        yield


def upload(site, name):
    return site.client.post("/api/photo", content=path(name).read_bytes()).raise_for_status().json()


def warnings(state):
    return {warning["code"] for warning in state["warnings"]}


def rename(site, shown, label):
    at = [piece["label"] for piece in site.on_roll("reveal")["rolls"][0]["pieces"]].index(shown)
    site.on_roll("rename", piece=at, label=label)
    site.session.learner.wait()


def test_commands_beside_the_page_lose_nothing_on_either_side():
    calibrate()
    save_profile(known_set(), "other")
    other, worm = profile_path("other").read_bytes(), mark("roll-01", "worm")
    with serving() as site:
        assert granny("correct", path("roll-01"), "worm", "--at", f"{worm.x},{worm.y}").status == 0
        assert granny("profiles", "--use", "other").status == 0
        upload(site, "roll-01")
        rename(site, "granny", "granny")
        site.change(delay=7)
    assert profile_path("other").read_bytes() == other
    assert [sample.label for sample in load_profile("default").corrections] == ["worm", "granny"]
    assert (load_settings().profile, load_settings().delay) == ("other", 7)


@pytest.mark.parametrize("waits", [True, False])
def test_what_a_full_disk_refused_is_saved_once_there_is_room_or_at_exit(waits):
    calibrate()
    with serving() as site:
        site.start_game(*PLAYERS)
        with full_disk():
            upload(site, "roll-01")
            rename(site, "granny", "granny")
            site.on_roll("shout", player=1, right=True)
            site.act("house-rules", text="[values]\npie = -3")
            state = site.change(delay=7)
            assert warnings(state) == {"game-unsaved", "settings-unsaved", "profile-unsaved"}
        if waits:
            site.until(lambda state: not state["warnings"])
    assert load_game().game.match.standing.apples == (0, 8, 0)
    assert (len(load_profile().corrections), load_settings().delay) == (1, 7)
    assert "pie" in house_rules_path().read_text()


def test_drafts_left_by_a_kill_are_swept(data_home):
    (data_home / "profiles").mkdir()
    drafts = [data_home / ".k3j2h1g0.part", data_home / "profiles" / ".a1b2c3d4.part"]
    for draft in drafts:
        draft.write_bytes(b"half")
    with serving():
        assert not any(draft.exists() for draft in drafts)


def test_a_failure_in_the_learner_is_logged_shown_and_recovered_from(monkeypatch):
    def broken(*_):
        raise RuntimeError("no use at http://granny:hunter2@camera/video")

    calibrate()
    with serving() as site:
        upload(site, "roll-01")
        with monkeypatch.context() as patch:
            patch.setattr(learner, "sample_to_learn", broken)
            rename(site, "granny", "granny")
        site.until(lambda state: "not-learned" in warnings(state))
        rename(site, "worm", "bird")
    assert "RuntimeError" in log_path().read_text() and "hunter2" not in log_path().read_text()
    assert [sample.label for sample in load_profile().corrections] == ["bird"]


def test_a_failure_in_the_speaker_does_not_leave_it_mute(monkeypatch):
    with serving() as site:
        with monkeypatch.context() as patch:
            patch.setattr(site.session.voice.speaker, "_command", lambda _: 1 / 0)
            site.act("sound-test")
        site.until(lambda state: state["voice"]["status"] == "broken")
        site.act("sound-test")
        site.until(lambda state: state["voice"]["status"] == "on")
        assert len(site.spoken()) == 1
    assert "ZeroDivisionError" in log_path().read_text()


def test_names_taught_the_wrong_way_round_are_swapped_for_good():
    save_profile(known_set().with_names_swapped("worm", "granny"))
    with serving() as site:
        upload(site, "roll-01")
        rename(site, "worm", "granny")
        assert site.until(lambda state: state["swap"])["swap"] == ["worm", "Granny"]
        roll = site.act("swap", swap=True)["rolls"][0]
        assert (roll["call"], roll["basket"], roll["surplus"]) == (8, 1, [])
    assert granny("read", path("roll-02"), "--json").records[0]["total"] == 1.5


def test_a_paid_roll_stays_paid_through_settings_and_a_restart():
    def on_the_table(site):
        rolls = site.until(lambda state: state["rolls"] and state["rolls"][0]["place"] == "table")["rolls"]
        return [roll["unscored"] for roll in rolls]

    calibrate()
    with MjpegCamera(photo("roll-01"), fps=10) as camera:
        with serving(source=camera.url) as site:
            site.start_game(*PLAYERS)
            on_the_table(site)
            site.on_roll("reveal")
            site.on_roll("shout", player=1, right=True)
            for step, leave in (("area", "done"), ("camera", "cancel")):
                site.act("set-up", screen=step)
                site.act(leave)
                assert on_the_table(site) == [False]
        with serving(source=camera.url) as site:
            assert (on_the_table(site), site.apples) == ([False], [0, 4, 0])


def test_teaching_again_keeps_an_unscored_roll_and_its_test_roll_cannot_be_paid():
    calibrate()
    with serving() as site:
        site.start_game(*PLAYERS)
        unscored = site.enter(SIX)["rolls"]
        site.act("set-up", screen="pieces")
        upload(site, "faces")
        for piece, label in enumerate(PICTURES):
            site.act("name", piece=piece, label=label)
        upload(site, "domes")
        assert upload(site, "roll-01")["rolls"][0]["round"] is None
        (roll,) = site.act("done")["rolls"]
        assert (roll["id"], roll["unscored"]) == (unscored[0]["id"], True)


def test_a_roll_entered_twice_is_one_roll_and_a_skipped_one_is_flagged():
    with serving() as site:
        site.start_game(*PLAYERS)
        for _ in range(2):
            site.act("enter", id="abc", labels=FOUR.split())
        site.enter(SIX)
        rolls = site.on_roll("shout", player=1, right=True)["rolls"]
        assert [roll["skipped"] for roll in rolls] == [False, True]


def test_undo_change_after_a_restart_takes_the_lesson_back_too():
    calibrate()
    with serving() as site:
        upload(site, "roll-01")
        rename(site, "granny", "pie")
    assert len(load_profile().corrections) == 1
    with serving() as site:
        site.on_roll("undo-change")
    assert not load_profile().corrections


@pytest.mark.parametrize(
    ("roll", "shown", "label", "why"),
    [("roll-edge", "edge", "whole", "stands on its edge"), ("roll-01", "granny", "edge", "by its shape")],
)
def test_a_correction_that_teaches_nothing_says_why_until_one_does(roll, shown, label, why):
    calibrate()
    with serving() as site:
        upload(site, roll)
        rename(site, shown, label)
        site.until(lambda state: "not-taught" in warnings(state))
        assert why in str(site.state["warnings"]) and not load_profile().corrections
        rename(site, "worm", "bird")
        site.until(lambda state: not warnings(state))
