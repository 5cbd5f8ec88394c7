"""A kill at any moment of Done, or of a correction, leaves the old state or the new, whole.

A kill leaves the data folder as it is, so the folder is copied before each step that changes it.
`python -m scripts.systems.kills` does the same with real kills, at random moments.
"""

import os
import shutil
from contextlib import contextmanager

import pytest

from granny_cv.storage.folder import recover
from granny_cv.storage.profile_format import encode_profile
from granny_cv.storage.profiles import load_profile
from scripts.systems.kills import stored
from tests.support.command_line import granny
from tests.support.phones import at_home
from tests.support.pictures import known_set, path
from tests.support.web_site import calibrate
from tests.web.test_draft import RECORDING


@contextmanager
def copying_at_each_step(folder, to):
    copies = []

    def copied_first(step):
        def copy_and_go_on(*arguments):
            copies.append(to / str(len(copies)))
            shutil.copytree(folder, copies[-1], ignore=shutil.ignore_patterns("cache", "*.lock"))
            return step(*arguments)

        return copy_and_go_on

    with pytest.MonkeyPatch.context() as patch:
        for step in ("fsync", "replace", "unlink"):
            patch.setattr(os, step, copied_first(getattr(os, step)))
        yield copies


def after_a_restart(folder):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GRANNY_CV_HOME", str(folder))
        assert granny("--version").status == 0
    return stored(folder)


def test_done_is_all_or_nothing_and_so_is_the_recovery(data_home, tmp_path, monkeypatch):
    calibrate()
    with at_home(set_up=False) as site:
        site.act("settings", changes={"delay": 9})
        site.act("face-value", label="pie", by=1)
        site.act("home-network", on=True)
        site.client.post("/voice/repeat", content=RECORDING, headers={"Content-Type": "audio/wav"})
        site.client.post("/api/set", content=encode_profile(known_set().with_names_swapped("worm", "pie")))
        old = stored(data_home)
        with copying_at_each_step(data_home, tmp_path / "done") as kills:
            site.act("done")
            site.session.learner.wait()
        new = stored(data_home)
    assert sum(new[name] != old.get(name) for name in new) == 8
    half_done = max((kill for kill in kills if (kill / ".undo-0").exists()), key=kills.index)
    monkeypatch.setenv("GRANNY_CV_HOME", str(half_done))
    with copying_at_each_step(half_done, tmp_path / "recovery") as second_kills:
        recover()
    assert second_kills and all(after_a_restart(kill) == old for kill in second_kills)
    assert {[old, new].index(after_a_restart(kill)) for kill in kills} == {0, 1}


def test_a_correction_and_its_lesson_are_saved_as_one_before_the_page_is_answered(data_home, tmp_path):
    calibrate()
    with at_home() as site:
        site.client.post("/api/photo", content=path("roll-01").read_bytes())
        site.on_roll("reveal")
        old = stored(data_home)
        with copying_at_each_step(data_home, tmp_path) as kills:
            site.on_roll("rename", piece=0, label="pie")
            new, lessons = stored(data_home), load_profile().corrections
            site.session.learner.wait()
    assert [lesson.label for lesson in lessons] == ["pie"] and new["game.json"] != old["game.json"]
    assert {[old, new].index(after_a_restart(kill)) for kill in kills} == {0, 1}
