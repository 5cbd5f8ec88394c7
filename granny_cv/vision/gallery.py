"""A profile's samples as the present networks see them, ready to be compared with."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np

from granny_cv.game.faces import WHOLE
from granny_cv.reading import IGNORE
from granny_cv.vision.colour import MAIN, colours, paints_apart, peels
from granny_cv.vision.crops import cut
from granny_cv.vision.detector import Detection
from granny_cv.vision.head import Head
from granny_cv.vision.models import Models
from granny_cv.vision.outputs import Pose
from granny_cv.vision.overlay import Face
from granny_cv.vision.pose import PoseEstimate, builds, estimate_poses
from granny_cv.vision.profile import CALIBRATION, SAMPLE_RADIUS, SAMPLE_SIZE, Sample

TURNS = 24
# Chances. A thing below any of the first three waits until a piece is missing.
_PLAIN_SCORE, _LEAST_HALF_APPLE, _PLAIN_SHAPE, _LEAST_SHAPE = 0.35, 0.02, 0.025, 0.001


@dataclass(frozen=True, eq=False)
class Reference:
    label: str
    origin: str
    radius: float  # as the sample's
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
            sample.label, sample.origin, sample.radius, seen, face, embeddings, float(plain.mean()), colour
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
    def peels(self) -> np.ndarray:
        return peels([one.face.pixels for one in self])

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


@dataclass(frozen=True, eq=False)
class Gallery:
    """One set: the pieces that were `taught`, and the `ignored` things.

    `disputed` are corrections that the other samples speak against.
    """

    inventory: Mapping[str, int] | None
    taught: References
    ignored: References = field(default_factory=References)
    disputed: References = field(default_factory=References)
    head: Head | None = None

    @cached_property
    def labels(self) -> list[str]:
        own = [WHOLE, *self.inventory] if self.inventory else []
        named = [one.label for one in (*self.taught, *self.disputed) if one.label != IGNORE]
        return list(dict.fromkeys([*own, *named]))

    @cached_property
    def members(self) -> np.ndarray:
        """(labels, taught): which samples show each label."""
        return np.asarray(np.array(self.labels, str)[:, None] == self.taught.labels)

    @cached_property
    def poses(self) -> np.ndarray:
        """(labels, len(Pose)): the mean of each label's samples. One with none is a half apple."""
        seen = np.array([one.estimate.pose for one in self.taught]).reshape(-1, len(Pose))
        counts = self.members.sum(1, keepdims=True)
        expected = np.eye(len(Pose))[[Pose.DOME if label == WHOLE else Pose.FLAT for label in self.labels]]
        return np.where(counts, self.members @ seen / np.maximum(counts, 1), 0.97 * expected + 0.005)

    @cached_property
    def builds(self) -> np.ndarray:
        return builds(self.poses)

    @cached_property
    def half_apples(self) -> float:
        """From 0 to 1: how surely the set is of half apples, and not of stand-ins."""
        if not self.inventory:
            return 0.0
        is_whole = np.array(self.labels) == WHOLE
        domed, flat = (
            self.poses[is_whole][:, [Pose.DOME, Pose.EDGE]].sum(),
            self.poses[~is_whole, Pose.FLAT].mean(),
        )
        if not any(one.label == WHOLE and one.origin == CALIBRATION for one in self.taught):
            # It asks about the domes that look least like domes, so the flat faces may vouch for them.
            answers = (one for one in self.taught if one.label != WHOLE and one.origin != CALIBRATION)
            domed = max(domed, np.mean([one.estimate.pose[Pose.FLAT] for one in answers] or [1]))
        return float(np.clip((np.sqrt(domed * flat) - 0.25) / 0.3, 0, 1))

    @cached_property
    def one_paint(self) -> float:
        """From 0 to 1: how nearly each face has one paint. Caps of mixed colours are near 0."""
        paints, labels = self.taught.colours[:, MAIN], self.taught.labels
        pairs = paints_apart(paints[:, None] - paints)[np.triu(labels[:, None] == labels, 1)]
        return float(np.exp(-pairs.mean() / 2)) if len(pairs) else 1.0

    def promising(self, detection: Detection) -> bool:
        """False for most tokens, which spares the pose network their crops."""
        return detection.score > _PLAIN_SCORE and (
            self.of_any_shape or detection.half_apple > _LEAST_HALF_APPLE
        )

    def piece_shaped(self, seen: PoseEstimate, plainly: bool = False) -> bool:
        """False for most other tokens, which spares the networks that see faces."""
        unlike = seen.chances[Pose.NOTHING] + (0 if self.of_any_shape else seen.chances[Pose.DISC])
        return bool(1 - unlike > (_PLAIN_SHAPE if plainly else _LEAST_SHAPE))

    @cached_property
    def of_any_shape(self) -> bool:
        return bool(self.half_apples < 0.5 or self.builds[:, 1].min() < 0.2)
