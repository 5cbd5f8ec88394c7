"""A linear discriminant that is fitted to one family's samples, on features from real photographs.

Altered copies of each sample show it which differences mean nothing.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

_SHRINKAGE = 0.05  # of each feature's variance


@dataclass(frozen=True, eq=False)
class Head:
    whitening: np.ndarray  # (d, d)

    def whitened(self, features: np.ndarray) -> np.ndarray:
        """Points between which the plain distance is the Mahalanobis one."""
        # Not `@`: BLAS would wake a thread for each core, for a sum this small.
        return np.asarray(np.einsum("nd,de->ne", features, self.whitening))


def fit_head(labels: Sequence[str], copies: Sequence[np.ndarray]) -> Head:
    """`copies` holds, for each sample, the features of its copies."""
    names, features = np.array(labels), np.array(copies, np.float32)
    scale = features.std((0, 1)) + 1e-3
    features /= scale
    means = {label: features[names == label].mean((0, 1)) for label in set(labels)}
    residuals = (features - np.array([means[label] for label in labels])[:, None]).reshape(-1, len(scale))
    covariance = residuals.T @ residuals / len(residuals) + _SHRINKAGE * np.eye(len(scale), dtype=np.float32)
    whitening = np.linalg.inv(np.linalg.cholesky(covariance)).T
    return Head(np.ascontiguousarray(whitening / scale[:, None], np.float32))


def squared_distances(these: np.ndarray, those: np.ndarray) -> np.ndarray:
    apart = these[:, None] - those
    return np.asarray(np.einsum("nkd,nkd->nk", apart, apart))


def log_squares(squares: np.ndarray) -> np.ndarray:
    """Squared distances on the scale that the classifier is given."""
    return np.asarray(np.log1p(squares / 100))
