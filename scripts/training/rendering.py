"""The jobs that render the data, a shard each. A shard's number is its seed."""

from __future__ import annotations

import pickle
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

import numpy as np

from granny_cv.files import write_atomic
from scripts.synth.assets import Assets
from scripts.synth.hard_homes import assorted_album, hard_album
from scripts.synth.homes import Album, album, lookalike_album, seeded
from scripts.synth.paint import Rng
from scripts.synth.training_scenes import training_scenes

_ROLLS = 8  # in an album
_USUAL_HOMES = {"tune": 0.1, "test": 1.0}  # shares with the whole game on the table; the rest are harder
_SPECIAL: dict[str, Callable[[Rng, Assets, int], Album]] = {
    "tokens": lookalike_album,
    "assorted": assorted_album,
}
_KINDS = ("raster", "traced", *_SPECIAL)


@cache
def _assets(work: Path, split: str) -> Assets:
    return Assets(work / "assets", split)


def render_scenes(work: Path, split: str, sets: int, traced: float, shard: int, path: Path) -> None:
    """For the networks that see pixels."""
    rng = seeded(f"scenes-{split}", shard)
    scenes = [one for _ in range(sets) for one in training_scenes(rng, _assets(work, split), traced)]
    write_atomic(path, pickle.dumps(scenes))


def render_albums(work: Path, which: str, homes: int, shard: int, path: Path) -> None:
    """Each home's two calibration photos, and some rolls. `which` is a split and a kind, as "tune-traced"."""
    split, kind = which.split("-")
    [seed] = seeded(f"albums-{split}", shard).integers(2**32, size=1)
    rng = np.random.default_rng([seed, _KINDS.index(kind)])
    usual, hard = (partial(make, traced=kind == "traced") for make in (album, hard_album))
    makers = [_SPECIAL.get(kind, usual if rng.random() < _USUAL_HOMES[split] else hard) for _ in range(homes)]
    write_atomic(path, pickle.dumps([make(rng, _assets(work, split), _ROLLS) for make in makers]))
