"""`watch`, `demo` and `doctor`, with the real models on a loopback camera or a clip."""

import json
import os
import re
import signal
import subprocess
import sys
from contextlib import suppress

import cv2
import numpy as np
import pytest

from granny_cv.game.verdict import judge
from granny_cv.storage.profiles import load_profile, save_profile
from granny_cv.storage.settings import house_rules_path, update_settings
from granny_cv.vision.reader import Reader
from granny_cv.watcher import Watcher
from tests.support.command_line import ROOT, command, granny, granny_process, terminal
from tests.support.fake_cameras import FakeSystem
from tests.support.mjpeg_camera import MjpegCamera
from tests.support.pictures import known_set, photo, set_never_shown

posix_only = pytest.mark.skipif(os.name == "nt", reason="it needs signals and a program with a #! line")


@pytest.fixture(autouse=True)
def calibrated():
    save_profile(known_set())


@pytest.fixture
def camera():
    with MjpegCamera(photo("roll-empty"), fps=10) as camera:
        yield camera


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    """Two rolls that both make 4, then one of 1 1/2, with the table cleared between them."""
    return filmed(tmp_path_factory.mktemp("clip") / "rolls.avi", frames_a_roll=7)


def filmed(file, frames_a_roll):
    writer = cv2.VideoWriter(str(file), cv2.VideoWriter.fourcc(*"MJPG"), 5, (1280, 720))
    for name in ("roll-01", "roll-edge-mended", "roll-02"):
        for image in [photo("roll-empty")] * 3 + [photo(name)] * frames_a_roll:
            writer.write(image)
    writer.release()
    return file


def fake_voice(folder, monkeypatch, code):
    """Puts an `espeak-ng` that runs some Python, and no other voice, on the PATH."""
    (folder / "espeak-ng").write_text(f"#!{sys.executable}\nimport os, sys, time\n{code}\n")
    (folder / "espeak-ng").chmod(0o755)
    monkeypatch.setenv("PATH", str(folder))


def totals(lines):
    return [json.loads(line)["total"] for line in lines if line.startswith("{")]


