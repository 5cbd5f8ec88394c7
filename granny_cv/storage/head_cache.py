"""The features that a set's head is fitted on, kept between runs. Whatever is missing is made again."""

from __future__ import annotations

import io
import shutil
from contextlib import suppress
from itertools import count
from pathlib import Path

import numpy as np

from granny_cv.errors import GrannyError
from granny_cv.files import write_atomic
from granny_cv.storage.folder import data_dir
from granny_cv.vision.profile import Profile
from granny_cv.vision.reader import Reader

_MOST_KEPT = 600  # samples, at 60 kB each
_SAVES_A_SWEEP = 200


class HeadCache:
    def __init__(self) -> None:
        self._saves = count()

    def load(self, key: str) -> np.ndarray | None:
        try:
            return np.asarray(np.load(_folder() / f"{key}.npy"))
        except (OSError, ValueError, EOFError):
            return None

    def save(self, key: str, features: np.ndarray) -> None:
        np.save(file := io.BytesIO(), features)
        with suppress(GrannyError, OSError):  # without it, the next start is only slower
            write_atomic(_folder() / f"{key}.npy", file.getvalue())
            if next(self._saves) % _SAVES_A_SWEEP == 0:
                for old in sorted(_folder().iterdir(), key=lambda path: path.stat().st_mtime)[:-_MOST_KEPT]:
                    old.unlink()


def cached_reader(profile: Profile) -> Reader:
    return Reader(profile, cache=HeadCache())


def clear_head_cache() -> None:
    shutil.rmtree(_folder(), ignore_errors=True)


def _folder() -> Path:
    return data_dir() / "cache"
