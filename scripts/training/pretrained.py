"""The first three stages of MobileNetV4-Conv-Small, with the ImageNet weights that timm publishes."""

from __future__ import annotations

from collections import OrderedDict
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

PRETRAINED = "timm/mobilenetv4_conv_small.e2400_r224_in1k"
_MEAN, _SPREAD = (0.406, 0.456, 0.485), (0.225, 0.224, 0.229)  # of ImageNet, in BGR


def convolution(
    given: int,
    made: int,
    size: int = 1,
    stride: int = 1,
    groups: int = 1,
    relu: bool = True,
    norm: str = "bn",
) -> nn.Sequential:
    layers = {
        "conv": nn.Conv2d(given, made, size, stride, size // 2, groups=groups, bias=False),
        norm: nn.BatchNorm2d(made),
    }
    return nn.Sequential(OrderedDict(layers | ({"relu": nn.ReLU(inplace=True)} if relu else {})))


class Bottleneck(nn.Sequential):
    """The universal inverted bottleneck. `start` and `middle` are its depthwise kernels, or 0 for none."""

    def __init__(self, given: int, wide: int, made: int, start: int, middle: int, stride: int = 1) -> None:
        super().__init__()
        self.is_residual = stride == 1
        if start:
            self.dw_start = convolution(given, given, start, groups=given, relu=False)
        self.pw_exp = convolution(given, wide)
        if middle:
            self.dw_mid = convolution(wide, wide, middle, stride, groups=wide)
        self.pw_proj = convolution(wide, made, relu=False)

    def forward(self, features: Tensor) -> Tensor:
        return features + super().forward(features) if self.is_residual else super().forward(features)


class Trunk(nn.Module):
    """From BGR, 0 to 1, to 32, 64 and 96 channels at strides 4, 8 and 16. The names are timm's."""

    def __init__(self, weights: Path | None) -> None:
        super().__init__()
        self.conv_stem, self.bn1 = nn.Conv2d(3, 32, 3, 2, 1, bias=False), nn.BatchNorm2d(32)
        first, second = (
            nn.Sequential(convolution(32, wide, 3, 2, norm="bn1"), convolution(wide, made, norm="bn1"))
            for wide, made in ((32, 32), (96, 64))
        )
        same = (Bottleneck(96, 192, 96, 0, 3) for _ in range(4))
        third = nn.Sequential(Bottleneck(64, 192, 96, 5, 5, 2), *same, Bottleneck(96, 384, 96, 3, 0))
        self.blocks = nn.ModuleList([first, second, third])
        if weights:
            self.load_state_dict(load_file(weights))
        spread = torch.tensor(_SPREAD)[:, None, None]
        self.conv_stem.weight.data = self.conv_stem.weight.data.flip(1) / spread
        self.register_buffer("mean", torch.tensor(_MEAN)[:, None, None])

    def forward(self, image: Tensor) -> list[Tensor]:
        maps = [self.bn1(self.conv_stem(image - self.mean)).relu()]
        for stage in self.blocks:
            maps.append(stage(maps[-1]))
        return maps[1:]


def fetch_pretrained(path: Path) -> None:
    from huggingface_hub import hf_hub_download

    published, wanted = load_file(hf_hub_download(PRETRAINED, "model.safetensors")), Trunk(None).state_dict()
    save_file({name: weight for name, weight in published.items() if name in wanted}, path)
