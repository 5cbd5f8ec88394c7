"""What the pieces say of one another: which way is up, and how large a piece should look."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from granny_cv.vision.outputs import Pose
from granny_cv.vision.sighting import Sighting

_FOCAL_LENGTH = 0.9  # over the picture's longer side: about 58 degrees of view, between a webcam and a phone


def _ray_frames(seen: Sequence[Sighting], width: int, height: int) -> np.ndarray:
    """(n, 3, 3): rows right, down and away along each ray, in the camera's own axes."""
    places = np.array([one.centre for one in seen]) - [width / 2, height / 2]
    away = np.column_stack([places, np.full(len(seen), _FOCAL_LENGTH * max(width, height))])
    away /= np.linalg.norm(away, axis=1, keepdims=True)
    right = [1, 0, 0] - away * away[:, :1]
    right /= np.linalg.norm(right, axis=1, keepdims=True)
    return np.stack([right, np.cross(away, right), away], 1)


def tilts(seen: Sequence[Sighting], width: int, height: int) -> np.ndarray:
    """Degrees from flat side up. One crop cannot tell a tilted camera from a tilted piece; many can."""
    frames = _ray_frames(seen, width, height)
    ups = np.einsum("ni,nij->nj", np.array([one.up for one in seen]), frames)
    axes = np.einsum("ni,nij->nj", np.array([one.axis for one in seen]), frames)
    solid = np.array([one.half_apple > 0.5 for one in seen])
    up = np.median(ups[solid] if solid.any() else ups, axis=0)
    return np.asarray(np.degrees(np.arccos(np.clip(axes @ up / (np.linalg.norm(up) + 1e-9), -1, 1))))


def size_fits(seen: Sequence[Sighting], weights: np.ndarray, longer_side: int) -> np.ndarray:
    """1 for a thing as large as the pieces, falling to 0. `weights` say which things are pieces."""
    pieces = [one for one, weight in zip(seen, weights, strict=True) if weight > 0.8]
    if len(pieces) < 3:
        return np.ones(len(seen))
    radius = float(np.median([one.radius for one in pieces]))
    middle = np.median([one.centre for one in pieces], axis=0)
    # The lower the camera, the faster things shrink with distance up the picture.
    slant = 0.3 + 1.3 / math.tan(math.radians(max(15.0, float(np.median([one.elevation for one in pieces])))))
    slack = np.array([0.15 + slant * math.dist(one.centre, middle) / longer_side for one in seen])
    excess = np.maximum(np.abs(np.log([one.radius / radius for one in seen])) - slack, 0)
    spread = np.array([0.06 + 0.15 * one.pose[Pose.EDGE] for one in seen])  # edge on, size is hard to judge
    return np.asarray(np.exp(-0.5 * (excess / spread) ** 2) + 1e-6)
