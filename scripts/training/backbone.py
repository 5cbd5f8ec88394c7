"""The frozen network whose features the fitted head reads. It learned them from real photographs."""

from __future__ import annotations

from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from granny_cv.vision.crops import BACKBONE_REACH, BACKBONE_SIZE
from scripts.training.onnx_files import export

PRETRAINED = "mobilenetv4_conv_small.e2400_r224_in1k"  # timm's, on the Hugging Face hub
_STAGES = (1, 2, 3)  # at strides 4, 8 and 16
_SEEN_SIZE = 96  # the crop is enlarged, since the first layers pass over fine strokes
_RINGS, _RING_WIDTH = (0.0, 0.45, 0.85), 0.3  # radii
_MEAN, _SPREAD = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)  # of ImageNet, in RGB


class Backbone(nn.Module):
    """From BGR crops: each stage's mean in rings about the middle, and its deviation over the face."""

    def __init__(self, stages: nn.Module) -> None:
        super().__init__()
        self.stages = stages
        self.register_buffer("mean", torch.tensor(_MEAN)[:, None, None])
        self.register_buffer("spread", torch.tensor(_SPREAD)[:, None, None])

    def forward(self, crops: Tensor) -> Tensor:
        image = (crops[:, [2, 1, 0]] - self.mean) / self.spread
        maps = self.stages(functional.interpolate(image, size=(_SEEN_SIZE, _SEEN_SIZE), mode="bilinear"))
        pooled = []
        for stage, features in zip(_STAGES, maps, strict=True):
            cells, (rings, face) = features.flatten(2), _regions(_SEEN_SIZE // 2 ** (stage + 1))
            variance = (cells * cells) @ face - (cells @ face) ** 2
            pooled += [(cells @ rings).flatten(1), variance.clamp(min=0).sqrt().flatten(1)]
        joined = torch.cat(pooled, 1)
        return joined.sign() * joined.abs().sqrt()  # power normalisation, against bursts of one feature


def _regions(cells: int) -> tuple[Tensor, Tensor]:
    """The weight of each cell of a map in each ring (cells², rings), and in the face (cells², 1)."""
    across = ((np.arange(cells) + 0.5) * 2 / cells - 1) * BACKBONE_REACH
    radii = np.hypot(across[None], across[:, None]).reshape(-1, 1)
    rings, face = np.exp(-(((radii - _RINGS) / _RING_WIDTH) ** 2)), radii < _RINGS[-1]
    return torch.tensor(rings / rings.sum(0)).float(), torch.tensor(face / face.sum()).float()


class _Untrained(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.ModuleList(nn.Conv2d(3, 8, 2 ** (stage + 1), 2 ** (stage + 1)) for stage in _STAGES)

    def forward(self, image: Tensor) -> list[Tensor]:
        return [layer(image).relu() for layer in self.layers]


def write_backbone(folder: Path, download: bool = True) -> None:
    """Without `download` its features are random, which will do for a smoke test."""
    stages = _pretrained() if download else _Untrained()
    crops = torch.zeros(2, 3, BACKBONE_SIZE, BACKBONE_SIZE)
    export(Backbone(stages), {"crops": crops}, {"crops": [0], "features": [0]}, folder / "backbone.onnx")


def _pretrained() -> nn.Module:
    import timm

    return timm.create_model(PRETRAINED, pretrained=True, features_only=True, out_indices=_STAGES)
