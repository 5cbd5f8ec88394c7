"""Processes that render fresh scenes for as long as the networks train."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from multiprocessing import get_context
from multiprocessing.pool import AsyncResult, Pool
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from numpy.lib.recfunctions import structured_to_unstructured

from scripts.synth.assets import Assets
from scripts.synth.training_scenes import VIEWS, training_scenes
from scripts.synth.truth import TRUTH

SLOTS = 48  # truth records a scene; the last is left for the detector's worst false alarm
COLUMNS = structured_to_unstructured(np.zeros(1, TRUTH), np.float32).shape[1]


class SceneSet(NamedTuple):
    """The views of one invented set."""

    pixels: np.ndarray  # (VIEWS, height, width): BGRA bytes as one integer, so that a pixel is one look-up
    truth: np.ndarray  # (VIEWS, SLOTS, COLUMNS), with zeros in the spare slots
    radii: np.ndarray


@cache
def _assets(folder: Path) -> Assets:
    cv2.setNumThreads(1)
    return Assets(folder, "train")


def _rendered(assets: Path, seed: int) -> SceneSet:
    scenes = training_scenes(seed, _assets(assets))
    truth = np.zeros((VIEWS, SLOTS, COLUMNS), np.float32)
    for rows, scene in zip(truth, scenes, strict=True):
        kept = scene.truth[: SLOTS - 1]
        if len(kept):
            rows[: len(kept)] = structured_to_unstructured(kept, np.float32)
    pixels = np.stack([cv2.cvtColor(scene.image, cv2.COLOR_BGR2BGRA) for scene in scenes])
    return SceneSet(pixels.view(np.int32)[..., 0], truth, np.array([s.radius for s in scenes], np.float32))


class SceneFeed:
    """`seed` is that of the next set to be asked for."""

    def __init__(self, pool: Pool, assets: Path, seed: int, ahead: int) -> None:
        self.seed, self._pool, self._assets = seed, pool, assets
        self._pending = [self._ask() for _ in range(ahead)]

    def take(self, wait: bool = False) -> list[SceneSet]:
        """The sets that are ready; with `wait`, one at least."""
        if wait:
            self._pending[0].wait()
        ready = [result for result in self._pending if result.ready()]
        self._pending = [each for each in self._pending if each not in ready] + [self._ask() for _ in ready]
        return [result.get() for result in ready]

    def _ask(self) -> AsyncResult[SceneSet]:
        self.seed += 1
        return self._pool.apply_async(_rendered, (self._assets, self.seed - 1))


@contextmanager
def scene_feed(assets: Path, seed: int, workers: int) -> Iterator[SceneFeed]:
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # for the workers, whose matrices are small
    with get_context("spawn").Pool(workers) as pool:
        yield SceneFeed(pool, assets, seed, 24 * workers)
