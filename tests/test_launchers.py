"""The decisions of `scripts/run.py`. CI runs it for real, in `.ci/check_installs.py`."""

import importlib
import sys

import pytest

from granny_cv.capture.cameras import list_cameras
from granny_cv.storage.settings import update_settings
from tests.support.command_line import ROOT
from tests.support.mjpeg_camera import MjpegCamera


@pytest.fixture
def launch(monkeypatch):
    """Runs the launcher on this Python, with no install, and gives what it would hand over to."""
    monkeypatch.syspath_prepend(ROOT / "scripts")
    run, handed = importlib.import_module("run"), []
    monkeypatch.setattr(run.environment, "PYTHON", sys.executable)
    monkeypatch.setattr(run.environment, "prepare", lambda: None)
    monkeypatch.setattr(run.environment, "run_module", lambda *arguments: handed.extend(arguments))

    def launch(*arguments):
        monkeypatch.setattr(sys, "argv", ["run.py", *arguments])
        run.main()
        return handed

    return launch


def test_with_no_camera_it_falls_back_to_the_demo(launch):
    if list_cameras():
        pytest.skip("this computer has a camera")
    assert launch() == ["granny_cv", "demo"]


def test_with_a_camera_it_opens_the_page(launch):
    with MjpegCamera() as camera:
        update_settings({"camera": camera.url})
        assert launch() == ["granny_cv"]


def test_arguments_go_to_granny_cv(launch):
    assert launch("read", "my roll.jpg") == ["granny_cv", "read", "my roll.jpg"]
