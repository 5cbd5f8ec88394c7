"""The latest rendered scenes, held on the training device, and crops cut from them there.

Drawing a batch never waits for the device or copies to it, so a whole step can be one CUDA graph.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from math import prod

import torch
from torch import Tensor

from scripts.synth.training_scenes import HEIGHT, VIEWS, WIDTH
from scripts.synth.truth import TRUTH
from scripts.training.scene_feed import COLUMNS, SLOTS, SceneSet

BYTES_A_SET = VIEWS * HEIGHT * WIDTH * 4


@cache
def _columns(name: str) -> slice:
    names = TRUTH.names or ()
    start = sum(prod(TRUTH[earlier].shape) for earlier in names[: names.index(name)])
    return slice(start, start + prod(TRUTH[name].shape))


class Truth:
    """TRUTH records as the last axis of a tensor. Each field is a view on it."""

    def __init__(self, rows: Tensor) -> None:
        self.rows = rows

    def __getitem__(self, name: str) -> Tensor:
        return self.rows[..., _columns(name)].view(*self.rows.shape[:-1], *TRUTH[name].shape)


class SceneLibrary:
    """A ring of sets, in which the newest replaces the oldest. Scene n is of set n // VIEWS."""

    def __init__(self, sets: int, device: torch.device) -> None:
        self.device, self.added, self._capacity = device, 0, sets
        self._pixels = torch.empty(sets * VIEWS, HEIGHT, WIDTH, dtype=torch.int32, device=device)
        self._held = torch.zeros((), device=device)
        self.truth = torch.zeros(sets * VIEWS, SLOTS, COLUMNS, device=device)
        self.radii = torch.ones(sets * VIEWS, device=device)
        # Most things are soon learned, and are then shown less often: each has a hardness from 0 to 1.
        self.hardness = torch.ones(sets * VIEWS, SLOTS, device=device)
        self.least_hardness = torch.ones((), device=device)

    def add(self, sets: Sequence[SceneSet]) -> None:
        for made in sets:
            start = self.added % self._capacity * VIEWS
            for store, part in zip((self._pixels, self.truth, self.radii), made, strict=True):
                store[start : start + VIEWS].copy_(torch.from_numpy(part))
            self.hardness[start : start + VIEWS] = 1
            self.added += 1
        self._held.fill_(min(self.added, self._capacity))

    def any_sets(self, count: int) -> Tensor:
        return (torch.rand(count, device=self.device) * self._held).minimum(self._held - 1).long()

    def any_scenes(self, count: int) -> Tensor:
        return self.any_sets(count) * VIEWS + torch.randint(VIEWS, (count,), device=self.device)

    def cut(self, scenes: Tensor, centres: Tensor, steps: Tensor, width: int, height: int) -> Tensor:
        """(n, 3, height, width), from 0 to 1. `steps` (n, 2, 2) maps a crop's pixels to its scene's."""
        x, y = places(centres, steps, width, height)
        x, y = x.clamp(0, WIDTH - 1.001), y.clamp(0, HEIGHT - 1.001)
        left, top = x.floor(), y.floor()
        at = (top * WIDTH + left).long() + (scenes * HEIGHT * WIDTH)[:, None, None]
        flat = self._pixels.view(-1)
        a, b, c, d = (
            flat[offset:].take(at)[..., None].view(torch.uint8).float() for offset in (0, 1, WIDTH, WIDTH + 1)
        )
        across, down = (x - left)[..., None], (y - top)[..., None]
        mixed = a.lerp(b, across).lerp(c.lerp(d, across), down)
        return mixed.permute(0, 3, 1, 2)[:, :3].contiguous() / 255


def places(centres: Tensor, steps: Tensor, width: int, height: int) -> tuple[Tensor, Tensor]:
    """Where each pixel of each crop lies in its scene: x and y, each (n, height, width)."""
    across, down = (torch.arange(side, device=steps.device) - (side - 1) / 2 for side in (width, height))
    x, y = (
        steps[:, at, 0, None, None] * across
        + (centres[:, at, None, None] + steps[:, at, 1, None, None] * down[:, None])
        for at in (0, 1)
    )
    return x, y
