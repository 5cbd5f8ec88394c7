"""A profile's samples as the present networks see them, and the head that is fitted to them."""

from __future__ import annotations

import hashlib
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Protocol

import numpy as np

from granny_cv import __version__
from granny_cv.game.faces import WHOLE
from granny_cv.reading import IGNORE, NOT_FACES
from granny_cv.vision.augmentation import altered_copies
from granny_cv.vision.crops import cut
from granny_cv.vision.detector import CONFIDENT, Detection
from granny_cv.vision.encoder import Candidate, encode
from granny_cv.vision.faces import Face, read_faces
from granny_cv.vision.head import Head, fit_head
from granny_cv.vision.models import Models
from granny_cv.vision.outputs import APPEARANCE, BUILDS, Shape
from granny_cv.vision.profile import (
    CALIBRATION,
    CORRECTIONS_PER_LABEL,
    SAMPLE_RADIUS,
    SAMPLE_SIZE,
    Profile,
    Sample,
)

TURNS = 16
_MOST_COMPARED = 200


class FeatureCache(Protocol):
    """Keeps the features of a sample's altered copies from one run to the next."""

    def load(self, key: str) -> np.ndarray | None: ...

    def save(self, key: str, features: np.ndarray) -> None: ...


@dataclass(frozen=True, eq=False)
class Reference:
    """A sample, with its face at each of the TURNS."""

    sample: Sample
    face: Face

    @property
    def label(self) -> str:
        return self.sample.label

    @property
    def candidate(self) -> Candidate:
        return self.face.candidate


def sample_of(image: np.ndarray, seen: Candidate, label: str, origin: str) -> Sample:
    crop = cut(image, seen.centre, np.eye(2) * seen.radius, SAMPLE_SIZE, SAMPLE_SIZE / 2 / SAMPLE_RADIUS)
    return Sample(label, crop, seen.radius / max(image.shape[:2]), origin)


class _Seen:
    """A sample's picture, through the networks."""

    def __init__(self, models: Models, pixels: bytes) -> None:
        self._models, self._digest = models, hashlib.sha256(pixels).hexdigest()[:16]
        self._image, middle = (
            np.frombuffer(pixels, np.uint8).reshape(SAMPLE_SIZE, -1, 3),
            (SAMPLE_SIZE - 1) / 2,
        )
        seen = encode(models, self._image, [Detection(middle, middle, SAMPLE_RADIUS)], augmented=True)
        [self.face] = read_faces(models, self._image, seen, TURNS)
        self._altered: np.ndarray | None = None

    def copies(self, cache: FeatureCache | None) -> np.ndarray:
        """The features of its turns and its altered copies. They never vary, so a cache changes nothing."""
        key = f"{__version__}-{self._models.version}-{self._digest}"
        if self._altered is None and cache:
            self._altered = cache.load(key)
        if self._altered is None:
            crops = altered_copies(
                np.random.default_rng(int(self._digest, 16)), self._image, self.face.candidate
            )
            self._altered = self._models.face(crops)[1].astype(np.float16)
            if cache:
                cache.save(key, self._altered)
        return np.vstack([self.face.features[::2], self._altered])


# A correction then costs one sample's work, not the whole profile's.
_seen = lru_cache(_MOST_COMPARED + 56)(_Seen)


def reference(models: Models, sample: Sample) -> Reference:
    return Reference(sample, _seen(models, sample.image.tobytes()).face)


class References(tuple[Reference, ...]):
    @cached_property
    def labels(self) -> np.ndarray:
        return np.array([one.label for one in self], str)

    @cached_property
    def mutual_similarity(self) -> np.ndarray:
        return self.similarity(np.array([one.face.embeddings[0] for one in self]))

    def similarity(self, embeddings: np.ndarray) -> np.ndarray:
        """(n, len(self)): how like each of n embeddings is to each reference, at its best turn."""
        if not self:
            return np.zeros((len(embeddings), 0))
        alike = np.einsum("nd,kd->nk", embeddings, self._turns)
        return np.asarray(alike.reshape(len(embeddings), len(self), TURNS).max(2))

    @cached_property
    def _turns(self) -> np.ndarray:
        return np.concatenate([one.face.embeddings for one in self])


