"""The three networks that see pixels. Each takes BGR from 0 to 1, and starts from the pretrained trunk."""

from __future__ import annotations

from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from granny_cv.vision.crops import CROP_SIZE, FACE_INPUT_SIZE, FACE_REACH, MASK_SIZE
from granny_cv.vision.outputs import ENCODER_LENGTH, FACE_LENGTH, Map
from scripts.training.pretrained import Bottleneck, Trunk, convolution

_RINGS, _RING_WIDTH = (0.0, 0.45, 0.85), 0.3  # radii
_GREY = 0.46


def _doubled(features: Tensor) -> Tensor:
    return functional.interpolate(features, scale_factor=2.0)


class Exact(nn.Linear):
    """A last layer. Half precision is too coarse for places."""

    def forward(self, features: Tensor) -> Tensor:
        with torch.autocast(features.device.type, enabled=False):
            return super().forward(features.float())


class Detector(nn.Module):
    """A CenterNet: maps at stride 4, drawn four cells at a time from a feature pyramid at stride 8."""

    def __init__(self, weights: Path | None) -> None:
        super().__init__()
        self.trunk = Trunk(weights)
        self.coarse = nn.Sequential(Bottleneck(96, 192, 96, 0, 5), convolution(96, 48))
        self.fine = convolution(64, 48)
        self.maps = nn.Sequential(convolution(48, 48, 3), nn.Conv2d(48, 4 * len(Map), 1), nn.PixelShuffle(2))
        nn.init.constant_(self.maps[1].bias[:4], -4)

    def forward(self, image: Tensor) -> Tensor:
        _, fine, coarse = self.trunk(image)
        return self.maps(self.fine(fine) + _doubled(self.coarse(coarse))).float()


class Encoder(nn.Module):
    """The vector of `outputs`, and the logits of the mask of the thing in the middle."""

    def __init__(self, weights: Path | None) -> None:
        super().__init__()
        self.trunk = Trunk(weights)
        self.deep = nn.Sequential(Bottleneck(96, 288, 128, 0, 3, 2), Bottleneck(128, 384, 128, 0, 3))
        self.hidden = nn.Sequential(
            nn.Flatten(),
            nn.Linear(128 * (CROP_SIZE // 32) ** 2, 256, bias=False),
            nn.BatchNorm1d(256),
            nn.ReLU(),
        )
        self.vector = Exact(256, ENCODER_LENGTH)
        self.place = nn.Parameter(torch.zeros(32, CROP_SIZE // 16, CROP_SIZE // 16))  # which is the middle
        self.from_deep, self.coarse, self.fine = (
            convolution(128, 32),
            convolution(96, 32),
            convolution(64, 32),
        )
        scale = MASK_SIZE * 8 // CROP_SIZE
        self.merged = convolution(32, 32, 3)
        self.mask = nn.Sequential(convolution(32, 32, 3), nn.Conv2d(32, scale**2, 1), nn.PixelShuffle(scale))

    def forward(self, crops: Tensor) -> tuple[Tensor, Tensor]:
        exposure = 0.6 / (crops.mean((1, 2, 3), keepdim=True) + 0.15)
        _, fine, coarse = self.trunk(crops * exposure)
        deep = self.deep(coarse)
        merged = self.merged(self.coarse(coarse) + _doubled(self.from_deep(deep)) + self.place)
        return self.vector(self.hidden(deep)), self.mask(self.fine(fine) + _doubled(merged))[:, 0].float()


class FaceNetwork(nn.Module):
    """The vector of `outputs`, and the trunk's own features.

    The trunk is frozen, so that its features stay those of real photographs. They are each stage's mean in
    rings about the middle, and its deviation over the face.
    """

    def __init__(self, weights: Path | None) -> None:
        super().__init__()
        self.trunk = Trunk(weights).requires_grad_(False)
        on_piece = np.clip((1.06 - _radii(FACE_INPUT_SIZE)) / 0.08, 0, 1)
        self.register_buffer("on_piece", torch.tensor(on_piece, dtype=torch.float32))
        self.finest, self.fine = convolution(32, 32, 3, 2), convolution(96, 64)
        self.halved, self.coarse = convolution(64, 96, 3, 2), convolution(96, 96)
        self.deep = nn.Sequential(
            Bottleneck(96, 256, 96, 0, 3), Bottleneck(96, 256, 128, 0, 3, 2), nn.Flatten(),
            nn.Linear(128 * (FACE_INPUT_SIZE // 32) ** 2, 192, bias=False), nn.BatchNorm1d(192), nn.ReLU(),
        )  # fmt: skip
        self.vector = Exact(192, FACE_LENGTH)

    def train(self, mode: bool = True) -> FaceNetwork:
        super().train(mode)
        self.trunk.eval()
        return self

    def forward(self, faces: Tensor, pooled: bool = True) -> tuple[Tensor, ...]:
        maps = finest, fine, coarse = self.trunk(faces * self.on_piece + _GREY * (1 - self.on_piece))
        merged = self.halved(self.fine(torch.cat([self.finest(finest), fine], 1))) + self.coarse(coarse)
        vector = self.vector(self.deep(merged))
        return (vector, _pooled(maps)) if pooled else (vector,)


def _radii(cells: int) -> np.ndarray:
    across = ((np.arange(cells) + 0.5) * 2 / cells - 1) * FACE_REACH
    return np.asarray(np.hypot(across[None], across[:, None]))


def _pooled(maps: list[Tensor]) -> Tensor:
    pooled = []
    for stride, features in zip((4, 8, 16), maps, strict=True):
        radii, cells = _radii(FACE_INPUT_SIZE // stride).reshape(-1, 1), features.flatten(2)
        weights = np.hstack([np.exp(-(((radii - _RINGS) / _RING_WIDTH) ** 2)), radii < _RINGS[-1]])
        regions = torch.tensor(weights / weights.sum(0), dtype=torch.float32)
        means = cells @ regions
        variance = (cells * cells) @ regions[:, -1:] - means[..., -1:] ** 2
        pooled += [means[..., :-1].flatten(1), variance.clamp(min=0).sqrt().flatten(1)]
    joined = torch.cat(pooled, 1)
    return joined.sign() * joined.abs().sqrt()  # power normalisation, against bursts of one feature


class OnBytes(nn.Module):
    """A network as it ships: it takes pictures as OpenCV holds them."""

    def __init__(self, network: nn.Module) -> None:
        super().__init__()
        self.network = network

    def forward(self, pictures: Tensor) -> Tensor | tuple[Tensor, ...]:
        return self.network(pictures.permute(0, 3, 1, 2).float() * (1 / 255))
