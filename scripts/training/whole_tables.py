"""Fine-tune the detector's guess at which things are half apples, on whole tables.

The training scenes are small, and the detector learns to judge a thing's size by how far off their borders
are. A photo has no such borders. Albums mark only the pieces, so its other maps are held to what they were.
"""

from __future__ import annotations

import pickle
from collections.abc import Sequence
from copy import deepcopy
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from granny_cv.vision.crops import DETECTOR_STRIDE
from granny_cv.vision.detector import BEST_RADIUS, shrunk
from granny_cv.vision.outputs import Map
from scripts.synth.games import Photo
from scripts.training.networks import Detector
from scripts.training.photometry import relit
from scripts.training.scene_library import on_device

_WIDTH, _HEIGHT = 176, 128  # of a window; four make one picture
_ON_IT = 0.6  # radii from a piece's centre


class WholeTableLoss:
    def __init__(self, shards: Sequence[Path], teacher: Detector, pictures: int) -> None:
        albums = (album for shard in shards for album in pickle.loads(shard.read_bytes()))
        # A table with all the tokens on it is larger, and is drawn the more often.
        self._photos = [photo for album in albums for photo in album.rolls if photo.pieces]
        self._chances = np.array([len(one.jpeg) for one in self._photos]) ** 0.7
        self._teacher, self._pictures, self._rng = (
            deepcopy(teacher).eval(),
            pictures,
            np.random.default_rng(0),
        )

    def __call__(self, network: nn.Module) -> dict[str, Tensor]:
        chosen = self._rng.choice(
            len(self._photos), 4 * self._pictures, p=self._chances / self._chances.sum()
        )
        windows, apples = zip(*(self._window(self._photos[at]) for at in chosen), strict=True)
        pictures = _tiled(relit(on_device(np.stack(windows)).permute(0, 3, 1, 2) / 255, 0.6))
        is_apple = _tiled(on_device(np.stack(apples))[:, None])[:, 0]
        with torch.no_grad():
            before = self._teacher(pictures)
        maps, found = network(pictures), before[:, Map.CENTRE].sigmoid()
        errors = functional.binary_cross_entropy_with_logits(
            maps[:, Map.HALF_APPLE], is_apple, reduction="none"
        )
        weight = found * (found > 0.1) * (1 + is_apple)
        drift = (maps - before)[:, Map.RIGHT : Map.HALF_APPLE].abs().sum(1)
        return {
            "half apple": (errors * weight).sum() / (weight.sum() + 1),
            "place": 2 * (drift * weight).sum() / (weight.sum() + 1),
            "centre": 8 * ((maps[:, Map.CENTRE].sigmoid() - found) ** 2).sum() / (weight.sum() + 1),
        }

    def _window(self, photo: Photo) -> tuple[np.ndarray, np.ndarray]:
        """Part of the photo at about the reader's scale, and which of its cells lie on a half apple."""
        rng, image = self._rng, photo.image()
        scale = BEST_RADIUS * np.exp(rng.normal(0, 0.14)) / np.median([one["radius"] for one in photo.pieces])
        scale = max(scale, _WIDTH / image.shape[1], _HEIGHT / image.shape[0])
        size = np.ceil(np.array(image.shape[1::-1]) * scale).astype(int)
        left, top = rng.integers(size - [_WIDTH, _HEIGHT] + 1)
        apples = np.zeros((_HEIGHT // DETECTOR_STRIDE, _WIDTH // DETECTOR_STRIDE), np.float32)
        rows, columns = (np.indices(apples.shape) + 0.5) * DETECTOR_STRIDE
        for one in (one for one in photo.pieces if not one["stand_in"]):
            apart = np.hypot(
                (columns + left) / scale - one["outline_x"], (rows + top) / scale - one["outline_y"]
            )
            apples[apart < _ON_IT * one["radius"]] = 1
        window = shrunk(image, *size.tolist())[top : top + _HEIGHT, left : left + _WIDTH]
        return (cv2.flip(window, 1), cv2.flip(apples, 1)) if rng.random() < 0.5 else (window, apples)


def _tiled(windows: Tensor) -> Tensor:
    return torch.cat([torch.cat([windows[row::4], windows[row + 1 :: 4]], 3) for row in (0, 2)], 2)
