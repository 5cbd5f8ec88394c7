"""Every fault of a webcam, on a fake device."""

import os
import threading
from dataclasses import replace
from itertools import islice

import cv2
import numpy as np
import pytest

from granny_cv.capture import cameras, macos
from granny_cv.capture.cameras import find_camera, list_cameras
from granny_cv.capture.frames import Frame
from granny_cv.capture.live import Patience
from granny_cv.capture.sources import open_source
from granny_cv.capture.still import steady_picture
from granny_cv.errors import GrannyError
from granny_cv.storage.settings import load_settings, update_settings
from tests.support.command_line import granny, wait_until
from tests.support.fake_cameras import FakeSystem

# A test shortens only the wait that it is about, so a slow machine trips no other.
PATIENT = Patience(60, 60, 60, 60, 60, 60, 60, first_retry=0.01, longest_retry=0.02)


@pytest.fixture
def system(monkeypatch):
    system = FakeSystem(monkeypatch)
    yield system
    system.over.set()


def live_through(break_it, mend_it, patience=PATIENT, source=None):
    """Break a working camera, mend it when it complains, and give the complaints and the last frame."""
    troubles = []

    def on_trouble(trouble):
        troubles.append(trouble and str(trouble))
        mend_it(troubles)

    with open_source(source, on_trouble=on_trouble, patience=patience) as frames:
        times = [next(iter(frames)).time]
        break_it()
        for frame in frames:
            times.append(frame.time)
            assert frame.image.any()
            if troubles and troubles[-1] is None:
                assert times == sorted(times)
                return troubles[:-1], frame


def test_a_camera_is_found_by_number_name_or_part_of_its_name(system):
    system.plug(name="Built-in")
    system.plug(name="Logi C270", path="usb-2")
    assert {find_camera(text).name for text in ("1", "logi c270", "c270", "usb-2")} == {"Logi C270"}
    assert find_camera().name == "Built-in"
    with pytest.raises(GrannyError, match=r"'7' was not found.*1 \(Logi C270\)"):
        find_camera("7")
    with pytest.raises(GrannyError, match="More than one"):
        find_camera("i")


def test_the_chosen_one_of_two_twins_is_found_again_when_numbers_move(system):
    system.plug(path="usb-1")
    system.plug(path="usb-2")
    assert (
        granny("cameras", "--use", "1", "--mirror").out.splitlines()[1] == "1: Kitchen Cam (in use, mirrored)"
    )
    system.plugged.reverse()
    assert [row["in_use"] for row in granny("cameras", "--json").records] == [True, False]


def test_a_camera_in_another_socket_is_found_by_name_but_no_other_stands_in(system):
    webcam = system.plug()
    remembered = list_cameras()[0].source
    webcam.path = "usb-9"
    assert find_camera(remembered).id == "usb-9"
    webcam.name = "Kitchen Cam Pro"
    with pytest.raises(GrannyError, match="Plug it in"):
        find_camera(remembered)


def test_choosing_another_camera_forgets_the_old_ones_play_area(system):
    system.plug()
    system.plug(name="Other", path="usb-2")
    update_settings({"area": {"left": 0, "top": 0, "right": 0.5, "bottom": 1}})
    granny("cameras", "--use", "0")
    assert load_settings().area
    granny("cameras", "--use", "other")
    assert load_settings().area is None


def test_no_camera(system):
    with pytest.raises(GrannyError, match=r"No camera.*granny-cv demo"), open_source():
        pass


def test_a_slow_camera_shows_progress_and_then_works(system):
    webcam, troubles = system.plug(fault="hang-open"), []

    def on_trouble(trouble):
        troubles.append(trouble and str(trouble))
        webcam.fault = None

    with open_source(on_trouble=on_trouble, patience=replace(PATIENT, slow_open=0)) as frames:
        assert next(iter(frames)).image.shape == (48, 64, 3)
    assert troubles[0].startswith("Still waiting for Kitchen Cam")
    assert webcam.handles == 0


@pytest.mark.parametrize(
    ("platform", "fault", "shorter", "message"),
    [
        ("linux", "shut", {}, "another program is using it. Close"),
        ("darwin", "shut", {}, "Privacy & Security"),
        ("win32", "shut", {}, "allow desktop apps"),
        ("linux", "no-frames", {}, "opens but gives no picture.*USB camera"),
        ("linux", "hang-read", {"first_frame": 0.1}, "opens but gives no picture"),
        ("linux", "hang-open", {"open": 0.1}, "does not answer.*plug it in again"),
    ],
)
def test_a_camera_that_never_works_names_cause_and_remedy(
    system, monkeypatch, platform, fault, shorter, message
):
    monkeypatch.setattr(cameras, "SYSTEM", platform)
    monkeypatch.setattr(macos, "permission", lambda: "refused")
    system.plug(fault=fault)
    with pytest.raises(GrannyError, match=message), open_source(patience=replace(PATIENT, **shorter)):
        pass


def test_permission_refused_on_linux(system, monkeypatch, tmp_path):
    system.plug(fault="shut", path=str(tmp_path))
    monkeypatch.setattr(os, "access", lambda *_: False)
    with pytest.raises(GrannyError, match=r"permission was refused.*video"), open_source():
        pass


