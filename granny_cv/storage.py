"""The user's data folder, and file access that fails with a remedy and loses nothing."""

from __future__ import annotations

import contextlib
import errno
import os
import re
import stat
import tempfile
from pathlib import Path

from platformdirs import user_data_path

from granny_cv.errors import GrannyError

_REMEDIES = {
    errno.ENOENT: "there is no such file or folder. Check the name",
    errno.ENOSPC: "the disk is full. Free some space and try again",
    errno.EDQUOT: "your share of the disk is full. Free some space and try again",
    errno.EACCES: "permission was refused. Check who owns it, or choose another place",
    errno.EPERM: "permission was refused. Check who owns it, or choose another place",
    errno.EROFS: "the disk is read-only. Choose another place",
    errno.EISDIR: "it is a folder. Name a file",
    errno.ENOTDIR: "part of that path is a file, not a folder. Check the name",
    errno.EEXIST: "part of that path is a file, not a folder. Check the name",
}


def data_dir() -> Path:
    """Where profiles, settings and games are kept. It is made when something is first written."""
    home = os.environ.get("GRANNY_CV_HOME")
    return Path(home).expanduser() if home else user_data_path("granny-cv", appauthor=False)


def write_atomic(path: Path, data: bytes) -> None:
    """Replace the file in one step: a kill or a full disk leaves the old one whole.

    Only its owner can read the new file, since it may hold a picture of the home or a password.
    """
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        handle, draft = tempfile.mkstemp(dir=path.parent, prefix=".", suffix=".part")
        try:
            with os.fdopen(handle, "wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            os.replace(draft, path)
        except BaseException:
            with contextlib.suppress(OSError):
                os.unlink(draft)
            raise
    except OSError as error:
        raise file_error("save", path, error) from None


def delete_file(path: Path) -> None:
    """It is no fault if the file is already gone."""
    try:
        path.unlink(missing_ok=True)
    except OSError as error:
        raise file_error("delete", path, error) from None


def read_bytes(path: Path, limit: int) -> bytes:
    """The whole file, unless it is larger than `limit` bytes."""
    too_large = GrannyError(f"{path} is over {limit // 1_000_000} MB. Check that it is the right file.")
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
    if len(data) > limit:
        raise too_large
    return data


def file_error(verb: str, path: Path, error: OSError) -> GrannyError:
    remedy = _REMEDIES.get(error.errno or 0, f"{error.strerror or error}. Check the name and the disk")
    return GrannyError(f"Cannot {verb} {path}: {remedy}.")


def check_version(found: object, newest: int, what: str) -> None:
    """Refuse stored data that a later release wrote, rather than misread or overwrite it."""
    match = re.fullmatch(r"([1-9]\d{0,8})(\.0)?", str(found))
    if not match:
        raise GrannyError(f'{what} has no valid "version". It should be {newest}.')
    if int(match[1]) > newest:
        raise GrannyError(f"{what} comes from a newer release (format {found}). Update granny-cv to use it.")
