"""Batches and loss for the pose network."""

from __future__ import annotations

import math

import torch
from torch import Tensor
from torch.nn import functional

from granny_cv.vision import outputs
from granny_cv.vision.crops import POSE_REACH, POSE_SIZE
from granny_cv.vision.outputs import Pose
from scripts.synth.things import Kind
from scripts.synth.training_scenes import HEIGHT, WIDTH
from scripts.training.augmenting import Dice, channel_orders, frames, repainted, rephotographed
from scripts.training.networks import PoseNet
from scripts.training.scene_feed import SLOTS
from scripts.training.scene_library import SceneLibrary, Truth

BATCH = 1536
_SCENES_A_CROP = 2  # looked through, to choose the crops


def _chosen(library: SceneLibrary, count: int) -> tuple[Tensor, Tensor]:
    """Scenes and slots, with hard things the likelier."""
    scenes = library.any_scenes(count * _SCENES_A_CROP)
    truth = Truth(library.truth[scenes])
    x, y = truth["centre"].unbind(2)
    margin = x.minimum(WIDTH - x).minimum(y.minimum(HEIGHT - y))
    weight = torch.where(margin > truth["radius"], 1.0, 0.15) * (margin > 0) * (truth["visible"] > 0.28)
    weight = weight * torch.where(truth["kind"] == Kind.CLUTTER, 0.4, 1.0)
    weight = weight * torch.where((truth["kind"] != Kind.HALF_APPLE) & (truth["visible"] < 0.85), 0.4, 1.0)
    weight = weight * library.hardness[scenes].maximum(library.least_hardness)
    drawn = (weight / torch.empty_like(weight).exponential_().clamp(min=1e-9)).flatten().topk(count).indices
    return scenes[drawn // SLOTS], drawn % SLOTS


def _poses(truth: Truth) -> Tensor:
    """The chance of each Pose. A thing that leans far is partly on edge."""
    kind, tilt = truth["kind"], truth["tilt"]
    edge = ((38 - (tilt - 90).abs()) / 18).clamp(0, 1) * (kind <= Kind.DISC)
    lying = {
        Pose.NOTHING: kind == Kind.CLUTTER,
        Pose.FLAT: (kind == Kind.HALF_APPLE) & (tilt < 90),
        Pose.DOME: (kind == Kind.HALF_APPLE) & (tilt >= 90),
        Pose.DISC: kind == Kind.DISC,
        Pose.BALL: kind == Kind.SWEET,
    }
    return torch.stack([edge if pose == Pose.EDGE else lying[pose] * (1 - edge) for pose in Pose], 1)


def _target(truth: Truth, centre: Tensor, radius: Tensor, frame: Tensor) -> Tensor:
    def turned(way: Tensor) -> Tensor:
        return (way[:, :2, None] * frame).sum(1)

    target = torch.zeros(len(radius), outputs.POSE_LENGTH, device=radius.device)
    target[:, outputs.POSE_LOGITS] = _poses(truth)
    target[:, outputs.CENTRE] = turned(truth["centre"] - centre) / radius[:, None]
    target[:, outputs.FACE_CENTRE] = turned(truth["face_centre"] - centre) / radius[:, None]
    (a, c), (b, d) = ((turned(axis) / radius[:, None]).unbind(1) for axis in truth["face_axes"].unbind(2))
    # The symmetric square root of the axes times their transpose.
    xx, yy, xy, area = a * a + b * b, c * c + d * d, a * c + b * d, (a * d - b * c).abs()
    scale = (xx + yy + 2 * area + 1e-9).rsqrt()
    target[:, outputs.FACE_ELLIPSE] = torch.stack(
        [(xx + area) * scale - 1, (yy + area) * scale - 1, xy * scale], 1
    )
    target[:, outputs.LOG_RADIUS] = (truth["radius"].clamp(min=1) / radius).log()
    for name, place in (("axis", outputs.AXIS), ("up", outputs.UP)):
        target[:, place] = torch.cat([turned(truth[name]), truth[name][:, 2:]], 1)
    target[:, outputs.VISIBLE], target[:, outputs.LEGIBLE] = truth["visible"], truth["legible"]
    return target


def examples(library: SceneLibrary, scenes: Tensor, truth: Truth) -> tuple[Tensor, Tensor]:
    """Crops, cut about as far off as the detector or a person would, and their pose vectors."""
    dice = Dice(len(scenes), library.device)
    overhead = truth["up"][:, 2] < -0.9  # then the camera may be turned any way
    angle = torch.where(overhead & dice.chance(0.3), dice.uniform(0, 2 * math.pi), dice.normal(0.1))
    frame = frames(angle, dice.sign())
    rough = 1 + (dice.chance(0.15) & (truth["visible"] > 0.8) & (truth["kind"] != Kind.CLUTTER))
    radius = truth["radius"].clamp(min=1) * (dice.normal(0.07) * rough).exp()
    centre = truth["centre"] + dice.normal(0.065, 2) * (radius * rough)[:, None]
    steps = frame * (radius * 2 * POSE_REACH / POSE_SIZE)[:, None, None]
    crops = repainted(library.cut(scenes, centre, steps, POSE_SIZE, POSE_SIZE), channel_orders(dice, 0.25))
    return rephotographed(crops, dice, POSE_SIZE / 2 / POSE_REACH), _target(truth, centre, radius, frame)


def loss(network: PoseNet, library: SceneLibrary, share: float) -> dict[str, Tensor]:
    scenes, slots = _chosen(library, math.ceil(BATCH * share))
    truth = Truth(library.truth[scenes, slots])
    crops, true = examples(library, scenes, truth)
    said, features = network(crops.contiguous(memory_format=torch.channels_last))
    off = functional.smooth_l1_loss(said, true, beta=0.02, reduction="none")
    shares = slice(outputs.VISIBLE, outputs.LEGIBLE + 1)
    hidden = functional.binary_cross_entropy_with_logits(said[:, shares], true[:, shares], reduction="none")
    logits, ups = said[:, outputs.POSE_LOGITS], true[:, outputs.UP]
    shifts = network.stance(features, ups + 0.05 * torch.randn_like(ups))
    thing, half_apple = truth["kind"] < Kind.CLUTTER, truth["kind"] == Kind.HALF_APPLE
    faced = thing & (truth["legible"] > 0.4) & ((truth["tilt"] - 95).abs() > 30)

    def mistaken(logits: Tensor) -> Tensor:
        # A little is kept back for every other pose: the real world holds things that no render shows.
        wanted = true[:, outputs.POSE_LOGITS] * 0.997 + 0.003 / len(Pose)
        return functional.kl_div(logits.log_softmax(1), wanted, reduction="none").sum(1)

    losses = {
        "pose": 2 * mistaken(logits),
        "stance": 1.3 * mistaken(logits + shifts) * thing,
        "place": (off[:, outputs.CENTRE].sum(1) + off[:, outputs.LOG_RADIUS]) * thing,
        "face": 3 * (off[:, outputs.FACE_CENTRE].sum(1) + off[:, outputs.FACE_ELLIPSE].sum(1)) * faced,
        "axis": 0.7 * off[:, outputs.AXIS].sum(1) * half_apple,
        "up": 0.3 * off[:, outputs.UP].sum(1) * thing,
        "hidden": hidden.sum(1) * thing,
    }
    hardness = (losses["pose"] + 0.5 * losses["face"]).detach().clamp(max=1)
    library.hardness[scenes, slots] = library.hardness[scenes, slots].lerp(hardness, 0.6)
    return {name: each.mean() for name, each in losses.items()}
