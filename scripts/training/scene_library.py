"""The rendered scenes, held in memory as JPEG, and the colour changes that multiply them."""

from __future__ import annotations

import pickle
from collections.abc import Hashable, Sequence
from pathlib import Path

import cv2
import numpy as np

from granny_cv.files import write_atomic
from granny_cv.vision.models import Models
from scripts.synth.assets import Assets
from scripts.synth.paint import Rng
from scripts.synth.training_scenes import SCENE_WIDTH, TrainingScene, training_scenes
from scripts.synth.webcam import white_balance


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


def render_shard(assets: Path, folder: Path, start: Path | None, sets: int, shard: int) -> None:
    """The seeds depend on the networks in `start`, so that those go on with scenes they have not seen."""
    path = folder / f"{shard:04}.pickle"
    if not path.exists():
        first = shard * sets + (int(Models(start).version, 16) if start else 0)
        drawings = Assets(assets, "train")
        write_atomic(path, pickle.dumps([training_scenes(first + at, drawings) for at in range(sets)]))


class SceneLibrary:
    """All that a loss draws on."""

    def __init__(self, folder: Path, assets: Assets) -> None:
        self.assets, self.hardness = assets, Hardness()
        self.sets: list[list[TrainingScene]] = [
            views for path in sorted(folder.glob("*.pickle")) for views in pickle.loads(path.read_bytes())
        ]

    def any_set(self, rng: Rng) -> tuple[int, list[TrainingScene]]:
        number = int(rng.integers(len(self.sets)))
        return number, self.sets[number]

    def any_scene(self, rng: Rng) -> tuple[int, TrainingScene]:
        number, views = self.any_set(rng)
        view = int(rng.integers(len(views)))
        return number * len(views) + view, views[view]


def decoded(data: bytes) -> np.ndarray:
    return np.asarray(cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_UNCHANGED))


def at_dusk(
    rng: Rng, image: np.ndarray, chance: float = 0.1, radii_across: float = SCENE_WIDTH
) -> np.ndarray:
    """By this chance, as a camera that is short of light would have it: soft, dim and blotchy."""
    if rng.random() > chance:
        return image
    height, width = image.shape[:2]
    soft = cv2.GaussianBlur(image, (0, 0), width / radii_across * rng.uniform(0.02, 0.06))
    coarseness, strength = rng.uniform(1.3, 3), rng.uniform(2, 8)
    noise = rng.standard_normal((int(height / coarseness), int(width / coarseness), 3), np.float32)
    blotches = cv2.resize(noise, (width, height))
    return cv2.addWeighted(soft, rng.uniform(0.6, 1), blotches, strength, 0, dtype=cv2.CV_8U)


def repainting(rng: Rng, chance: float) -> np.ndarray:
    """A colour matrix that, by this chance, swaps the channels."""
    return np.eye(3)[rng.permutation(3)] if rng.random() < chance else np.eye(3)


def relighting(rng: Rng, strength: float = 1.0) -> np.ndarray:
    return np.diag((white_balance(rng) ** 0.3 * np.exp(rng.normal(0, 0.13))) ** strength)
