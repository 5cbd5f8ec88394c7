"""Every test has an empty data folder of its own, and a system that speaks English."""

import signal
from pathlib import Path

import pytest

import granny_cv  # noqa: F401  (sets its libraries' environment before any test imports them)
from tests.support.table import start_counting_afresh

# A shell starts background jobs deaf to Ctrl-C, and the commands under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def same_throws():
    start_counting_afresh()


@pytest.fixture(autouse=True)
def data_home(tmp_path_factory: pytest.TempPathFactory, monkeypatch: pytest.MonkeyPatch) -> Path:
    home = tmp_path_factory.mktemp("data")
    monkeypatch.setenv("GRANNY_CV_HOME", str(home))
    monkeypatch.setenv("LANGUAGE", "en")
    return home
