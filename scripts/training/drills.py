"""Cases for the judge: what the other networks make of rendered rolls, beside the truth."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from pathlib import Path

import numpy as np

from granny_cv.capture.photos import load_photo
from granny_cv.game.faces import HALF, INVENTORY, PICTURES, WHOLE
from granny_cv.profiles import BUILTIN, load_profile
from granny_cv.reading import EDGE, UNCLEAR
from granny_cv.vision.candidates import Candidate, Scene, distinct_looks, glance, scrutinise
from granny_cv.vision.classifier import OTHERS, STRAY
from granny_cv.vision.detector import (
    Detection,
    detect_at_best_scale,
    most_promising,
    overlooked,
    side_for,
    sigmoid,
)
from granny_cv.vision.features import Features, Samples, clues
from granny_cv.vision.gallery import Reference, known, sample_of
from granny_cv.vision.outputs import Pose
from granny_cv.vision.pose import distinct, estimate_poses
from granny_cv.vision.profile import CALIBRATION, CORRECTION
from scripts.scenes.paint import Rng

MOST_THINGS = 18


@dataclass(frozen=True)
class Roll:
    """Each thing at a glance and, if doubtful, scrutinised. The last `searched` needed a larger scale."""

    truth: dict
    glances: list[Candidate]
    scrutinies: list[Candidate]
    searched: int
    size: tuple[int, int]


@dataclass(frozen=True)
class Study:
    entries: list[Reference]
    rolls: list[Roll]


def studied(table: Path) -> Study:
    """The set is taught from its true marks, so that sets which calibration refuses are drilled too."""
    truth, entries = json.loads((table / "truth.json").read_text()), []
    for name in ("faces", "domes"):
        image, marks = load_photo(table / f"{name}.jpg"), truth[name]
        rough = estimate_poses(
            image, [Detection(mark["outline_x"], mark["outline_y"], mark["radius"]) for mark in marks]
        )
        for seen, mark in zip(rough, marks, strict=True):
            entries.append(known(sample_of(image, seen, mark["label"], CALIBRATION)))
    side = side_for(float(np.median([entry.sample.radius for entry in entries])))
    return Study(entries, [studied_roll(table, roll, side) for roll in truth["rolls"]])


def studied_roll(table: Path, truth: dict, side: float) -> Roll:
    image = load_photo(table / truth["file"])
    found = detect_at_best_scale(image, side)
    spots = most_promising(found.spots, 48)
    further = overlooked(image, found)[:12]
    seen = distinct(
        one for one in estimate_poses(image, spots + further) if one.chances()[Pose.NOTHING] < 0.995
    )
    searched = sum(one.spot in further for one in seen)
    glances = glance(image, found, seen)
    doubtful = [one for at, one in enumerate(seen) if one.chances().max() < 0.98 or at % 4 == 0]
    closer = dict(zip(doubtful, scrutinise(image, found, doubtful), strict=True))
    return Roll(truth, glances, [closer.get(one.seen, one) for one in glances], searched, image.shape[1::-1])


def true_labels(looks: Sequence[Candidate], marks: Sequence[dict]) -> list[str]:
    """Each piece goes to the nearest thing. A second sighting of it is a stray."""
    centres = np.array([look.seen.centre for look in looks])
    apart = np.array(
        [np.hypot(*(centres - [m["outline_x"], m["outline_y"]]).T) / m["radius"] for m in marks]
    ).reshape(len(marks), len(looks))
    labels = [STRAY] * len(looks)
    while apart.min(initial=1) < 0.6:
        mark, look = np.unravel_index(apart.argmin(), apart.shape)
        labels[look] = marks[mark]["label"]
        apart[mark], apart[:, look] = 1, 1
    return labels


@cache
def _printable() -> list[Reference]:
    return [known(sample) for sample in load_profile(BUILTIN).samples]


def _any_profile(rng: Rng, own: list[Reference], other: list[Reference]) -> tuple[list[Reference], set[str]]:
    """Samples to read a set with, and the pictures that they truly teach."""
    kind, lost = rng.random(), str(rng.choice(PICTURES))
    if kind < 0.77:
        return own, set(PICTURES)
    if kind < 0.83:
        stranger = [entry for entry in other if entry.sample.label == lost and rng.random() < 0.7]
        return [entry for entry in own if entry.sample.label != lost] + stranger, set(PICTURES) - {lost}
    if kind < 0.9:
        return other, set()
    shown = [entry for entry in own if rng.random() < 0.25] if rng.random() < 0.4 else []
    answers = [replace(entry, sample=replace(entry.sample, origin=CORRECTION)) for entry in shown]
    return _printable() * (rng.random() < 0.8) + answers, {entry.sample.label for entry in shown}


def _unfamiliar(rng: Rng, looks: Sequence[Candidate]) -> list[Candidate]:
    """The networks are less sure, and less right, on real photos than on the renders that taught them."""
    strength = rng.random() ** 2
    bias, sharpness = rng.normal(0, 1.3 * strength, len(Pose)), 1 - 0.5 * strength * rng.random()
    fainter, blur = rng.uniform(0, 1.2) * strength, rng.uniform(0, 0.045) * strength
    slope, changed = rng.normal(0, 0.1 * strength, 3), []
    for look in looks:
        seen, spot = look.seen, look.seen.spot
        pose = (seen.pose + 1e-6) ** sharpness * np.exp(rng.normal(bias, 0.9 * strength))
        logits = np.log([(each + 1e-6) / (1 - each + 1e-6) for each in (spot.score, spot.half_apple)])
        score, half_apple = sigmoid(
            logits * [1, sharpness] - rng.normal([fainter, 0], strength * np.array([0.4, 1]))
        )
        spot, up = replace(spot, score=score, half_apple=half_apple), seen.up + slope
        seen = replace(seen, pose=pose / pose.sum(), spot=spot, up=up / np.linalg.norm(up))
        vectors = look.vectors + rng.normal(0, blur * rng.uniform(0.5, 1.5), look.vectors.shape[1])
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        colour = look.colour + rng.normal(0, 0.04 * strength, (3, 1)) + rng.normal(0, 0.01 * strength, (3, 3))
        plain = look.plain * sharpness + rng.normal(0, 1.5 * strength)
        changed.append(
            replace(look, seen=seen, vectors=vectors.astype(np.float32), colour=colour, plain=plain)
        )
    return changed


def _any_looks(rng: Rng, roll: Roll) -> list[Candidate]:
    """As the reader has them at one of its stages."""
    careful = rng.choice([0, 0.5, 1])
    looks = [pair[int(rng.random() < careful)] for pair in zip(roll.glances, roll.scrutinies, strict=True)]
    looks = looks if careful else looks[: len(looks) - roll.searched]
    discs = rng.random() < 0.3 or sum(look.seen.half_apple > 0.5 for look in looks) < 8
    return distinct_looks([look for look in looks if discs or look.seen.pose[Pose.DISC] < 0.995])[
        :MOST_THINGS
    ]


def cases(rng: Rng, study: Study, other: Study) -> Iterator[tuple[Features, np.ndarray]]:
    """For each roll, clues and the index of each thing's true output."""
    for roll in study.rolls:
        looks = _any_looks(rng, roll)
        if not looks:
            continue
        entries, taught = _any_profile(rng, study.entries, other.entries)
        samples = _samples(tuple(entries))
        # Pieces are left out, so that the judge cannot learn to count to eight. That is decoding's job.
        share = rng.choice([0, 0.15, 0.4])
        labelled = zip(looks, true_labels(looks, roll.truth["pieces"]), strict=True)
        kept = [(look, label) for look, label in labelled if label == STRAY or rng.random() > share]
        if kept:
            outputs, knowable = [*samples.labels, *OTHERS], {WHOLE, HALF, EDGE, STRAY, *taught}
            answers = [outputs.index(label if label in knowable else UNCLEAR) for _, label in kept]
            scene = Scene(_unfamiliar(rng, [look for look, _ in kept]), *roll.size)
            yield clues(scene, samples), np.array(answers)


@lru_cache(maxsize=8)
def _samples(entries: tuple[Reference, ...]) -> Samples:
    return Samples(entries, INVENTORY)
