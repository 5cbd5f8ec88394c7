"""Where the pieces lay when set-up ended: `laid-out.json`. After a restart they are still no roll."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path

import msgspec

from granny_cv.errors import GrannyError
from granny_cv.reading import Reading
from granny_cv.storage.folder import data_dir
from granny_cv.storage.text_files import encode_json, read_json, replace_json
from granny_cv.versions import Format, Misfit


class _LaidOut(msgspec.Struct):
    reading: Reading
    rolls_before: int


_FORMAT = Format(_LaidOut, 1)


def save_laid_out(reading: Reading, rolls_so_far: int) -> None:
    replace_json(_path(), encode_json(_FORMAT.record(_LaidOut(reading, rolls_so_far))), _FORMAT.version)


def load_laid_out(rolls_so_far: int) -> Reading | None:
    """None once there has been a roll since. Without it, nothing worse happens than one roll too many."""
    with suppress(GrannyError, Misfit):
        stored = _FORMAT.read(read_json(_path()), _path())
        return stored.reading if stored.rolls_before == rolls_so_far else None
    return None


def _path() -> Path:
    return data_dir() / "laid-out.json"
