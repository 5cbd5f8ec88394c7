"""The drawings and photographs on disk, as `scripts.fetch_assets` leaves them."""

from __future__ import annotations

import json
from collections import defaultdict
from functools import cache
from pathlib import Path

import cv2
import numpy as np

GLYPH_SIZE = 80
SOURCES = ("noto", "noto-v1", "fluent-emoji-flat", "fxemoji", "fluent-emoji-high-contrast", "game-icons")
ONE_INK_SOURCES = ("game-icons", "fluent-emoji-high-contrast", "text")


@cache
def _picture(path: Path) -> np.ndarray:
    return np.asarray(cv2.imread(str(path)))


class Assets:
    """One split ("train", "tune" or "test") of the drawings, and all the photographs."""

    def __init__(self, folder: Path, split: str) -> None:
        self._pixels = np.load(folder / "glyphs.npy", mmap_mode="r")
        self._index = json.loads((folder / "glyphs.json").read_text())
        self._by_source: dict[str, list[int]] = defaultdict(list)
        for number, entry in enumerate(self._index):
            if entry["split"] == split:
                self._by_source[entry["source"]].append(number)
        self._pictures = {
            kind: sorted((folder / kind).glob("*.jpg")) for kind in ("photo", "wood", "texture")
        }
        self._apples = [
            number
            for number, entry in enumerate(self._index)
            if entry["source"] not in ONE_INK_SOURCES
            and entry["name"].replace("-", "") in ("redapple", "greenapple", "tomato", "peach", "tangerine")
        ]

    def glyphs(
        self, rng: np.random.Generator, source: str, count: int, related: bool = False
    ) -> list[np.ndarray]:
        """BGRA drawings, 0 to 1. Related ones are neighbours by name, and so often much alike."""
        numbers = self._by_source[source]
        if related:
            start = int(rng.integers(len(numbers) - 2 * count))
            numbers = numbers[start : start + 2 * count]
        return [self._glyph(number) for number in rng.choice(numbers, count, replace=False)]

    def apple(self, rng: np.random.Generator) -> np.ndarray:
        """A drawing of an apple or a fruit like one, for tokens and cloths."""
        return self._glyph(rng.choice(self._apples))

    def picture(self, rng: np.random.Generator, kind: str) -> np.ndarray:
        """A BGR "photo", "wood" or "texture"."""
        paths = self._pictures[kind]
        return _picture(paths[rng.integers(len(paths))])

    def _glyph(self, number: int) -> np.ndarray:
        return np.asarray(self._pixels[number], np.float32) / 255
