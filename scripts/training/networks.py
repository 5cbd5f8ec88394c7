"""The networks that see pixels, and the stance and company networks, which train with the pose network."""

from __future__ import annotations

import torch
from torch import Tensor, nn
from torch.nn import functional

from granny_cv.vision.crops import FACE_SIZE
from granny_cv.vision.outputs import COMPARED_FEATURES, POSE_FEATURES, POSE_LENGTH, STANCE_FEATURES, Map, Pose


def conv(before: int, after: int, stride: int = 1, kernel: int = 3, dilation: int = 1) -> nn.Sequential:
    padding = (kernel - 1) // 2 * dilation
    layer = nn.Conv2d(before, after, kernel, stride, padding, dilation, bias=False)
    return nn.Sequential(layer, nn.BatchNorm2d(after), nn.ReLU(inplace=True))


class Residual(nn.Module):
    def __init__(self, *layers: nn.Module) -> None:
        super().__init__()
        self.layers = nn.Sequential(*layers)
        # Nearly silent at first, so that one can be added to a trained network.
        for norm in [layer for layer in self.modules() if isinstance(layer, nn.BatchNorm2d)][-1:]:
            norm.weight.data *= 0.05

    def forward(self, features: Tensor) -> Tensor:
        return features + self.layers(features)


def standardised(crops: Tensor) -> Tensor:
    centred = crops - crops.mean((2, 3), keepdim=True)
    return centred / ((centred * centred).mean((1, 2, 3), keepdim=True).sqrt() + 0.02)


class DetectorNet(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(conv(3, 16, 2), conv(16, 24, 2))
        self.middle = nn.Sequential(conv(24, 48, 2), Residual(conv(48, 48)), Residual(conv(48, 48)))
        self.coarse = nn.Sequential(
            conv(48, 64, 2),
            Residual(conv(64, 64)),
            Residual(conv(64, 64, dilation=2)),
            conv(64, 48, kernel=1),
        )
        self.join = Residual(conv(48, 48))
        self.rise = nn.Sequential(conv(48, 32), conv(32, 24, kernel=1))
        self.finish = conv(24, 24)
        self.head = nn.Conv2d(24, len(Map), 1)
        assert self.head.bias is not None
        self.head.bias.data[Map.CENTRE] = -4

    def forward(self, image: Tensor) -> Tensor:
        fine = self.fine(image)
        middle = self.middle(fine)
        middle = self.rise(self.join(middle + functional.interpolate(self.coarse(middle), scale_factor=2)))
        return self.head(self.finish(fine + functional.interpolate(middle, scale_factor=2)))


class StanceNet(nn.Module):
    """What knowing which way is up adds to the pose logits.

    From a low camera, a piece on edge looks as a flat one does from a high camera.
    """

    def __init__(self) -> None:
        super().__init__()
        self.view = nn.Sequential(nn.Linear(3, 64), nn.SiLU(), nn.Linear(64, STANCE_FEATURES))
        self.shift = nn.Linear(STANCE_FEATURES // 2, len(Pose))
        self.shift.weight.data *= 0.1

    def forward(self, features: Tensor, ups: Tensor) -> Tensor:
        first, second = features[:, :STANCE_FEATURES].chunk(2, 1)
        gain, offset = self.view(3 * (ups - torch.tensor([0, -0.5, -0.75]))).chunk(2, 1)
        return self.shift(functional.silu(first + offset) * (1 + gain) + functional.silu(second) * gain)


class CompanyNet(nn.Module):
    """What the half apples beside a thing add to its pose logits.

    One crop cannot say whether a thing casts no shadow because it is thin, or because the light is flat.
    """

    def __init__(self) -> None:
        super().__init__()
        self.own, self.others = nn.Linear(POSE_FEATURES, 128), nn.Linear(2 * (2 * COMPARED_FEATURES + 1), 128)
        self.shift = nn.Sequential(nn.SiLU(), nn.Linear(128, 128), nn.SiLU(), nn.Linear(128, len(Pose)))
        self.shift[-1].weight.data *= 0.1

    def forward(self, features: Tensor, company: Tensor) -> Tensor:
        """`company` (n, 2, n) is how far each thing is to count as a flat side and a dome beside each."""
        compared, weight = features[:, STANCE_FEATURES:], company.sum(2, keepdim=True)
        known = weight / (weight + 0.3)
        apart = (weight * compared[:, None] - company @ compared) / (weight + 0.3)
        others = self.others(torch.cat([apart, apart.abs(), known], 2).flatten(1))
        return self.shift(self.own(features) + others) * known.amax(1)


class PoseNet(nn.Module):
    """From a crop: the pose vector, and features of the crop for `stance` and `company`."""

    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            conv(3, 32, 2, kernel=4),
            conv(32, 48, 2),
            Residual(conv(48, 48), conv(48, 48)),
            conv(48, 80, 2),
            Residual(conv(80, 80), conv(80, 80)),
            conv(80, 112, 2),
            nn.Flatten(),
            nn.Linear(112 * 16, 256, bias=False),
            nn.BatchNorm1d(256),
            nn.ReLU(),
            Residual(nn.Linear(256, 256), nn.ReLU()),
            nn.Linear(256, POSE_LENGTH),
        )
        self.layers[-1].weight.data *= 0.1
        self.features, self.stance, self.company = nn.Linear(256, STANCE_FEATURES), StanceNet(), CompanyNet()
        self.compared = nn.Sequential(
            nn.Linear(112 * 16, COMPARED_FEATURES, bias=False), nn.BatchNorm1d(COMPARED_FEATURES)
        )

    def forward(self, crops: Tensor) -> tuple[Tensor, Tensor]:
        *trunk, head = self.layers
        features = standardised(crops)
        for layer in trunk:
            features = layer(features)
            if isinstance(layer, nn.Flatten):  # the later layers have dropped the light and the camera
                compared = self.compared(features)
        return head(features), torch.cat([self.features(features), compared], 1)


class EmbeddingNet(nn.Module):
    """From a straightened face: a unit embedding that keeps its layout, and the logit of a plain half."""

    def __init__(self) -> None:
        super().__init__()
        across = torch.linspace(-1, 1, FACE_SIZE)
        self.register_buffer("disc", (torch.hypot(across[None], across[:, None]) < 1.01).float())
        self.register_buffer("middle", (torch.hypot(across[None], across[:, None]) < 0.8).float())
        self.layers = nn.Sequential(
            conv(6, 24, 2, kernel=4),
            conv(24, 32),
            conv(32, 56, 2),
            Residual(conv(56, 56)),
            conv(56, 96, 2),
            Residual(conv(96, 96)),
            conv(96, 48, kernel=1),
            nn.Flatten(),
        )
        self.embedding = nn.Sequential(nn.Linear(48 * 36, 160, bias=False), nn.BatchNorm1d(160))
        self.plain = nn.Sequential(nn.Linear(48 * 36, 32), nn.ReLU(), nn.Linear(32, 1))

    def forward(self, faces: Tensor) -> tuple[Tensor, Tensor]:
        # Contrast is measured on the face alone, so that the table round it has no say.
        weight = self.middle / self.middle.mean()
        centred = faces - (faces * weight).mean((2, 3), keepdim=True)
        spread = (centred * centred * weight).mean((1, 2, 3), keepdim=True).sqrt()
        features = self.layers(torch.cat([centred / (spread + 0.04), faces * 3 - 1.5], 1) * self.disc)
        return functional.normalize(self.embedding(features)), self.plain(features)[:, 0]
