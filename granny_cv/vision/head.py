"""A classifier of which face is up, fitted to one family's samples on features from real photographs.

It is a linear discriminant. Altered copies of each sample show which differences mean nothing.
"""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol
from weakref import WeakKeyDictionary

import cv2
import numpy as np

from granny_cv import __version__
from granny_cv.vision.augmentation import altered_copies
from granny_cv.vision.crops import BACKBONE_ACROSS, BACKBONE_SIZE, backbone_crop, turn
from granny_cv.vision.models import Models
from granny_cv.vision.pose import PoseEstimate
from granny_cv.vision.profile import Sample

_SHRINKAGE = 0.05  # of each feature's variance
_ON_PIECE = np.clip((1.06 - np.hypot(BACKBONE_ACROSS[None], BACKBONE_ACROSS[:, None])) / 0.08, 0, 1)
_GREY = np.full((BACKBONE_SIZE, BACKBONE_SIZE, 3), 118, np.uint8)


class FeatureCache(Protocol):
    """Keeps the features of a sample's copies from one run to the next."""

    def load(self, key: str) -> np.ndarray | None: ...

    def save(self, key: str, features: np.ndarray) -> None: ...


@dataclass(frozen=True, eq=False)
class Comparison:
    """Squared distances, plus one. They are NaN for a thing with no features, or a label with no sample."""

    to_mean: np.ndarray  # (things, labels)
    to_nearest: np.ndarray  # (things, labels)
    between_means: np.ndarray  # (labels, labels)


@dataclass(frozen=True, eq=False)
class Head:
    labels: np.ndarray  # of each sample
    whitening: np.ndarray  # (d, d)
    samples: np.ndarray  # (k, d), whitened

    def compare(self, features: Sequence[np.ndarray | None], labels: Sequence[str]) -> Comparison:
        """A thing that the backbone did not see has None for its features."""
        points = np.full((len(features), len(self.whitening)), np.nan, np.float32)
        for point, each in zip(points, features, strict=True):
            if each is not None:  # not `@`: BLAS would wake a thread for each core, for a sum this small
                np.einsum("d,de->e", each, self.whitening, out=point)
        own = np.array(labels)[:, None] == self.labels
        means = np.array(
            [self.samples[row].mean(0) if row.any() else np.nan * self.samples[0] for row in own]
        )
        to_samples = np.where(own, _squared_distances(points, self.samples)[:, None], np.nan)
        return Comparison(
            _squared_distances(points, means), np.fmin.reduce(to_samples, 2), _squared_distances(means, means)
        )


def _squared_distances(these: np.ndarray, those: np.ndarray) -> np.ndarray:
    return np.asarray(((these[:, None] - those) ** 2).sum(2) + 1)


def fit_head(labels: Sequence[str], copies: Sequence[np.ndarray]) -> Head | None:
    """`copies` holds, for each sample, the features of its altered copies."""
    if not labels:
        return None
    names, features = np.array(labels), np.array(copies, np.float32)
    scale = features.std((0, 1)) + 1e-3
    features /= scale
    means = {label: features[names == label].mean((0, 1)) for label in set(labels)}
    residuals = (features - np.array([means[label] for label in labels])[:, None]).reshape(-1, len(scale))
    covariance = residuals.T @ residuals / len(residuals) + _SHRINKAGE * np.eye(len(scale))
    whitening = np.linalg.inv(np.linalg.cholesky(covariance)).T.astype(np.float32)
    return Head(names, whitening / scale[:, None], features.mean(1) @ whitening)


def face_features(models: Models, image: np.ndarray, seen: Sequence[PoseEstimate], turns: int) -> np.ndarray:
    """(n, d): of each thing's upper side, as the mean of so many turns."""
    crops = [
        _masked(backbone_crop(image, one.face_centre, one.face_axes @ turn(2 * np.pi * step / turns)))
        for one in seen
        for step in range(turns)
    ]
    return np.asarray(models.backbone(crops).reshape(len(seen), turns, -1).mean(1)) if seen else np.empty(0)


_copies: WeakKeyDictionary[Sample, dict[Models, np.ndarray]] = WeakKeyDictionary()


def copies_of(models: Models, sample: Sample, seen: PoseEstimate, cache: FeatureCache | None) -> np.ndarray:
    """(copies, d). They are the same every time, so a cache changes no reading."""
    known = _copies.setdefault(sample, {})
    if models not in known:
        digest = hashlib.sha256(sample.image.tobytes()).hexdigest()[:16]
        key = f"{__version__}-{models.version}-{digest}"
        if (features := cache.load(key) if cache else None) is None:
            rng = np.random.default_rng(int(digest, 16))
            crops = [_masked(crop) for crop in altered_copies(rng, sample.image, seen)]
            features = models.backbone(crops).astype(np.float16)
            if cache:
                cache.save(key, features)
        known[models] = features
    return known[models]


def _masked(crop: np.ndarray) -> np.ndarray:
    """So that the table has no say."""
    return cv2.blendLinear(crop, _GREY, _ON_PIECE, 1 - _ON_PIECE)