def test_a_mac_is_asked_on_the_main_thread_and_given_time_to_answer(system, monkeypatch):
    monkeypatch.setattr(cameras, "SYSTEM", "darwin")
    webcam, driver, answers = system.plug(fault="shut"), cv2.VideoCapture, []

    def prompt(*route):
        if threading.current_thread() is threading.main_thread():
            answers.extend(["asking", "asking"])
        return driver(*route)

    def permission():
        webcam.fault = "shut" if answers else None
        return answers.pop() if answers else "given"

    monkeypatch.setattr(cv2, "VideoCapture", prompt)
    monkeypatch.setattr(macos, "permission", permission)
    with open_source() as frames:
        assert next(iter(frames)).image.any() and webcam.opens == 2


def test_a_busy_camera_on_a_mac_is_not_blamed_on_permission(system, monkeypatch):
    monkeypatch.setattr(cameras, "SYSTEM", "darwin")
    monkeypatch.setattr(macos, "permission", lambda: "given")
    system.plug(fault="shut")
    with pytest.raises(GrannyError, match="another program"), open_source():
        pass


def test_an_infrared_camera_is_not_the_default(system):
    system.plug(name="Integrated IR Camera")
    system.plug(name="Mirror Cam", path="usb-2")
    assert find_camera().name == "Mirror Cam"


def test_a_driver_that_opencv_lacks_lists_no_camera(system, monkeypatch):
    monkeypatch.setattr(cameras, "SYSTEM", "win32")
    monkeypatch.setattr(cameras, "_is_built_in", lambda backend: backend == cv2.CAP_DSHOW)
    system.plug()
    assert list_cameras()[0].routes == ((0, cv2.CAP_DSHOW),)


def test_a_busy_camera_that_gives_blank_frames_is_opened_again(system):
    webcam = system.plug(fault="black")
    with open_source(patience=replace(PATIENT, black=0.05)) as frames:
        threading.Thread(target=next, args=[iter(frames), None], daemon=True).start()
        wait_until(lambda: webcam.opens > 1)


def test_windows_falls_back_to_directshow(system, monkeypatch):
    monkeypatch.setattr(cameras, "SYSTEM", "win32")
    system.plug(backends=(cv2.CAP_DSHOW,))
    assert len(list_cameras()) == 1
    with open_source(0) as frames:
        assert next(iter(frames)).image.any()


def test_black_first_frames_are_held_back_and_a_closed_shutter_is_named(system):
    webcam, troubles = system.plug(fault="black"), []

    def on_trouble(trouble):
        troubles.append(trouble and str(trouble))
        webcam.fault = None

    with open_source(on_trouble=on_trouble, patience=replace(PATIENT, black=0.1)) as frames:
        assert next(iter(frames)).image.mean() > 100
    assert "Open its shutter" in troubles[0]


@pytest.mark.parametrize(
    ("fault", "shorter", "message"),
    [("frozen", {"frozen": 0.3}, "is frozen"), ("hang-read", {"stall": 0.3}, "stopped sending")],
)
def test_a_frozen_or_stuck_camera_is_reopened(system, fault, shorter, message):
    webcam = system.plug()
    troubles, _ = live_through(
        lambda: setattr(webcam, "fault", fault),
        lambda _: setattr(webcam, "fault", None),
        replace(PATIENT, **shorter),
    )
    assert message in troubles[0]
    assert "plug it in again" in troubles[0]
    assert webcam.opens >= 2


def test_unplugged_and_plugged_back_under_another_number(system):
    webcam = system.plug()
    other = system.plug(name="Built-in", path="usb-0", picture=np.full((20, 20, 3), 99, np.uint8))

    def plug_back(troubles):
        if len(troubles) == 2:
            system.plugged.append(webcam)

    troubles, frame = live_through(lambda: system.plugged.pop(0), plug_back, source=0)
    assert "stopped sending" in troubles[0]
    assert "Plug it in" in troubles[1]
    assert (frame.image.shape, other.opens) == (webcam.picture.shape, 0)


def test_a_slow_reader_gets_the_newest_frame(system):
    webcam = system.plug()
    with open_source(patience=PATIENT) as frames:
        pictures = iter(frames)
        next(pictures)
        goal = webcam.reads + 30
        while webcam.reads <= goal:
            system.over.wait(0.02)
        low, high, _ = next(pictures).image[0, 0].tolist()
    assert low + 256 * high >= goal


def test_another_thread_can_stop_a_camera_that_hangs(system):
    webcam = system.plug()
    with open_source(patience=PATIENT) as frames:
        webcam.fault = "hang-read"
        threading.Timer(0.1, frames.stop).start()
        assert len(list(islice(frames, 99))) < 99


def test_a_mirrored_camera_is_turned_back(system):
    system.plug().picture[:, :10] = 250
    with open_source(mirror=True) as frames:
        assert next(iter(frames)).image[20, [0, -1], 0].tolist() == [120, 250]


def test_a_still_picture_waits_for_exposure_and_for_the_hand():
    def frames():
        for number in range(90):
            image = np.full((72, 128, 3), min(20 + 5 * number, 150), np.uint8)
            if 20 < number < 45:
                image[:30, 2 * number : 2 * number + 20] = 230
            yield Frame(image, number / 15)

    assert np.all(steady_picture(frames()) == 150)
