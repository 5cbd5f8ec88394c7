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
from granny_cv.files import DRAFTS, before_each_change, write_atomic
from granny_cv.storage.journal import Journal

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
            if lock.lock_counter == 1:
                _tidy_after_a_kill()
        except Timeout:
            raise GrannyError("busy-saving") from None
        except OSError:
            pass  # the write that follows names the cause, unless it goes to another folder
        yield


@contextmanager
def all_or_nothing() -> Iterator[None]:
    """After a kill, the files that this thread changed in it are all old or all new. It does not nest."""
    journal, is_begun = Journal(data_dir()), False
    with ExitStack() as held:

        def note(path: Path) -> None:
            nonlocal is_begun
            if not is_begun:
                held.enter_context(changing())
                is_begun = True
            journal.note(path)

        with before_each_change(note):
            yield
        if is_begun:
            journal.commit()


def recover() -> None:
    """Call this before reading, in case a kill has left a change half made."""
    if Journal(data_dir()).is_open:
        with changing():
            pass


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


def _tidy_after_a_kill() -> None:
    """Nobody else is writing now, so any journal or draft was left by one."""
    with before_each_change(None):
        Journal(data_dir()).roll_back()
    for folder in ("", "profiles/", "voice/*/"):
        for draft in data_dir().glob(folder + DRAFTS):
            draft.unlink()
