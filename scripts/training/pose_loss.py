"""Batches and loss for the pose network."""

from __future__ import annotations

from collections.abc import Hashable
from functools import cache

import cv2
import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from granny_cv.vision import outputs
from granny_cv.vision.crops import POSE_REACH, POSE_SIZE, crop_batch, cut, turn
from granny_cv.vision.detector import BEST_RADIUS, Detection, detect
from granny_cv.vision.models import load_models
from granny_cv.vision.outputs import Pose
from scripts.synth.paint import Rng
from scripts.synth.things import Kind
from scripts.synth.training_scenes import SCENE_WIDTH, VIEWS
from scripts.training.networks import PoseNet
from scripts.training.scene_library import SceneLibrary, at_dusk, decoded, relighting, repainting

BATCH, CROPS_A_SCENE, COMPANIONS = 64, 8, 3
# Extra target columns: whether there is a thing, whether its face has a place, whether it is a half apple.
THING, FACED, HALF = range(outputs.POSE_LENGTH, outputs.POSE_LENGTH + 3)
_NO_THING = np.eye(outputs.POSE_LENGTH + 3, dtype=np.float32)[Pose.NOTHING]


def _target(thing: np.void, centre: np.ndarray, radius: float, frame: np.ndarray) -> np.ndarray:
    target = np.zeros(outputs.POSE_LENGTH + 3, np.float32)
    if thing["kind"] == Kind.HALF_APPLE:
        edge = np.clip((38 - abs(thing["tilt"] - 90)) / 18, 0, 1)
        target[Pose.EDGE], target[Pose.FLAT if thing["tilt"] < 90 else Pose.DOME] = edge, 1 - edge
    elif thing["kind"] == Kind.DISC and thing["tilt"] > 70:
        target[Pose.EDGE] = 1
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
    """A place with no piece that a detector might fall for: clutter, a blot on the cloth, a gap in a heap."""
    round_things = truth[truth["kind"] < Kind.CLUTTER]
    clutter = truth[(truth["kind"] == Kind.CLUTTER) & (truth["visible"] > 0.5)]
    radius, kind = image.shape[1] / SCENE_WIDTH, rng.random()
    if kind < 0.3 * len(clutter) and kind < 0.8:
        places = rng.choice(clutter["centre"], 3) + rng.normal(0, 0.12 * radius, (3, 2))
    elif kind > 0.88 and len(round_things):
        places = rng.choice(round_things["centre"], 6) + rng.normal(0, radius, (6, 2))
    else:
        step = max(1, round(radius / 3))
        small = image[::step, ::step].astype(np.float32)
        blots = np.abs(cv2.blur(small, (4, 4)) - cv2.blur(small, (10, 10))).sum(2)
        rows, columns = np.nonzero(blots == cv2.dilate(blots, np.ones((5, 5))))
        order = np.argsort(-blots[rows, columns] * rng.uniform(0.4, 1, len(rows)))
        places = np.column_stack([columns, rows])[order] * step - step / 2
    apart = np.linalg.norm(places[:, None] - round_things["centre"], axis=2) / round_things["radius"]
    clear = places[(apart > 0.85).all(1)]
    return clear[0] if len(clear) else None


