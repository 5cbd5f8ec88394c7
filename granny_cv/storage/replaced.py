"""The profile that a new one replaced. It is kept beside it, as `NAME.granny.replaced`.

The old one is first copied to `NAME.granny.leaving`, and takes its place only once the new one is written.
So after a kill at any point, `settle` can tell whether to finish or to take it back.
"""

from __future__ import annotations

from pathlib import Path

from granny_cv.files import delete_file, move_file, read_bytes, write_atomic
from granny_cv.storage.folder import changing
from granny_cv.storage.profile_format import MOST_BYTES


def replaced_path(profile_file: Path) -> Path:
    return profile_file.with_name(f"{profile_file.name}.replaced")


def write_keeping(profile_file: Path, data: bytes) -> None:
    """Hold `changing`, and settle first."""
    write_atomic(_leaving(profile_file), read_bytes(profile_file, MOST_BYTES))
    try:
        write_atomic(profile_file, data)
    finally:
        settle(profile_file)


def settle(profile_file: Path) -> None:
    """Call this before the profile's file changes, and before the replaced one is looked for."""
    if not (leaving := _leaving(profile_file)).exists():
        return
    with changing():
        if not leaving.exists():  # another command was in the middle of it
            return
        if profile_file.exists() and read_bytes(leaving, MOST_BYTES) == read_bytes(profile_file, MOST_BYTES):
            delete_file(leaving)
        else:
            move_file(leaving, replaced_path(profile_file))


def _leaving(profile_file: Path) -> Path:
    return profile_file.with_name(f"{profile_file.name}.leaving")