@posix_only
def test_a_video_has_every_roll_printed_and_spoken(clip, tmp_path, monkeypatch):
    fake_voice(tmp_path, monkeypatch, f"print(sys.stdin.read(), file=open({str(tmp_path / 'said')!r}, 'a'))")
    result = granny("watch", "--source", clip, "--json")
    assert result.status == 0
    assert [(record["total"], record["time"] // 2) for record in result.records] == [(4, 0), (4, 1), (1.5, 2)]
    assert (tmp_path / "said").read_text().splitlines() == [record["message"] for record in result.records]


def test_a_roll_settles_once_through_flicker_noise_drifting_exposure_and_a_bump():
    rng, watcher, rows = np.random.default_rng(0), Watcher(Reader(known_set())), np.arange(720)[:, None, None]
    still = photo("roll-01")
    said = []
    for step in range(20):
        image = np.roll(still, 25, axis=1) if step >= 10 else still
        gain = 1 - 0.015 * step + 0.06 * np.sin(rows / 40 + 2 * step)
        frame = (image * gain + rng.integers(-8, 9, image.shape)).clip(0, 255).astype(np.uint8)
        if settled := watcher.feed(frame, step / 10):
            said.append((judge(settled.reading).score.total, step < 10))
    assert said == [(4, True)]


def test_a_still_video_with_no_pieces_is_not_blamed_on_the_camera(tmp_path):
    writer = cv2.VideoWriter(str(tmp_path / "bare.avi"), cv2.VideoWriter.fourcc(*"MJPG"), 5, (1280, 720))
    for _ in range(10):
        writer.write(photo("roll-empty"))
    writer.release()
    said = granny("watch", "--source", tmp_path / "bare.avi", "--mute").err
    assert "too few of the pieces" in said and "Keep the camera still" not in said


def test_a_missing_voice_stops_nothing(clip, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    result = granny("watch", "--source", clip, "--json")
    assert (result.status, len(result.records), result.err.count("no speech program")) == (0, 3, 1)


def test_a_held_video_gives_one_total_for_each_enter(clip):
    result = granny_process("watch", "--source", clip, "--hold", "--mute", "--json", keys="\n\n")
    assert (result.status, [record["total"] for record in result.records]) == (0, [4, 4])
    assert "stay hidden" in result.err


def test_the_demo_needs_nothing_and_saves_nothing(monkeypatch, tmp_path):
    monkeypatch.setenv("GRANNY_CV_HOME", str(tmp_path))
    said = [(r["status"], r["total"], r["granny_apples"]) for r in granny("demo", "--mute", "--json").records]
    assert said == [("total", 4, False), ("reroll", None, False), ("total", 1.5, False), ("total", 0, True)]
    assert not list(tmp_path.iterdir())


def test_a_stream_that_drops_does_not_have_its_roll_announced_twice(camera):
    address = camera.url.replace("://", "://granny:s3cret@")
    with terminal("watch", "--source", address, "--mute", "--json") as watch:
        watch.expect("Watching")
        camera.show(photo("roll-01"))
        watch.expect('"total"')
        camera.fault = "refuse"
        watch.expect("stopped sending")
        camera.fault = None
        watch.expect("is working")
        camera.wait_for_frames(20)
        camera.show(photo("roll-02"))
        watch.expect('"total"')
    assert totals(watch.seen) == [4, 1.5]
    assert "s3cret" not in str(watch.seen)


def test_hold_keeps_the_total_back_until_enter(camera):
    camera.show(photo("roll-02"))
    with terminal("watch", "--source", camera.url, "--mute", "--hold") as watch:
        watch.expect("Press Enter")
        camera.wait_for_frames(10)
        assert not any("apple" in line for line in watch.seen)
        watch.type()
        assert watch.expect("apples") == "Roll 1: One and a half apples."
        camera.show(photo("roll-empty"))
        for _ in range(60):  # until the watcher has seen the table bare
            camera.wait_for_frames(5)
            watch.type()
            if "picked up" in watch.expect("apples"):
                break
        assert watch.seen[-1].startswith("Roll 1: The roll you picked up")


def test_typing_a_name_gives_the_total_once_and_teaches_the_profile(camera):
    save_profile(set_never_shown("worm"))
    camera.show(photo("roll-01"))
    with terminal("watch", "--source", camera.url, "--mute", "--hold", "--json", "--language", "es") as watch:
        assert '"unsure"' in watch.expect('"status"')
        assert "abuela" not in watch.expect("Escribe")  # she is already up
        watch.type("gusanito")
        watch.expect("Escribe")
        watch.type("Gusano")
        watch.expect("Intro para")
        watch.type()
        watch.expect('"correction"')
        camera.show(cv2.add(photo("roll-01"), (20, 20, 20, 0)))  # makes the watcher look again
        camera.wait_for_frames(25)
        camera.show(photo("roll-02"))
        watch.expect("Intro para")
        watch.type()
        watch.expect('"total"')
    assert totals(watch.seen) == [None, 4, 1.5]
    assert [sample.label for sample in load_profile().corrections] == ["worm"]


def test_the_remembered_camera_keeps_its_play_area(camera):
    update_settings({"camera": camera.url, "area": {"left": 0.33, "top": 0, "right": 1, "bottom": 1}})
    camera.show(photo("roll-01"))
    with terminal("watch", "--mute") as watch:
        assert watch.expect("I can").startswith("Roll 1: I can see seven")


@posix_only
@pytest.mark.parametrize("ending", ["SIGINT", "SIGTERM"])
def test_ctrl_c_ends_it_and_its_hung_voice(camera, tmp_path, monkeypatch, ending):
    os.mkfifo(tmp_path / "pid")
    fake_voice(
        tmp_path,
        monkeypatch,
        f"print(os.getpid(), file=open({str(tmp_path / 'pid')!r}, 'w'), flush=True); time.sleep(99)",
    )
    camera.show(photo("roll-01"))
    with terminal("watch", "--source", camera.url) as watch:
        watch.expect("Four apples")
        with (tmp_path / "pid").open() as pipe:
            voice = int(pipe.readline())
        camera.show(photo("roll-02"))
        watch.expect("One and a half")
        camera.fault = "stall"
        watch.process.send_signal(getattr(signal, ending))
        assert watch.finish() == 130
    assert "Traceback" not in str(watch.seen)
    with pytest.raises(ProcessLookupError):
        os.kill(voice, 0)


@posix_only
def test_ctrl_c_ends_it_while_a_stream_does_not_answer(camera):
    camera.fault = "silent"
    with terminal("watch", "--source", camera.url) as watch:
        camera.wait_for_a_viewer()
        watch.process.send_signal(signal.SIGINT)
        assert watch.finish() == 130


@pytest.mark.parametrize("command", ["watch", "calibrate"])
def test_an_absent_camera_gets_one_line(monkeypatch, command):
    FakeSystem(monkeypatch)
    assert "No camera was found. Plug one in" in granny(command).refusal()
    assert "'3' was not found" in granny(command, "--source", "3").refusal()


@posix_only
def test_doctor_passes_a_good_table_and_names_each_fault_of_a_bad_one(camera, tmp_path, monkeypatch):
    fake_voice(tmp_path, monkeypatch, "sys.stdin.read()")
    camera.show(photo("roll-01"))
    result = granny("doctor", "--source", camera.url)
    assert (result.status, "FIX" in result.out) == (0, False)

    granny("profiles", "--delete", "default")
    result = granny("doctor", "--source", camera.url, "--mute")
    assert result.status == 0 and "ok  Profile: none yet" in result.out

    (tmp_path / "espeak-ng").unlink()
    camera.show(photo("roll-01") // 7)
    result = granny("doctor", "--source", camera.url, "--profile", "absent")
    faults = dict(
        line.removeprefix("FIX ").split(": ", 1) for line in result.out.splitlines() if line[:3] == "FIX"
    )
    assert (result.status, list(faults)) == (1, ["Profile", "Picture", "Voice"])
    assert "turn on a light" in faults["Picture"]


def test_doctor_names_broken_rules_missing_models_and_a_bad_source(tmp_path):
    house_rules_path().write_text("[values]\npie = lots")
    code = (
        "import pathlib, granny_cv.bundled as bundled, granny_cv.cli as cli; "
        f"bundled.models_dir = lambda: pathlib.Path({str(tmp_path)!r}); cli.main()"
    )
    arguments = ["doctor", "--mute", "--source", str(tmp_path)]
    done = subprocess.run([sys.executable, "-c", code, *arguments], capture_output=True, text=True, cwd=ROOT)
    settings, models, profile, camera = done.stdout.splitlines()[:4]
    assert (done.returncode, profile) == (1, "ok  Profile: default, a set of 8 pieces.")
    assert re.match(r"FIX Settings: .*line 2.*Write lines such as", settings)
    assert re.match(r"FIX Models: .*missing or damaged. Install granny-cv again", models)
    assert re.match(r"FIX Camera: .*is a folder. Name a video", camera)


@posix_only
@pytest.mark.parametrize(("typed", "fours"), [("worm", 2), ("", 0)])
def test_at_a_terminal_a_file_waits_for_an_answer_or_for_enter(tmp_path, typed, fours):
    clip, shown = filmed(tmp_path / "rolls.avi", frames_a_roll=15), ""
    save_profile(set_never_shown("worm"))
    ours, theirs = os.openpty()
    with subprocess.Popen(command("watch", "--source", clip, "--mute"), stdin=theirs, stdout=theirs) as child:
        os.close(theirs)
        with open(ours, encoding="utf-8") as screen, suppress(OSError):  # until the other end closes
            for line in screen:
                shown += line
                if "Enter alone goes on" in line:
                    os.write(ours, f"{typed}\n".encode())
    assert (child.returncode, shown.count("Four apples")) == (0, fours) and "Enter alone goes on" in shown
