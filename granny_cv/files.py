"""File access that fails with a remedy and loses nothing."""

from __future__ import annotations

import contextlib
import errno
import os
import stat
import tempfile
import time
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from pathlib import Path
from typing import Literal

from granny_cv.errors import GrannyError, Message

Verb = Literal["read", "save", "delete", "move", "use"]
DRAFTS = ".????????.part"  # the names that `write_atomic` writes under
_REMEDIES = {
    errno.ENOENT: Message("disk-no-file"),
    errno.ENOSPC: Message("disk-full"),
    errno.EDQUOT: Message("disk-quota"),
    errno.EACCES: Message("disk-permission"),
    errno.EPERM: Message("disk-permission"),
    errno.EROFS: Message("disk-read-only"),
    errno.EISDIR: Message("disk-is-folder"),
    errno.ENOTDIR: Message("disk-not-folder"),
    errno.EEXIST: Message("disk-not-folder"),
}
_listener: ContextVar[Callable[[Path], object] | None] = ContextVar("listener", default=None)


@contextlib.contextmanager
def before_each_change(tell: Callable[[Path], object] | None) -> Iterator[None]:
    """`tell` gets each file that this thread is about to write, move or delete."""
    token = _listener.set(tell)
    try:
        yield
    finally:
        _listener.reset(token)


def _about_to_change(*paths: Path) -> None:
    if tell := _listener.get():
        with before_each_change(None):  # it may write files of its own
            for path in paths:
                tell(path)


def write_atomic(path: Path, data: bytes) -> None:
    """Replace the file in one step: a kill or a full disk leaves the old one whole.

    Only its owner can read the new file, since it may hold a picture of the home or a password.
    """
    _about_to_change(path)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        handle, draft = tempfile.mkstemp(dir=path.parent, prefix=".", suffix=".part")
        try:
            with os.fdopen(handle, "wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            _replace(draft, path)
        except BaseException:
            with contextlib.suppress(OSError):
                os.unlink(draft)
            raise
    except OSError as error:
        raise file_error("save", path, error) from None


def _replace(draft: str | Path, path: Path) -> None:
    for pause in (0.05, 0.1, 0.2, 0.4, 0.8):  # on Windows a virus scanner holds a new file for a moment
        with contextlib.suppress(PermissionError):
            return os.replace(draft, path)
        time.sleep(pause)
    os.replace(draft, path)


def move_file(path: Path, to: Path) -> None:
    _about_to_change(path, to)
    try:
        _replace(path, to)
    except OSError as error:
        raise file_error("move", path, error) from None


def delete_file(path: Path) -> None:
    """It is no fault if the file is already gone."""
    _about_to_change(path)
    try:
        path.unlink(missing_ok=True)
    except OSError as error:
        raise file_error("delete", path, error) from None


def read_bytes(path: Path, limit: int) -> bytes:
    """The whole file, unless it is larger than `limit` bytes."""
    too_large = GrannyError("file-too-large", path=path, most=limit // 1000000)
    try:
        about = path.stat()
        if stat.S_ISDIR(about.st_mode):  # Windows would blame permissions
            raise OSError(errno.EISDIR, "")
        if about.st_size > limit:
            raise too_large
        with path.open("rb") as file:
            data = file.read(limit + 1)  # a pipe states no size
    except OSError as error:
        raise file_error("read", path, error) from None
    except ValueError:  # a labels file can spell a name that no file can have
        raise file_error("read", path, OSError(errno.ENOENT, "")) from None
    if len(data) > limit:
        raise too_large
    return data


def file_error(verb: Verb, path: Path, error: OSError) -> GrannyError:
    remedy = _REMEDIES.get(error.errno or 0) or Message("disk-fault", cause=error.strerror or error)
    return GrannyError(f"cannot-{verb}", path=path, remedy=remedy)
