"""Batches and loss for the pose network."""

from __future__ import annotations

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from granny_cv.bundled import models_dir
from granny_cv.vision import outputs
from granny_cv.vision.crops import POSE_REACH, POSE_SIZE, crop_batch, cut, turn
from granny_cv.vision.models import SEGMENTER
from granny_cv.vision.outputs import Pose
from granny_cv.vision.segmenter import BEST_RADIUS, Spot, segment
from scripts.scenes.assets import Assets
from scripts.scenes.paint import Rng
from scripts.scenes.things import Kind
from scripts.training.library import Library, decoded, relighting, repainting

BATCH, CROPS_A_LESSON = 64, 8
# Extra target columns: whether there is a thing, whether its face has a place, whether it is a half apple.
THING, FACED, HALF = range(outputs.POSE_LENGTH, outputs.POSE_LENGTH + 3)
_NO_THING = np.eye(outputs.POSE_LENGTH + 3, dtype=np.float32)[Pose.NOTHING]


def _target(thing: np.void, centre: np.ndarray, radius: float, frame: np.ndarray) -> np.ndarray:
    target = np.zeros(outputs.POSE_LENGTH + 3, np.float32)
    if thing["kind"] == Kind.HALF_APPLE:
        edge = np.clip((38 - abs(thing["tilt"] - 90)) / 18, 0, 1)
        target[Pose.EDGE], target[Pose.FLAT if thing["tilt"] < 90 else Pose.DOME] = edge, 1 - edge
    else:
        target[Pose.DISC if thing["kind"] == Kind.DISC else Pose.BALL] = 1
    target[outputs.CENTRE] = (thing["centre"] - centre) @ frame / radius
    target[outputs.FACE_CENTRE] = (thing["face_centre"] - centre) @ frame / radius
    axes = frame.T @ thing["face_axes"] / radius
    square, area = axes @ axes.T, abs(axes[0, 0] * axes[1, 1] - axes[0, 1] * axes[1, 0])
    root = (square + area * np.eye(2)) / np.sqrt(square.trace() + 2 * area)
    target[outputs.FACE_ELLIPSE] = root[0, 0] - 1, root[1, 1] - 1, root[0, 1]
    target[outputs.LOG_RADIUS] = np.log(thing["radius"] / radius)
    for name, place in (("axis", outputs.AXIS), ("up", outputs.UP)):
        target[place] = *(thing[name][:2] @ frame), thing[name][2]
    target[outputs.VISIBLE], target[outputs.LEGIBLE] = thing["visible"], thing["legible"]
    faced = thing["legible"] > 0.4 and not 65 < thing["tilt"] < 125
    target[[THING, FACED, HALF]] = 1, faced, thing["kind"] == Kind.HALF_APPLE
    return target


def _decoy(rng: Rng, image: np.ndarray, truth: np.ndarray) -> np.ndarray | None:
    """A spot with no piece that a segmenter might fall for: clutter, a blot on the cloth, a gap in a heap."""
    round_things = truth[truth["kind"] < Kind.CLUTTER]
    clutter = truth[(truth["kind"] == Kind.CLUTTER) & (truth["visible"] > 0.5)]
    radius, kind = image.shape[1] / 19, rng.random()
    if kind < 0.3 * len(clutter) and kind < 0.8:
        spots = rng.choice(clutter["centre"], 3) + rng.normal(0, 0.12 * radius, (3, 2))
    elif kind > 0.88 and len(round_things):
        spots = rng.choice(round_things["centre"], 6) + rng.normal(0, radius, (6, 2))
    else:
        step = max(1, round(radius / 3))
        small = image[::step, ::step].astype(np.float32)
        blots = np.abs(cv2.blur(small, (4, 4)) - cv2.blur(small, (10, 10))).sum(2)
        rows, columns = np.nonzero(blots == cv2.dilate(blots, np.ones((5, 5))))
        order = np.argsort(-blots[rows, columns] * rng.uniform(0.4, 1, len(rows)))
        spots = np.column_stack([columns, rows])[order] * step - step / 2
    apart = np.linalg.norm(spots[:, None] - round_things["centre"], axis=2) / round_things["radius"]
    clear = spots[(apart > 0.85).all(1)]
    return clear[0] if len(clear) else None


