"""What the pieces say of one another: which way is up, and how large a piece should look."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from granny_cv.vision.encoder import Candidate

_FOCAL_LENGTH = 0.9  # over the picture's longer side: about 58 degrees of view, between a webcam and a phone
_PERSPECTIVES = np.linspace(0, 1, 5)
_ANOTHER_SIZE, _FOR_THE_EXPECTED = 0.2, 0.01  # logarithms of a ratio of sizes


@dataclass(frozen=True, eq=False)
class TablePlane:
    """How each thing lies on the one table."""

    tilts: np.ndarray  # degrees from flat side up
    ups: np.ndarray  # (n, 3) out of the table, as `Candidate.up` has it
    sizes: np.ndarray  # the logarithm of its size over a piece's, allowing for distance


def weighted_median(values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Along the first axis: the value that is nearest to all the others."""
    apart = np.abs(values[:, None] - values[None])
    best = np.einsum("ij...,j->i...", apart, weights).argmin(0)
    return np.asarray(np.take_along_axis(values, best[None], 0)[0])


def fit_table_plane(seen: Sequence[Candidate], weights: np.ndarray, width: int, height: int) -> TablePlane:
    """One crop cannot tell a tilted camera from a tilted piece; many can. `weights` favour the pieces."""
    places = np.array([one.centre for one in seen]) - [width / 2, height / 2]
    rays = np.column_stack([places / (_FOCAL_LENGTH * max(width, height)), np.ones(len(seen))])
    away = rays / np.linalg.norm(rays, axis=1, keepdims=True)
    right = [1, 0, 0] - away * away[:, :1]
    right /= np.linalg.norm(right, axis=1, keepdims=True)
    frames = np.stack([right, np.cross(away, right), away], 1)
    up = weighted_median(np.einsum("ni,nij->nj", np.array([one.up for one in seen]), frames), weights)
    up /= np.linalg.norm(up) + 1e-9
    axes = np.einsum("ni,nij->nj", np.array([one.axis for one in seen]), frames)
    sizes = _sizes(np.log([one.radius for one in seen]), np.log(np.maximum(-rays @ up, 0.1)), weights)
    tilts = np.degrees(np.arccos(np.clip(axes @ up, -1, 1)))
    return TablePlane(tilts, frames @ up, sizes)


def _sizes(log_radii: np.ndarray, log_nearness: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Under whichever share of the expected perspective makes the pieces most nearly of one size.

    A zoomed or cropped picture has less of it, and from overhead the table's slope is mostly noise.
    """
    sizes = log_radii[:, None] - log_nearness[:, None] * _PERSPECTIVES
    sizes -= weighted_median(sizes, weights)
    spread = np.average(np.minimum(np.abs(sizes), _ANOTHER_SIZE), 0, weights)
    return np.asarray(sizes[:, np.argmin(spread + _FOR_THE_EXPECTED * (1 - _PERSPECTIVES))])
