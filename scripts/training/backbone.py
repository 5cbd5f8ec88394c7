"""The frozen network whose features the fitted head reads. It learned them from real photographs."""

from __future__ import annotations

from pathlib import Path

import torch
from torch import Tensor, nn

from granny_cv.vision.crops import BACKBONE_SIZE
from scripts.training.onnx_files import export

PRETRAINED = "mobilenetv4_conv_small.e2400_r224_in1k"  # timm's, on the Hugging Face hub
_STAGES = (1, 2, 3)  # at strides 4, 8 and 16
_MEAN, _SPREAD = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)  # of ImageNet, in RGB


class Backbone(nn.Module):
    """From BGR crops: the mean of each stage's features, over the middle and over all."""

    def __init__(self, stages: nn.Module) -> None:
        super().__init__()
        self.stages = stages
        self.register_buffer("mean", torch.tensor(_MEAN)[:, None, None])
        self.register_buffer("spread", torch.tensor(_SPREAD)[:, None, None])

    def forward(self, crops: Tensor) -> Tensor:
        means = []
        maps = self.stages((crops[:, [2, 1, 0]] - self.mean) / self.spread)
        for stage, features in zip(_STAGES, maps, strict=True):
            rim = BACKBONE_SIZE // 2 ** (stage + 1) // 4
            means += [features[..., rim:-rim, rim:-rim].mean((2, 3)), features.mean((2, 3))]
        return torch.cat(means, 1)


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
