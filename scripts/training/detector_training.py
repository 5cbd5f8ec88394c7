"""The detector's batches and loss."""

from __future__ import annotations

import math

import torch
from torch import Tensor, nn
from torch.nn import functional

from granny_cv.vision.crops import DETECTOR_STRIDE
from granny_cv.vision.outputs import Map
from scripts.synth.things import Kind
from scripts.training.photometry import recoloured, relit
from scripts.training.scene_library import (
    DEVICE,
    SceneLibrary,
    any_of,
    constant,
    normal,
    on_device,
    turns,
    uniform,
)

_WINDOW = 160  # pixels
_RADII = (5.0, 19.0)  # pixels; most are near the middle, which the reader aims at


class DetectorLoss:
    def __init__(self, library: SceneLibrary, batch: int) -> None:
        self._library, self._batch = library, max(2, batch // 10)
        self._round_things = on_device(library.round_things)
        self._scenes = (self._round_things[:, 0] >= 0).nonzero()[:, 0]

    def __call__(self, network: nn.Module) -> dict[str, Tensor]:
        library, count = self._library, self._batch
        scenes = any_of(self._scenes, count)
        things = self._round_things[scenes]
        truth, sizes = library.about(things), library.sizes[scenes]
        usual = (truth["radius"] * (things >= 0)).sum(1) / (things >= 0).sum(1)
        scale = usual / (math.log(8.8) + 0.26 * normal(count)).exp().clamp(*_RADII)
        angles = torch.where(uniform(count) < 0.2, (uniform(count) * 4).floor() * math.pi / 2, 0)
        mirror = torch.stack([normal(count).sign(), torch.ones_like(scale)], 1)
        frame = turns(angles) * mirror[:, None]
        room = (sizes - _WINDOW * scale[:, None]).clamp(min=0) + 0.2 * sizes
        middles = sizes / 2 + (uniform(count, 2) - 0.5) * room
        windows = library.cut(scenes, middles, frame * scale[:, None, None] * _WINDOW / 2, 2 * _WINDOW)
        windows = relit(recoloured(functional.avg_pool2d(windows, 2), scenes), 1.0)
        with torch.autocast(DEVICE.type, torch.bfloat16, DEVICE.type == "cuda", cache_enabled=False):
            maps = network(windows).flatten(2)

        side, cell = _WINDOW // DETECTOR_STRIDE, scale[:, None, None] * DETECTOR_STRIDE
        across = torch.arange(side, device=DEVICE) - (side - 1) / 2
        cells = torch.stack(torch.meshgrid(across, across, indexing="xy"), -1).flatten(0, 1)
        offsets = ((truth["centre"] - middles[:, None]) @ frame / cell)[:, :, None] - cells
        radii = truth["radius"][..., None] / cell
        heat = (-offsets.square().sum(-1) / (2 * (0.22 * radii + 0.2) ** 2)).exp() * (things >= 0)[..., None]
        counted = ((things >= 0) & (truth["visible"] > 0.2))[..., None]
        # Tokens are many, and a missed one costs nothing.
        worth = torch.where(truth["kind"] == Kind.HALF_APPLE, 1.0, 0.6)[..., None] * counted
        peaks = ((offsets.abs().amax(-1) <= 0.5) * worth).amax(1)
        logits = maps[:, Map.CENTRE]
        chance = logits.sigmoid()
        found = -peaks * (1 - chance) ** 2 * functional.logsigmoid(logits)
        invented = -((peaks == 0) * (1 - heat.amax(1)) ** 4) * chance**2 * functional.logsigmoid(-logits)

        weight, nearest = (heat * counted).max(1)
        weight = weight * (weight > 0.25)
        offset = offsets.gather(1, nearest[:, None, :, None].expand(-1, -1, -1, 2))[:, 0]
        radius = radii[..., 0].gather(1, nearest).clamp(min=0.1)
        is_apple = (truth["kind"] == Kind.HALF_APPLE).gather(1, nearest).float()
        errors = {
            "place": (maps[:, Map.RIGHT : Map.DOWN + 1].transpose(1, 2) - offset).abs().sum(-1) / radius,
            "radius": 2 * (maps[:, Map.LOG_RADIUS] - radius.log()).abs(),
            "half apple": functional.binary_cross_entropy_with_logits(
                maps[:, Map.HALF_APPLE], is_apple, pos_weight=constant(1.5), reduction="none"
            ),
        }
        losses = {name: (error * weight).sum() / (weight.sum() + 1) for name, error in errors.items()}
        return losses | {"centre": (found + invented).sum() / (peaks.sum() + 1)}
