"""The rendered lessons, held in memory as JPEG, and the colour changes that multiply them."""

from __future__ import annotations

import pickle
from collections.abc import Hashable, Sequence
from pathlib import Path

import cv2
import numpy as np

from scripts.scenes.lessons import Lesson
from scripts.scenes.paint import Rng
from scripts.scenes.webcam import white_balance


class Hardness:
    """Remembers each example's loss. Most are soon learned, and are then shown less often."""

    def __init__(self) -> None:
        self.least_chance = 0.0
        self._chances: dict[Hashable, float] = {}
        self._usual_loss = 0.0

    def wanted(self, rng: Rng, example: Hashable, unseen: float = 0.7) -> bool:
        return rng.random() < max(self.least_chance, self._chances.get(example, unseen))

    def note(self, examples: Sequence[Hashable], losses: np.ndarray) -> None:
        self._usual_loss += (0.02 if self._usual_loss else 1) * (float(losses.mean()) - self._usual_loss)
        chances = np.clip(losses / (2 * self._usual_loss), 0, 1).tolist()
        for example, chance in zip(examples, chances, strict=True):
            self._chances[example] = (chance + self._chances.get(example, chance)) / 2


class Library:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._loaded: set[Path] = set()
        self.sets: list[list[Lesson]] = []
        self.hardness = Hardness()
        self.refresh()

    def refresh(self) -> None:
        """Take in shards that were rendered since."""
        for path in sorted(set(self._folder.glob("*.pickle")) - self._loaded):
            self.sets += pickle.loads(path.read_bytes())
            self._loaded.add(path)

    def any_set(self, rng: Rng) -> tuple[int, list[Lesson]]:
        number = int(rng.integers(len(self.sets)))
        return number, self.sets[number]

    def any_lesson(self, rng: Rng) -> tuple[int, Lesson]:
        number, views = self.any_set(rng)
        view = int(rng.integers(len(views)))
        return number * len(views) + view, views[view]


def decoded(data: bytes) -> np.ndarray:
    return np.asarray(cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_UNCHANGED))


def at_dusk(rng: Rng, image: np.ndarray, chance: float = 0.1) -> np.ndarray:
    """By this chance, as a camera that is short of light would have it: soft, dim and blotchy."""
    if rng.random() > chance:
        return image
    height, width = image.shape[:2]
    soft = cv2.GaussianBlur(image, (0, 0), width / 19 * rng.uniform(0.02, 0.06))
    coarseness, strength = rng.uniform(1.3, 3), rng.uniform(2, 8)
    noise = rng.standard_normal((int(height / coarseness), int(width / coarseness), 3), np.float32)
    noise = cv2.resize(noise, (width, height))
    return cv2.addWeighted(soft, rng.uniform(0.6, 1), noise, strength, 0, dtype=cv2.CV_8U)


def repainting(rng: Rng, chance: float) -> np.ndarray:
    """A colour matrix that, by this chance, swaps the channels."""
    return np.eye(3)[rng.permutation(3)] if rng.random() < chance else np.eye(3)


def relighting(rng: Rng, strength: float = 1.0) -> np.ndarray:
    return np.diag((white_balance(rng) ** 0.3 * np.exp(rng.normal(0, 0.13))) ** strength)
