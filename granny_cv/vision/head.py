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
from granny_cv.vision.crops import BACKBONE_REACH, BACKBONE_SIZE, cut, turn
from granny_cv.vision.models import Models
from granny_cv.vision.pose import PoseEstimate
from granny_cv.vision.profile import Sample

_COPIES = 40
_SHRINKAGE = 0.05  # of each feature's variance
_ACROSS = np.linspace(-BACKBONE_REACH, BACKBONE_REACH, BACKBONE_SIZE, dtype=np.float32)
_ON_PIECE = np.clip((1.06 - np.hypot(_ACROSS[None], _ACROSS[:, None])) / 0.08, 0, 1)
_GREY = np.full((BACKBONE_SIZE, BACKBONE_SIZE, 3), 118, np.uint8)


class FeatureCache(Protocol):
    """Keeps the features of a sample's copies from one run to the next."""

    def load(self, key: str) -> np.ndarray | None: ...

    def save(self, key: str, features: np.ndarray) -> None: ...


@dataclass(frozen=True, eq=False)
class Head:
    labels: np.ndarray  # of each sample
    whitening: np.ndarray  # (d, d)
    samples: np.ndarray  # (k, d), whitened

    def distances(self, features: np.ndarray, labels: Sequence[str]) -> np.ndarray:
        """(2, n, labels): log squared distances to a label's mean and nearest sample. NaN if it has none."""
        # Not `@`: BLAS would wake a thread for each core, for a sum this small.
        points = np.einsum("nd,de->ne", features, self.whitening)[:, None]
        to_samples = ((points - self.samples) ** 2).sum(2)
        distances = np.full((2, len(features), len(labels)), np.nan)
        for at, label in enumerate(labels):
            if (own := self.labels == label).any():
                distances[0, :, at] = ((points[:, 0] - self.samples[own].mean(0)) ** 2).sum(1)
                distances[1, :, at] = to_samples[:, own].min(1)
        return np.asarray(np.log(distances + 1))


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
        _masked(_face(image, one.face_centre, one.face_axes @ turn(2 * np.pi * step / turns)))
        for one in seen
        for step in range(turns)
    ]
    return np.asarray(models.backbone(crops).reshape(len(seen), turns, -1).mean(1)) if seen else np.empty(0)


_copies: WeakKeyDictionary[Sample, dict[Models, np.ndarray]] = WeakKeyDictionary()


def copies_of(models: Models, sample: Sample, seen: PoseEstimate, cache: FeatureCache | None) -> np.ndarray:
    """(_COPIES, d). They are the same every time, so a cache changes no reading."""
    known = _copies.setdefault(sample, {})
    if models not in known:
        digest = hashlib.sha256(sample.image.tobytes()).hexdigest()[:16]
        key = f"{__version__}-{models.version}-{digest}"
        if (features := cache.load(key) if cache else None) is None:
            rng = np.random.default_rng(int(digest, 16))
            crops = [_masked(_altered(rng, sample.image, seen, at / _COPIES)) for at in range(_COPIES)]
            features = models.backbone(crops).astype(np.float16)
            if cache:
                cache.save(key, features)
        known[models] = features
    return known[models]


def _face(image: np.ndarray, centre: np.ndarray, axes: np.ndarray) -> np.ndarray:
    return cut(image, centre, axes, BACKBONE_SIZE, BACKBONE_REACH)


def _masked(crop: np.ndarray) -> np.ndarray:
    """So that the table has no say."""
    return cv2.blendLinear(crop, _GREY, _ON_PIECE, 1 - _ON_PIECE)


def _altered(rng: np.random.Generator, image: np.ndarray, seen: PoseEstimate, turns: float) -> np.ndarray:
    """As the same face might look in another roll: turned, placed a little off, and in other light."""
    warp = turn(2 * np.pi * turns) @ (np.eye(2) + rng.normal(0, 0.04, (2, 2))) * np.exp(rng.normal(0, 0.05))
    crop = _face(image, seen.face_centre + rng.normal(0, 0.05 * seen.radius, 2), seen.face_axes @ warp)
    if rng.random() < 0.6:
        crop = cv2.GaussianBlur(crop, (0, 0), rng.uniform(0.4, 2))
    warmth, contrast, mean = rng.normal(0, 0.1), np.exp(rng.normal(0, 0.15)), crop.mean()
    gains = np.exp(rng.normal(0, 0.22) + np.array([-warmth, 0, warmth]) + rng.normal(0, 0.025, 3))
    light = (gains * (1 + rng.normal(0, 0.08) * _ACROSS[:, None])).astype(np.float32)
    noise = rng.standard_normal(crop.shape, np.float32) * rng.uniform(0, 5) + rng.normal(0, 6)
    lit = (crop * np.float32(contrast) + np.float32(mean * (1 - contrast))) * light + noise
    return np.asarray(lit.clip(0, 255), np.uint8)
