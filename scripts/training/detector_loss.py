"""Batches and loss for the detector."""

from __future__ import annotations

import math

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from granny_cv.vision.crops import DETECTOR_STRIDE
from granny_cv.vision.detector import BEST_RADIUS, FAINTEST
from granny_cv.vision.outputs import Map
from scripts.synth import training_scenes
from scripts.synth.things import Kind
from scripts.training.augmenting import Dice, channel_orders, each, frames, repainted, rephotographed
from scripts.training.scene_library import SceneLibrary, Truth, places

WIDTH, HEIGHT, BATCH = 160, 128, 96


def windows(library: SceneLibrary, scenes: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """A scaled, perhaps mirrored window on each scene: pictures, their centres, and their pixels' steps."""
    dice = Dice(len(scenes), library.device)
    usual, unusual = dice.uniform(math.log(7.5), math.log(17)), dice.uniform(math.log(5), math.log(38))
    step = library.radii[scenes] / torch.where(dice.chance(0.82), usual, unusual).exp()
    steps = frames(torch.zeros_like(step), dice.sign()) * step[:, None, None]
    sides = ((training_scenes.WIDTH, WIDTH), (training_scenes.HEIGHT, HEIGHT))
    centres = torch.stack(
        [whole / 2 + (whole - part * step) * dice.uniform(-0.5, 0.5) for whole, part in sides], 1
    )
    # Shrunk as the reader shrinks: to twice the size, then by half.
    pictures = functional.avg_pool2d(library.cut(scenes, centres, steps / 2, 2 * WIDTH, 2 * HEIGHT), 2)
    inside = _inside(*places(centres, steps, WIDTH, HEIGHT), 2)
    pictures = torch.where(inside[:, None], pictures, pictures.mean((2, 3), keepdim=True))
    return rephotographed(repainted(pictures, channel_orders(dice, 0.2)), dice, BEST_RADIUS), centres, steps


def _inside(x: Tensor, y: Tensor, margin: float = 0) -> Tensor:
    width, height = training_scenes.WIDTH, training_scenes.HEIGHT
    return ((x - width / 2).abs() < width / 2 + margin) & ((y - height / 2).abs() < height / 2 + margin)


def loss(network: nn.Module, library: SceneLibrary, share: float) -> dict[str, Tensor]:
    scenes = library.any_scenes(math.ceil(BATCH * share))
    pictures, centres, steps = windows(library, scenes)
    levels = ((pictures * 255 + 16).log() - 4.7) * 2  # as `crops.detector_input`
    said = network(levels.contiguous(memory_format=torch.channels_last)).contiguous().unbind(1)

    # Figures are (scene, thing, row, column), and lengths are in cells.
    truth, cells = Truth(library.truth[scenes]), steps * DETECTOR_STRIDE
    x, y = places(centres, cells, WIDTH // DETECTOR_STRIDE, HEIGHT // DETECTOR_STRIDE)
    right = (truth["centre"][..., 0, None, None] - x[:, None]) / each(cells[:, 0, 0])
    down = (truth["centre"][..., 1, None, None] - y[:, None]) / each(cells[:, 1, 1])
    reach = (truth["radius"] / cells[:, 1, 1, None]).clamp(min=0.1)[..., None, None]
    apart = right**2 + down**2
    nearest = apart.amin((2, 3), keepdim=True)
    thing = ((truth["kind"] < Kind.CLUTTER) & (truth["visible"] > 0))[..., None, None]
    wanted = (truth["visible"] >= 0.25) & _inside(*truth["centre"].unbind(2))
    wanted = thing & wanted[..., None, None] & (nearest < 0.51)
    near = thing & (apart < (0.6 * reach) ** 2)
    counted = ~(near & ~wanted).any(1)
    bumps = ((nearest - apart) / (2 * (0.27 * reach).clamp(min=0.6) ** 2)).exp() * wanted
    bump, owner = bumps.max(1)

    def owned(figures: Tensor) -> Tensor:
        return figures.expand_as(apart).gather(1, owner[:, None])[:, 0]

    weight = bump * (bump > 0.2) / owned(bumps.sum((2, 3), keepdim=True)).clamp(min=1)
    peak, chance = (bump == 1).float(), said[Map.CENTRE].sigmoid()
    focus = peak * (1 - chance) ** 2 + (1 - bump) ** 4 * chance**2 * counted
    count = peak.sum().clamp(min=30)
    misplaced = ((said[Map.RIGHT] - owned(right)).abs() + (said[Map.DOWN] - owned(down)).abs()) / owned(reach)
    missized = (said[Map.LOG_RADIUS] - owned(reach).log()).abs()
    half_apple = owned((truth["kind"] == Kind.HALF_APPLE).float()[..., None, None])
    mistaken = cross_entropy(said[Map.HALF_APPLE], half_apple, reduction="none")
    with torch.no_grad():
        seen = torch.stack(
            [
                x + said[Map.RIGHT] * cells[:, 0, 0, None, None],
                y + said[Map.DOWN] * cells[:, 1, 1, None, None],
                said[Map.LOG_RADIUS].clamp(-1, 4).exp() * cells[:, 1, 1, None, None],
            ],
            3,
        )
        _note_false_alarms(library, scenes, chance * (~near.any(1) & _inside(x, y)), seen)
    return {
        "centre": 1.5 * (cross_entropy(said[Map.CENTRE], peak, reduction="none") * focus).sum() / count,
        "place": ((misplaced + 2 * missized) * weight).sum() / count,
        "kind": 1.5 * (mistaken * weight).sum() / count,
    }


def _note_false_alarms(library: SceneLibrary, scenes: Tensor, chances: Tensor, circles: Tensor) -> None:
    """Keep each window's worst in the scene's last slot, for the pose network to turn down."""
    worst, cell = chances.flatten(1).max(1)
    circle = circles.flatten(1, 2).gather(1, cell[:, None, None].expand(-1, 1, 3))[:, 0]
    truth, alarm = Truth(library.truth[scenes]), Truth(torch.zeros_like(library.truth[scenes, -1]))
    alarm["kind"].fill_(Kind.CLUTTER)
    alarm["identity"].fill_(-1)
    alarm["visible"].fill_(1)
    alarm["centre"].copy_(circle[:, :2])
    alarm["radius"].copy_(circle[:, 2])
    near = (truth["centre"] - circle[:, None, :2]).norm(dim=2) < 0.75 * truth["radius"]
    false = (worst > FAINTEST) & ~(near & (truth["kind"] < Kind.CLUTTER)).any(1)
    library.truth[scenes, -1] = torch.where(false[:, None], alarm.rows, truth.rows[:, -1])
    library.hardness[scenes, -1] = library.hardness[scenes, -1].maximum(false.float())
