"""The rendered lessons, held in memory as JPEG, and the colour changes that multiply them."""

from __future__ import annotations

import pickle
from pathlib import Path

import cv2
import numpy as np

from scripts.scenes.lessons import Lesson
from scripts.scenes.paint import Rng
from scripts.scenes.webcam import white_balance


class Library:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._loaded: set[Path] = set()
        self.sets: list[list[Lesson]] = []
        self.refresh()

    def refresh(self) -> None:
        """Take in shards that were rendered since."""
        for path in sorted(set(self._folder.glob("*.pickle")) - self._loaded):
            self.sets += pickle.loads(path.read_bytes())
            self._loaded.add(path)

    def any_set(self, rng: Rng) -> list[Lesson]:
        return self.sets[rng.integers(len(self.sets))]

    def any_lesson(self, rng: Rng) -> Lesson:
        views = self.any_set(rng)
        return views[rng.integers(len(views))]


def decoded(data: bytes) -> np.ndarray:
    return np.asarray(cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_UNCHANGED))


def repainting(rng: Rng, chance: float) -> np.ndarray:
    """A colour matrix that, by this chance, swaps the channels."""
    return np.eye(3)[rng.permutation(3)] if rng.random() < chance else np.eye(3)


def relighting(rng: Rng, strength: float = 1.0) -> np.ndarray:
    return np.diag((white_balance(rng) ** 0.3 * np.exp(rng.normal(0, 0.13))) ** strength)
