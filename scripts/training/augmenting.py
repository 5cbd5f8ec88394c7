"""Random changes that multiply the rendered scenes. Pictures are (n, 3, height, width), BGR, from 0 to 1."""

from __future__ import annotations

import torch
from torch import Tensor
from torch.nn import functional


class Dice:
    """Random numbers, one for each member of a batch."""

    def __init__(self, count: int, device: torch.device) -> None:
        self.count, self.device = count, device

    def uniform(self, low: float, high: float) -> Tensor:
        return low + (high - low) * torch.rand(self.count, device=self.device)

    def normal(self, spread: float, *shape: int) -> Tensor:
        return spread * torch.randn(self.count, *shape, device=self.device)

    def chance(self, share: float) -> Tensor:
        return self.uniform(0, 1) < share

    def sign(self) -> Tensor:
        return self.chance(0.5) * 2.0 - 1

    def field(self, cells: int, size: tuple[int, ...], channels: int = 1) -> Tensor:
        """Smooth noise, with so many blobs across."""
        return functional.interpolate(self.normal(1.4, channels, cells, cells), size, mode="bilinear")


def each(figures: Tensor) -> Tensor:
    """One figure for each picture, shaped to multiply it."""
    return figures[:, None, None, None]


def frames(angles: Tensor, mirrors: Tensor) -> Tensor:
    """(n, 2, 2): `crops.turn`, with the first column negated where `mirrors` is -1."""
    cos, sin = angles.cos(), angles.sin()
    return torch.stack([cos * mirrors, -sin, sin * mirrors, cos], 1).view(-1, 2, 2)


def channel_orders(dice: Dice, chance: float) -> Tensor:
    """(n, 3): by this chance the channels are shuffled, which repaints everything."""
    keys = torch.arange(3, device=dice.device) + dice.normal(99, 3) * dice.chance(chance)[:, None]
    return keys.argsort(1)


def repainted(pictures: Tensor, orders: Tensor) -> Tensor:
    return pictures.gather(1, orders[:, :, None, None].expand_as(pictures))


def blurred(pictures: Tensor, sigmas: Tensor) -> Tensor:
    taps = (
        -0.5 * (torch.arange(-3, 4, device=sigmas.device) / sigmas.clamp(min=0.05)[:, None]) ** 2
    ).softmax(1)
    height, width = pictures.shape[2:]
    taps = taps[:, None].expand(-1, 3, -1).reshape(-1, 1, 1, 7)
    planes = functional.pad(pictures, (3, 3, 3, 3), "replicate").view(1, -1, height + 6, width + 6)
    for kernel in (taps, taps.view(-1, 1, 7, 1)):
        planes = functional.conv2d(planes, kernel, groups=len(taps))
    return planes.view(-1, 3, height, width)


def rephotographed(pictures: Tensor, dice: Dice, radius: float, relighting: float = 1.0) -> Tensor:
    """As another camera might have it. A piece is about `radius` pixels in radius."""
    size = pictures.shape[2:]
    dusk, soft = dice.chance(0.1), dice.chance(0.12)
    sharpened = dice.chance(0.2) & ~dusk & ~soft
    sigmas = torch.where(sharpened, dice.uniform(0.6, 1.6), radius * dice.uniform(0.02, 0.065))
    blend = (dusk | soft).float() - sharpened * dice.uniform(0, 1.2)
    pictures = pictures.lerp(blurred(pictures, sigmas), each(blend))
    grey = pictures.mean(1, keepdim=True)
    pictures = grey.lerp(pictures, each(dice.normal(0.15 * relighting).exp())).clamp(min=1e-3)
    warmth = dice.normal(0.04)[:, None] * torch.arange(-1, 2, device=dice.device)
    gain = (relighting * (warmth + dice.normal(0.015, 3) + dice.normal(0.14, 1) - 0.2 * dusk[:, None])).exp()
    pictures = pictures ** each(dice.normal(0.13 * relighting).exp()) * gain[:, :, None, None]
    haze = dice.chance(0.12) * dice.uniform(0, 0.3 * relighting)
    pictures = pictures.lerp(each(dice.uniform(0.2, 0.9)), each(haze))
    blotches = dice.field(round(size[1] / 2), size, 3)
    blotches = blotches.lerp(blotches.mean(1, keepdim=True), each(dice.uniform(-0.3, 1)))
    pictures = pictures + blotches * each(dusk * dice.uniform(0.005, 0.028) + dice.uniform(0, 1) ** 4 * 0.012)
    return (pictures + torch.randn_like(grey) * each(dice.uniform(0, 1) ** 4 * 0.015)).clamp(0, 1)


def handled(faces: Tensor, dice: Dice) -> Tensor:
    """Real faces are stained and unevenly lit, and their ink catches the light. No two renders differ so."""
    size, worn = faces.shape[2:], dice.chance(0.55)
    stains = each(dice.uniform(0, 0.14)) * dice.field(3, size) + each(dice.uniform(0, 0.05)) * dice.field(
        12, size
    )
    faces = faces * (stains * each(worn)).exp()
    middle = faces[:, :, 10:-10:2, 10:-10:2]
    paper = middle.mean((2, 3), keepdim=True) + 0.7 * middle.std((2, 3), keepdim=True)
    sparkle = torch.where(each(dice.chance(0.5)), dice.field(3, size), dice.field(16, size))
    glint = (each(dice.uniform(0, 0.45)) + each(dice.uniform(0, 0.3)) * sparkle).clamp(0, 0.9)
    return faces + (paper * each(dice.uniform(1, 1.12)) - faces).relu() * glint * each(
        worn & dice.chance(0.5)
    )
