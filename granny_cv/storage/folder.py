"""The data folder, and who may change it when."""

from __future__ import annotations

import json
import os
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout
from platformdirs import user_data_path

from granny_cv.errors import GrannyError
from granny_cv.files import DRAFTS, write_atomic

_PATIENCE = 30  # seconds


class AlreadyRunning(Exception):
    def __init__(self, link: str) -> None:
        self.link = link


def data_dir() -> Path:
    """Where profiles, settings and games are kept. It is made when something is first written."""
    home = os.environ.get("GRANNY_CV_HOME")
    return Path(home).expanduser() if home else user_data_path("granny-cv", appauthor=False)


@contextmanager
def changing() -> Iterator[None]:
    """Hold this from reading a file to writing it, so that no other command's change is lost."""
    lock = FileLock(data_dir() / ".changing.lock", _PATIENCE, is_singleton=True)
    with ExitStack() as held:
        try:
            held.enter_context(lock)
            _sweep()
        except Timeout:
            raise GrannyError("busy-saving") from None
        except OSError:
            pass  # the write that follows names the cause, unless it goes to another folder
        yield


@contextmanager
def owning() -> Iterator[None]:
    """Only one referee's page may keep the game. A later one gets AlreadyRunning."""
    lock = FileLock(data_dir() / ".playing.lock", timeout=0)
    for _ in range(5 * _PATIENCE):
        try:
            lock.acquire()
        except Timeout:
            with suppress(OSError):  # the owner may still be starting, or stopping
                raise AlreadyRunning(json.loads(_address().read_bytes())["link"]) from None
            time.sleep(0.2)
            continue
        except OSError:
            pass  # nothing can be saved here, so nothing can be overwritten
        break
    else:
        raise GrannyError("running-elsewhere")
    try:
        with changing(), suppress(OSError):
            _address().unlink()  # left by one that was killed
        yield
    finally:
        with suppress(OSError):
            _address().unlink()
        lock.release()


def leave_address(link: str) -> None:
    """For a second `play` to find."""
    with suppress(GrannyError), changing():
        write_atomic(_address(), json.dumps({"link": link}).encode())


def _address() -> Path:
    return data_dir() / ".playing.json"


def _sweep() -> None:
    """Nobody else is writing now, so any draft was left by a kill."""
    for folder in ("", "profiles", "learned"):
        for draft in (data_dir() / folder).glob(DRAFTS):
            draft.unlink()