@cache
def _false_alarms(library: SceneLibrary, number: int) -> list[Detection]:
    """What the shipped detector finds where no round thing lies, for this network to turn down."""
    scene = library.sets[number // VIEWS][number % VIEWS]
    things = scene.truth[scene.truth["kind"] < Kind.CLUTTER]
    return [
        detection
        for detection in detect(load_models(), decoded(scene.jpeg), SCENE_WIDTH * BEST_RADIUS)
        if (
            np.linalg.norm(things["centre"] - [detection.x, detection.y], axis=1) > 0.8 * things["radius"]
        ).all()
    ][:4]


def _likely_hardness(thing: np.void) -> float:
    """Before any loss is known. Pieces on edge, and those seen face on or edge on, are often mistaken."""
    if thing["kind"] != Kind.HALF_APPLE:
        return 0.7 if thing["tilt"] > 70 else 0.3 if thing["visible"] > 0.85 else 0.08
    return 0.7 if 20 < thing["tilt"] < 160 or not 0.35 < abs(thing["axis"][2]) < 0.93 else 0.3


def examples(rng: Rng, library: SceneLibrary) -> list[tuple[Hashable, int, np.ndarray, np.ndarray]]:
    """Each has a key for `library.hardness`, a number for its picture, a crop and a target."""
    made: list[tuple[Hashable, int, np.ndarray, np.ndarray]] = []
    while len(made) < BATCH:
        number, scene = library.any_scene(rng)
        image, truth = at_dusk(rng, decoded(scene.jpeg)), scene.truth
        things = truth[(truth["kind"] < Kind.CLUTTER) & (truth["visible"] > 0.28)]
        margin = np.minimum(things["centre"], image.shape[1::-1] - things["centre"]).min(1) / things["radius"]
        wanted: list[tuple[Hashable, np.void | Detection]] = [
            ((number, index), thing)
            for index, thing in enumerate(things)
            if (margin[index] > 1 or rng.random() < 0.08)
            and library.hardness.wanted(rng, (number, index), _likely_hardness(thing))
        ]
        wanted += [
            (detection, detection)
            for detection in _false_alarms(library, number)
            if library.hardness.wanted(rng, detection)
        ]
        if rng.random() < 0.4 and (place := _decoy(rng, image, truth)) is not None:
            wanted.append(
                (None, Detection(place[0], place[1], image.shape[1] / SCENE_WIDTH * rng.uniform(0.6, 1.3)))
            )
        overhead = truth["up"][:, 2].min(initial=0) < -0.9  # then the camera may be turned any way
        angle = rng.uniform(0, 2 * np.pi) if overhead and rng.random() < 0.4 else rng.normal(0, 0.1)
        frame, colours = turn(angle) * [rng.choice([-1, 1]), 1], relighting(rng) @ repainting(rng, 0.3)
        chosen, picture = dict(wanted[at] for at in rng.permutation(len(wanted))[:CROPS_A_SCENE]), len(made)
        clear = (things["kind"] == Kind.HALF_APPLE) & (abs(things["tilt"] - 90) > 60) & (margin > 1)
        companions = rng.permutation(np.flatnonzero(clear & (things["visible"] > 0.8)))[:COMPANIONS].tolist()
        for key, thing in ({(number, index): things[index] for index in companions} | chosen).items():
            detection = (
                thing
                if isinstance(thing, Detection)
                else Detection(*np.append(thing["centre"], thing["radius"]))
            )
            radius = detection.radius * np.exp(rng.normal(0, 0.08))
            centre = rng.normal([detection.x, detection.y], 0.075 * radius)
            target = _NO_THING if isinstance(thing, Detection) else _target(thing, centre, radius, frame)
            crop = cut(image, centre, frame * radius, POSE_SIZE, POSE_REACH)
            made.append((key, picture, cv2.transform(crop, colours), target))
    return made[:BATCH]


def loss(network: PoseNet, rng: Rng, library: SceneLibrary) -> dict[str, Tensor]:
    keys, pictures, crops, targets = zip(*examples(rng, library), strict=True)
    said, features = network(
        torch.from_numpy(crop_batch(crops)).contiguous(memory_format=torch.channels_last)
    )
    true = torch.from_numpy(np.stack(targets))
    off = functional.smooth_l1_loss(said, true[:, : outputs.POSE_LENGTH], beta=0.02, reduction="none")
    shares = [outputs.VISIBLE, outputs.LEGIBLE]
    hidden = functional.binary_cross_entropy_with_logits(said[:, shares], true[:, shares], reduction="none")
    logits = said[:, outputs.POSE_LOGITS]
    shifts = network.stance(features, true[:, outputs.UP] + 0.05 * torch.randn(BATCH, 3))
    beside = (torch.tensor(pictures)[:, None] == torch.tensor(pictures)).fill_diagonal_(False)
    sides = logits.softmax(1)[:, [Pose.FLAT, Pose.DOME]] * said[:, [outputs.VISIBLE]].sigmoid()
    in_company = network.company(features, beside[:, None] * sides.detach().T ** 2)

    def mistaken(logits: Tensor) -> Tensor:
        return functional.kl_div(logits.log_softmax(1), true[:, outputs.POSE_LOGITS], reduction="none").sum(1)

    def summed(errors: Tensor, rows: int) -> Tensor:
        return errors.reshape(BATCH, -1).sum(1) * true[:, rows]

    losses = {
        "pose": 1.3 * mistaken(logits),
        "stance": 0.7 * summed(mistaken(logits + shifts), THING),
        "company": 1.3 * summed(mistaken(logits + shifts + in_company), THING),
        "place": summed(off[:, outputs.CENTRE], THING) + summed(off[:, outputs.LOG_RADIUS], THING),
        "face": 3
        * (summed(off[:, outputs.FACE_CENTRE], FACED) + summed(off[:, outputs.FACE_ELLIPSE], FACED)),
        "axis": 0.7 * summed(off[:, outputs.AXIS], HALF),
        "up": 0.3 * summed(off[:, outputs.UP], THING),
        "hidden": summed(hidden, THING),
    }
    hardness = losses["pose"] + losses["company"] + losses["face"] + losses["axis"]
    library.hardness.note(keys, hardness.detach().numpy())
    return {name: each.mean() for name, each in losses.items()}
