"""Random changes of exposure, colour, focus and noise, for a batch on the device."""

from __future__ import annotations

import torch
from torch import Tensor
from torch.nn import functional

from scripts.training.scene_library import DEVICE, constant, normal, uniform


def recoloured(crops: Tensor, homes: Tensor) -> Tensor:
    """Some homes' channels are swapped, all their crops alike, so that no colour is a sign of anything."""
    shift = torch.where(uniform(64) < 0.2, (uniform(64) * 2).long() + 1, 0)[homes % 64]
    order = (torch.arange(3, device=DEVICE) + shift[:, None]) % 3
    return crops.gather(1, order[..., None, None].expand_as(crops))


def relit(crops: Tensor, strength: float) -> Tensor:
    count = len(crops)

    def each(spread: float, chance: float = 1.0) -> Tensor:
        return normal(count, 1, 1, 1) * spread * strength * (uniform(count, 1, 1, 1) < chance)

    soft = functional.avg_pool2d(crops, 3, 1, 1, count_include_pad=False)
    crops = crops.lerp(soft, each(1.0, 0.5).clamp(-1.5, 1)).clamp(1e-3, 1) ** each(0.18).exp()
    crops = crops.mean(1, keepdim=True).lerp(crops, each(0.2).exp())
    crops = crops.mean((1, 2, 3), keepdim=True).lerp(crops, each(0.15).exp())
    tint = each(0.1) * constant(-1, 0, 1)[:, None, None] + 0.03 * strength * normal(count, 3, 1, 1)
    crops = crops * (each(0.2) + tint).exp() + torch.randn_like(crops) * each(0.02, 0.4)
    return crops.clamp(0, 1).contiguous(memory_format=torch.channels_last)
