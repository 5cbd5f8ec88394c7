"""The jobs that render the data, a shard each. A shard's number is its seed."""

from __future__ import annotations

import pickle
from functools import cache
from pathlib import Path

import numpy as np

from granny_cv.files import write_atomic
from scripts.synth.assets import Assets
from scripts.synth.hard_homes import hard_album
from scripts.synth.homes import album, seeded
from scripts.synth.training_scenes import training_scenes

_ROLLS = 8  # in an album
_USUAL_HOMES = {"tune": 0.1, "test": 1.0}  # shares with the whole game on the table; the rest are harder


@cache
def _assets(work: Path, split: str) -> Assets:
    return Assets(work / "assets", split)


def render_scenes(work: Path, split: str, sets: int, traced: float, shard: int, path: Path) -> None:
    """For the networks that see pixels."""
    rng = seeded(f"scenes-{split}", shard)
    scenes = [one for _ in range(sets) for one in training_scenes(rng, _assets(work, split), traced)]
    write_atomic(path, pickle.dumps(scenes))


def render_albums(work: Path, split: str, homes: int, traced: bool, shard: int, path: Path) -> None:
    """For the classifier: each home's two calibration photos, and some rolls."""
    rng = np.random.default_rng([*seeded(f"albums-{split}", shard).integers(2**32, size=1), traced])
    makers = [album if rng.random() < _USUAL_HOMES[split] else hard_album for _ in range(homes)]
    write_atomic(path, pickle.dumps([make(rng, _assets(work, split), _ROLLS, traced) for make in makers]))
