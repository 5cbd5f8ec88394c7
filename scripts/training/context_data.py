"""Lessons for the context network: the reader's own scenes, altered as real photos would alter them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from granny_cv.vision.context import context_features
from granny_cv.vision.crops import turn
from granny_cv.vision.detector import sigmoid
from granny_cv.vision.gallery import References
from granny_cv.vision.models import Features
from granny_cv.vision.outputs import Pose
from granny_cv.vision.scene import Arrival
from granny_cv.vision.things import Thing
from scripts.synth.paint import Rng
from scripts.training.cases import Case

Lesson = tuple[Features, np.ndarray]  # with which outcomes are right for each thing
_MOST_THINGS = 26


def lesson(rng: Rng, case: Case) -> Lesson:
    scene, gallery, is_stray = case.scene, case.scene.gallery, case.right[:, -1]
    # Pieces are left out, so that it cannot learn to count to eight. That is decoding's job.
    kept = rng.random(len(is_stray)) < np.where(
        is_stray, rng.choice([1, 0.85, 0.6]), rng.choice([1, 1, 1, 0.3])
    )
    kept[0] |= not kept.any()
    chosen = sorted(np.flatnonzero(kept).tolist(), key=is_stray.__getitem__)[:_MOST_THINGS]
    things, right = [scene.things[at] for at in chosen], case.right[chosen]
    if rng.random() < 0.1:
        things.append(_of_another_size(rng, things[rng.integers(len(things))]))
        right = np.vstack([right, np.eye(right.shape[1], dtype=bool)[-1]])
    strength = rng.random() ** 2 if gallery.half_apples > 0.5 else 1.4 * rng.random()
    bias = rng.normal(0, 1.3 * strength, len(Pose))
    bias[Pose.DISC] += rng.normal(strength, 1)
    altered = replace(
        scene,
        gallery=replace(gallery, taught=_biased(gallery.taught, bias * rng.random())),
        things=_unfamiliar(rng, things, strength, bias),
        arrivals=[Arrival.WITH_THROW] * len(things),
    )
    return context_features(altered), right


def _biased(samples: References, bias: np.ndarray) -> References:
    poses = (one.estimate.pose * np.exp(bias) for one in samples)
    return References(
        replace(one, estimate=replace(one.estimate, pose=pose / pose.sum()))
        for one, pose in zip(samples, poses, strict=True)
    )


def _unfamiliar(rng: Rng, things: Sequence[Thing], strength: float, bias: np.ndarray) -> list[Thing]:
    """The networks are less sure, and less right, on real photos than on the renders that taught them."""
    sharpness = 1 - 0.5 * strength * rng.random()
    fainter, blur = rng.uniform(0, 1.2) * strength, rng.uniform(0, 0.05) * strength
    slope, changed = rng.normal(0, 0.1 * strength, 3), []
    for one in things:
        seen, found = one.estimate, one.estimate.detection
        pose = (seen.pose + 1e-6) ** sharpness * np.exp(rng.normal(bias, 0.9 * strength))
        logits = np.log([(each + 1e-6) / (1 - each + 1e-6) for each in (found.score, found.half_apple)])
        score, half_apple = sigmoid(
            logits * [1, sharpness] - rng.normal([fainter, 0], strength * np.array([0.4, 1]))
        )
        found, up = replace(found, score=score, half_apple=half_apple), seen.up + slope
        seen = replace(seen, pose=pose / pose.sum(), detection=found, up=up / np.linalg.norm(up))
        embeddings = one.embeddings + rng.normal(0, blur * rng.uniform(0.5, 1.5), one.embeddings.shape[1])
        embeddings /= np.linalg.norm(embeddings, axis=1, keepdims=True)
        colour = one.colour + rng.normal(0, 0.04 * strength, (3, 1)) + rng.normal(0, 0.01 * strength, (3, 3))
        plain = one.plain * sharpness + rng.normal(0, 1.5 * strength)
        changed.append(
            replace(
                one,
                detection=found,
                estimate=seen,
                embeddings=embeddings.astype(np.float32),
                colour=colour,
                plain=plain,
            )
        )
    return changed


def _of_another_size(rng: Rng, one: Thing) -> Thing:
    """Like a cup or a bead in the pieces' paint, lying beside them."""
    scale, seen = np.exp(rng.uniform(0.38, 0.9) * rng.choice([-1, 1])), one.estimate
    shift = rng.uniform(3, 10) * seen.radius * turn(rng.uniform(0, 2 * np.pi))[0] * [1, 0.3]
    x, y = seen.centre + shift
    found = replace(seen.detection, x=x, y=y, radius=seen.detection.radius * scale)
    face_centre = seen.centre + shift + (seen.face_centre - seen.centre) * scale
    seen = replace(seen, detection=found, centre=seen.centre + shift, radius=seen.radius * scale)
    return replace(one, estimate=replace(seen, face_centre=face_centre, face_axes=seen.face_axes * scale))