def _false_alarms(image: np.ndarray, truth: np.ndarray) -> list[Spot]:
    """What the segmenter in `models/` finds where no round thing lies, for this network to turn down."""
    things = truth[truth["kind"] < Kind.CLUTTER]
    return [
        spot
        for spot in segment(image, 19 * BEST_RADIUS).spots
        if (np.linalg.norm(things["centre"] - [spot.x, spot.y], axis=1) > 0.8 * things["radius"]).all()
    ]


def examples(rng: Rng, library: Library) -> tuple[list[np.ndarray], list[np.ndarray]]:
    crops, targets = [], []
    while len(crops) < BATCH:
        lesson = library.any_lesson(rng)
        image, truth = decoded(lesson.jpeg), lesson.truth
        things = truth[(truth["kind"] < Kind.CLUTTER) & (truth["visible"] > 0.28)]
        # Pieces in the clear are soon learned; the rest get more of the time.
        interest = (
            1
            + 1.5 * (things["visible"] < 0.9)
            + 1.5 * (abs(things["tilt"] - 90) < 65)
            + (things["identity"] == 40)
        )
        margin = np.minimum(things["centre"], image.shape[1::-1] - things["centre"]).min(1) / things["radius"]
        interest *= np.where(margin < 1, 0.08, 1)
        alarms = _false_alarms(image, truth)[:3] if (models_dir() / SEGMENTER).exists() else []
        decoys = [None] * (len(alarms) + 1)
        for thing in [*things[np.argsort(rng.exponential(1 / interest))[:CROPS_A_LESSON]], *decoys]:
            frame = turn(rng.normal(0, 0.1)) * [rng.choice([-1, 1]), 1]
            if thing is not None:
                radius = thing["radius"] * np.exp(rng.normal(0, 0.09))
                centre = thing["centre"] + rng.normal(0, 0.085 * radius, 2)
                targets.append(_target(thing, centre, radius, frame))
            elif alarms:
                alarm = alarms.pop()
                centre, radius = np.array([alarm.x, alarm.y]), alarm.radius
                targets.append(_NO_THING)
            elif (centre := _decoy(rng, image, truth)) is not None:
                radius = image.shape[1] / 19 * rng.uniform(0.6, 1.3)
                targets.append(_NO_THING)
            else:
                continue
            crop = cut(image, centre, frame * radius, POSE_SIZE, POSE_REACH)
            crops.append(cv2.transform(crop, relighting(rng) @ repainting(rng, 0.25)))
    return crops[:BATCH], targets[:BATCH]


def loss(network: nn.Module, rng: Rng, library: Library, _: Assets) -> dict[str, Tensor]:
    crops, targets = examples(rng, library)
    said = network(torch.from_numpy(crop_batch(crops)).contiguous(memory_format=torch.channels_last))
    true = torch.from_numpy(np.stack(targets))
    off = functional.smooth_l1_loss(said, true[:, : outputs.POSE_LENGTH], beta=0.02, reduction="none")
    shares = [outputs.VISIBLE, outputs.LEGIBLE]
    hidden = functional.binary_cross_entropy_with_logits(said[:, shares], true[:, shares], reduction="none")

    def mean(errors: Tensor, rows: int) -> Tensor:
        return (errors.reshape(BATCH, -1).sum(1) * true[:, rows]).mean()

    return {
        "pose": 1.5 * functional.cross_entropy(said[:, outputs.POSE_LOGITS], true[:, outputs.POSE_LOGITS]),
        "place": mean(off[:, outputs.CENTRE], THING) + mean(off[:, outputs.LOG_RADIUS], THING),
        "face": 3 * (mean(off[:, outputs.FACE_CENTRE], FACED) + mean(off[:, outputs.FACE_ELLIPSE], FACED)),
        "axis": 0.6 * mean(off[:, outputs.AXIS], HALF),
        "up": 0.3 * mean(off[:, outputs.UP], THING),
        "hidden": mean(hidden, THING),
    }
