"""A profile's samples as the present networks see them, ready to be compared with."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np

from granny_cv.game.faces import WHOLE
from granny_cv.reading import IGNORE
from granny_cv.vision.colour import colours
from granny_cv.vision.crops import cut
from granny_cv.vision.detector import Detection
from granny_cv.vision.models import Models
from granny_cv.vision.outputs import Pose
from granny_cv.vision.overlay import Face
from granny_cv.vision.pose import PoseEstimate, estimate_poses
from granny_cv.vision.profile import (
    CALIBRATION,
    CORRECTION,
    CORRECTIONS_PER_LABEL,
    PLAY,
    SAMPLE_RADIUS,
    SAMPLE_SIZE,
    Profile,
    Sample,
)

TURNS = 24
_MOST_COMPARED = 200
_CONTRADICTION = 0.7  # the similarity at which two samples are taken to show one face
_SURELY_A_DISC = 0.95
# Chances. A thing below any of the first three waits until a piece is missing.
_PLAIN_SCORE, _LEAST_HALF_APPLE, _PLAIN_SHAPE, _LEAST_SHAPE = 0.35, 0.02, 0.025, 0.001


@dataclass(frozen=True, eq=False)
class Reference:
    label: str
    origin: str
    estimate: PoseEstimate
    face: Face
    embeddings: np.ndarray  # (TURNS, d)
    plain: float
    colour: np.ndarray


# A correction then costs one sample's work, not the whole profile's.
_references: WeakKeyDictionary[Sample, dict[Models, Reference]] = WeakKeyDictionary()


def sample_of(image: np.ndarray, seen: PoseEstimate, label: str, origin: str) -> Sample:
    crop = cut(image, seen.centre, np.eye(2) * seen.radius, SAMPLE_SIZE, SAMPLE_SIZE / 2 / SAMPLE_RADIUS)
    return Sample(label, crop, seen.radius / max(image.shape[:2]), origin)


def reference(models: Models, sample: Sample) -> Reference:
    known = _references.setdefault(sample, {})
    if models not in known:
        middle = (SAMPLE_SIZE - 1) / 2
        [seen] = estimate_poses(
            models, sample.image, [Detection(middle, middle, SAMPLE_RADIUS)], careful=True
        )
        faces = [seen.face(sample.image, 2 * np.pi * step / TURNS) for step in range(TURNS)]
        embeddings, plain = models.embedding(faces)
        face, colour = Face(faces[0], seen.face_axes), colours(faces[:1])[0]
        known[models] = Reference(
            sample.label, sample.origin, seen, face, embeddings, float(plain.mean()), colour
        )
    return known[models]


class References(tuple[Reference, ...]):
    @cached_property
    def labels(self) -> np.ndarray:
        return np.array([one.label for one in self], str)

    @cached_property
    def colours(self) -> np.ndarray:
        return np.array([one.colour for one in self]).reshape(-1, 3, 3)

    @cached_property
    def mutual_similarity(self) -> np.ndarray:
        return self.similarity(np.array([one.embeddings[0] for one in self]))

    def similarity(self, embeddings: np.ndarray) -> np.ndarray:
        """(n, len(self)): how like each of n embeddings is to each reference, at its best turn."""
        if not self:
            return np.zeros((len(embeddings), 0))
        # Not `@`: BLAS would wake a thread for each core, for a sum this small.
        alike = np.einsum("nd,kd->nk", embeddings, self._turns)
        return np.asarray(alike.reshape(len(embeddings), len(self), TURNS).max(2))

    @cached_property
    def _turns(self) -> np.ndarray:
        return np.concatenate([one.embeddings for one in self])


def references(models: Models, samples: Iterable[Sample]) -> References:
    return References(reference(models, sample) for sample in samples)


class Gallery:
    """One set: the pieces as `taught` by the user and as `learned` in play, and the `ignored` things."""

    def __init__(self, entries: Sequence[Reference], inventory: Mapping[str, int] | None) -> None:
        pieces = [one for one in entries if one.label != IGNORE]
        self.taught = References(one for one in pieces if one.origin != PLAY)
        self.learned = References(one for one in pieces if one.origin == PLAY)
        self.ignored = References(one for one in entries if one.label == IGNORE)
        self.labels = list(
            dict.fromkeys([*([WHOLE, *inventory] if inventory else []), *self.taught.labels.tolist()])
        )
        self.calibrated = {one.label for one in self.taught if one.origin == CALIBRATION}
        self.of_stand_ins = not inventory or 2 * sum(map(_lies_as_named, self.taught)) < len(self.taught)
        any_disc = any(one.estimate.pose[Pose.DISC] > _SURELY_A_DISC for one in self.taught)
        self._any_shape = self.of_stand_ins or any_disc

    @cached_property
    def members(self) -> np.ndarray:
        """(labels, taught): which samples show each label."""
        return np.asarray(np.array(self.labels, str)[:, None] == self.taught.labels)

    def promising(self, detection: Detection) -> bool:
        """False for most tokens, which spares the pose network their crops."""
        return detection.score > _PLAIN_SCORE and (
            self._any_shape or detection.half_apple > _LEAST_HALF_APPLE
        )

    def piece_shaped(self, seen: PoseEstimate, plainly: bool = False) -> bool:
        """False for most other tokens, which spares the embedding network."""
        unlike = seen.chances[Pose.NOTHING] + (0 if self._any_shape else seen.chances[Pose.DISC])
        return bool(1 - unlike > (_PLAIN_SHAPE if plainly else _LEAST_SHAPE))


def _lies_as_named(entry: Reference) -> bool:
    """Whether it has the shape of a half apple with that side up."""
    pose = entry.estimate.pose
    return bool((pose[Pose.DOME] + pose[Pose.BALL] if entry.label == WHOLE else pose[Pose.FLAT]) > 0.3)


def gallery_of(models: Models, profile: Profile) -> Gallery:
    taught = _trusted(references(models, _spread(profile.samples)))
    return Gallery([*taught, *references(models, profile.learned)], profile.inventory)


def _spread(samples: Sequence[Sample]) -> list[Sample]:
    """Each sample costs time and memory, so of very many it takes an even spread of each kind."""
    kinds: dict[tuple[str, str], list[Sample]] = {}
    for sample in samples:
        kinds.setdefault((sample.label, sample.origin), []).append(sample)
    step = math.ceil(len(samples) / _MOST_COMPARED)
    kept = {
        sample
        for kind in kinds.values()
        for sample in kind[:: -step if len(kind) > CORRECTIONS_PER_LABEL else 1]
    }
    return [sample for sample in samples if sample in kept]


def _trusted(entries: References) -> list[Reference]:
    """Every sample, less the corrections that the others outvote. Calibration has two votes to their one."""
    corrected = np.array([one.origin == CORRECTION for one in entries])
    if not corrected.any():
        return list(entries)
    alike, votes = entries.mutual_similarity, np.where(corrected, 1, 2)
    kept = []
    for index, entry in enumerate(entries):
        agrees = entries.labels == entry.label
        nearest_friend = np.delete(alike[index] * agrees, index).max(initial=0)
        backing = votes[agrees & (alike[index] > _CONTRADICTION)].sum()
        against = votes[~agrees & (alike[index] > max(_CONTRADICTION, nearest_friend))].sum()
        if not corrected[index] or backing >= against:
            kept.append(entry)
    return kept