def references(models: Models, samples: Iterable[Sample]) -> References:
    return References(reference(models, sample) for sample in samples)


def _spread(samples: Sequence[Sample]) -> list[Sample]:
    """Each sample costs time and memory, so of very many it takes an even spread of each kind."""
    kinds: dict[tuple[str, str], list[Sample]] = {}
    for sample in samples:
        kinds.setdefault((sample.label, sample.origin), []).append(sample)
    step = math.ceil(len(samples) / _MOST_COMPARED)
    kept = {
        one for kind in kinds.values() for one in kind[:: -step if len(kind) > CORRECTIONS_PER_LABEL else 1]
    }
    return [sample for sample in samples if sample in kept]


class Gallery:
    """One set. `outcomes` are what a candidate can be: each face, and then each of `NOT_FACES`."""

    def __init__(self, models: Models, profile: Profile, cache: FeatureCache | None = None) -> None:
        self.inventory, samples = profile.inventory, _spread(profile.samples)
        self.labels = list(dict.fromkeys([WHOLE, *profile.labels] if profile.inventory else profile.labels))
        self.outcomes = [*self.labels, *NOT_FACES]
        self.references = references(models, samples)
        self.members = np.array(self.outcomes)[:, None] == self.references.labels  # (outcomes, samples)
        pieces = {
            one: _seen(models, one.image.tobytes()).copies(cache) for one in samples if one.label != IGNORE
        }
        self.head: Head | None = (
            fit_head([one.label for one in pieces], [*pieces.values()]) if pieces else None
        )
        means = [pieces.get(one, reference(models, one).face.features).mean(0) for one in samples]
        self.points = self.head.whitened(np.array(means)) if self.head else None
        radii = [one.radius for one in samples if one.origin == CALIBRATION]
        self.usual_radius = float(np.median(radii)) if radii else None

    @cached_property
    def taught(self) -> References:
        """The samples of faces."""
        return References(one for one in self.references if one.label in self.labels)

    @cached_property
    def _half_apples(self) -> tuple[float, float]:
        """The least and the greatest chance, among the faces, of being a half apple's."""
        shares = [
            np.mean([one.candidate.half_apple for one in self.taught if one.label == label] or [0.98])
            for label in self.labels
        ]
        return float(min(shares, default=0)), float(max(shares, default=1))

    @cached_property
    def _exemplars(self) -> tuple[np.ndarray, np.ndarray]:
        """The builds and appearances of the faces' samples. An untaught face is any half apple."""
        seen = [one.candidate for one in self.taught]
        shapes, appearances = [one.shape for one in seen], [one.appearance for one in seen]
        if not seen or not self.members[: len(self.labels)].any(1).all():
            shapes.append(np.eye(len(Shape))[Shape.FLAT])
            appearances.append(np.zeros(APPEARANCE.stop - APPEARANCE.start))
        return np.sqrt(np.add.reduceat(shapes, BUILDS, 1)), np.array(appearances)

    def affinities(self, seen: Sequence[Candidate]) -> np.ndarray:
        """From 0 to 1, how like a face's sample the encoder finds each. Like `relevance`, it only ranks."""
        builds, appearances = self._exemplars
        built_alike = (np.sqrt(np.add.reduceat([one.shape for one in seen], BUILDS, 1)) @ builds.T) ** 2
        look_alike = (np.array([one.appearance for one in seen]) @ appearances.T).clip(0, 1) ** 2
        scores = np.array([min(1.0, one.detection.score / CONFIDENT) for one in seen])
        return np.asarray((built_alike * (0.2 + 0.8 * look_alike)).max(1) * scores)

    def relevance(self, detection: Detection) -> float:
        """Roughly, its chance of being built like a piece. It only says what is looked at first."""
        least, most = self._half_apples
        return detection.score * min(1, detection.half_apple * most + (1 - least) ** 2)
