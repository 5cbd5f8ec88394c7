"""Batches and loss for the embedding network: one face, turned one way, must look the same on any table."""

from __future__ import annotations

import math

import torch
from torch import Tensor, nn
from torch.nn import functional

from granny_cv.vision.crops import FACE_REACH, FACE_SIZE
from scripts.synth.things import DOME_ID, Kind
from scripts.synth.tokens import HALF_ID, WHOLE_ID
from scripts.synth.training_scenes import VIEWS
from scripts.training.augmenting import Dice, channel_orders, frames, handled, repainted, rephotographed
from scripts.training.scene_library import SceneLibrary, Truth

SETS, FACES_A_VIEW = 40, 9
SHARPNESS, SAME = 16.0, 0.55  # the softmax's scale, and the similarity that parts same from different
_NO_FACE = DOME_ID + 10  # and up: identities that match nothing


def _from_behind(truth: Truth) -> Tensor:
    """A piece on edge is then much like a dome, and must not match one."""
    on_edge = ((truth["tilt"] - 90).abs() < 20) & (truth["kind"] == Kind.HALF_APPLE)
    return on_edge & (truth["axis"][..., 2] > 0.15) & (truth["visible"] > 0.8)


def _chosen(library: SceneLibrary, scenes: Tensor) -> tuple[Truth, Tensor]:
    """Things from each scene, as unlike as may be, and whether each is of use: a scene may have too few."""
    truth = Truth(library.truth[scenes])
    a, b, c, d = truth["face_axes"].flatten(2).unbind(2)
    squash = (a * d - b * c).abs() / truth["radius"].clamp(min=1) ** 2
    standing = (truth["kind"] == Kind.DISC) & (truth["tilt"] > 60)
    usable = (truth["identity"] >= 0) & (truth["legible"] > 0.7) & (squash > 0.13) & ~standing
    alike = ((truth["identity"][:, None] == truth["identity"][..., None]) & usable[:, None]).sum(2)
    grazed = (truth["axis"][..., 2].abs() < 0.4) & (truth["tilt"] < 90)  # rare, and hard
    weight = usable * torch.where(grazed, 1.0, 1 / alike.clamp(min=1)) + 0.15 * _from_behind(truth)
    keys, slots = (weight / torch.empty_like(weight).exponential_().clamp(min=1e-9)).topk(FACES_A_VIEW)
    return Truth(library.truth[scenes[:, None], slots].flatten(0, 1)), keys.flatten() > 0


def examples(library: SceneLibrary, sets: Tensor) -> tuple[Tensor, Truth, Tensor]:
    """Crops, set by set and view by view, with their truth and whether each is of use."""
    device = library.device
    scenes = (sets[:, None] * VIEWS + torch.arange(VIEWS, device=device)).flatten()
    truth, used = _chosen(library, scenes)
    dice, set_dice = Dice(len(used), device), Dice(len(sets), device)
    number = torch.arange(len(used), device=device)
    group, behind = number // (VIEWS * FACES_A_VIEW), _from_behind(truth)
    # Drawings that stand the same way up are the hardest to tell apart.
    angle = set_dice.normal(9)[group] + (set_dice.normal(9) * set_dice.chance(0.5))[group] * truth["identity"]
    frame = frames(angle + dice.uniform(-0.12, 0.12), set_dice.sign()[group])
    radius = truth["radius"][:, None, None]
    slip = radius * dice.uniform(0.01, 0.05)[:, None, None]
    axes = torch.where(behind[:, None, None], radius * frame, truth["face_axes"])
    axes = (axes + slip * dice.normal(0.8, 2, 2)) * dice.normal(0.035, 1, 1).exp()
    centre = torch.where(behind[:, None], truth["centre"], truth["face_centre"]) + slip[:, 0] * dice.normal(
        1, 2
    )
    steps = (axes[..., None] * frame[:, None]).sum(2) * 2 * FACE_REACH / FACE_SIZE
    crops = library.cut(scenes[number // FACES_A_VIEW], centre, steps, FACE_SIZE, FACE_SIZE)
    crops = handled(repainted(crops, channel_orders(set_dice, 0.3)[group]), dice)
    truth["identity"].copy_(torch.where(behind | ~used, _NO_FACE + number, truth["identity"]))
    return rephotographed(crops, dice, FACE_SIZE / 2 / FACE_REACH, 0.6), truth, used


def loss(network: nn.Module, library: SceneLibrary, share: float) -> dict[str, Tensor]:
    sets = library.any_sets(math.ceil(SETS * share))
    crops, truth, used = examples(library, sets)
    embeddings, plainness = network(crops.contiguous(memory_format=torch.channels_last))
    number = torch.arange(len(used), device=library.device)
    group, identity = sets[number // (VIEWS * FACES_A_VIEW)], truth["identity"]
    draw, view = number // (VIEWS * FACES_A_VIEW), number // FACES_A_VIEW
    one_set = draw[:, None] == draw
    same = one_set & (identity[:, None] == identity)
    pairs = same & (view[:, None] != view)
    logits = SHARPNESS * (embeddings @ embeddings.T - SAME)
    # Two sets may well have the same paint or the same blank face.
    faced = used & (identity < WHOLE_ID)
    plain = faced & (truth["plain"] > 0)
    featureless = plain | ~faced | (truth["kind"] == Kind.SWEET) | (truth["blank"] > 0)
    weight = torch.where(one_set, 1.0, torch.where(featureless[:, None] & featureless, -6.0, -1.5))
    # A token may carry the plain half's very print or the dome's paint. The pose network tells those apart.
    copies = ((identity == HALF_ID)[:, None] & plain) | (
        (identity == WHOLE_ID)[:, None] & (truth["tilt"] > 115)
    )
    weight = torch.where((copies | copies.T) & one_set, -3.0, weight)
    drawn_twice = (group[:, None] == group) & ~one_set
    rivals = (logits + weight).masked_fill(same | drawn_twice | ~used, -1e4).logsumexp(1, keepdim=True)

    def mean(figures: Tensor, counted: Tensor) -> Tensor:
        return (figures * counted).sum() / counted.sum().clamp(min=1)

    # Each face counts once, however many of its like are in the batch.
    pairs = pairs / pairs.sum(1, keepdim=True).clamp(min=1)
    mistaken = functional.binary_cross_entropy_with_logits(plainness, plain.float(), reduction="none")
    return {
        "rank": mean(functional.softplus(rivals - logits), pairs),
        "same": 0.5 * mean(functional.softplus(-logits), pairs),
        "different": 0.5 * mean(functional.softplus(rivals[:, 0]), used),
        "plain": mean(mistaken, faced),
    }
