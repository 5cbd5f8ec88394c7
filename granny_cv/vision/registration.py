"""Line up two pictures of one table, and tell which things lie in both.

A homography here takes pixels of the earlier full-size picture to those of the later one.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

import cv2
import numpy as np

from granny_cv.vision.detector import shrunk

_SIDE = 480
_LEAST_INLIERS = 14
_REACH, _SLIP = 1.15, 0.13  # radii: of a patch, and how far it may be off
# Residuals, as shares of two patches' summed variance. Between the two a thing has probably not moved, but a
# piece that lands on the edge of a shadow, or is turned over in its place, can change as little.
PLAINLY_UNCHANGED, UNCHANGED = 0.04, 0.14
_LEVELS = np.log(np.arange(256, dtype=np.float32) + 25)
_GRID = np.mgrid[-4:5, -4:5].reshape(2, -1).T / 4.2
_PATCH = (_REACH * _GRID[np.hypot(*_GRID.T) <= 1]).astype(np.float32)
_SLIPS = np.array([(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1)], np.float32) * _SLIP


class Snapshot:
    """A picture, kept small. It lives in memory only."""

    def __init__(self, image: np.ndarray) -> None:
        height, width = image.shape[:2]
        scale = _SIDE / max(height, width)
        small = shrunk(image, max(1, round(width * scale)), max(1, round(height * scale)))
        self.pixels = cv2.GaussianBlur(small, (3, 3), 0)
        across, down = small.shape[1] / width, small.shape[0] / height
        self.from_full = np.array([[across, 0, (across - 1) / 2], [0, down, (down - 1) / 2], [0, 0, 1]])

    @cached_property
    def grey(self) -> np.ndarray:
        return cv2.cvtColor(self.pixels, cv2.COLOR_BGR2GRAY)

    @cached_property
    def keypoints(self) -> tuple[np.ndarray, np.ndarray | None]:
        """ORB's: places in the full-size picture, and descriptors."""
        if min(self.grey.shape) < 64:
            return np.empty((0, 2)), None
        finder = cv2.ORB.create(400, nlevels=4, edgeThreshold=19, fastThreshold=7)
        found, descriptors = finder.detectAndCompute(self.grey, None)
        return mapped(np.linalg.inv(self.from_full), np.array([one.pt for one in found])), descriptors

    def patches(self, points: np.ndarray, homography: np.ndarray) -> np.ndarray:
        """The log colours at points (..., k, 2), less their mean. `homography` leads into this picture."""
        places = (
            mapped(self.from_full @ homography, points).reshape(-1, *points.shape[-2:]).astype(np.float32)
        )
        colours = cv2.remap(self.pixels, places, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        levels = np.ascontiguousarray(cv2.LUT(colours, _LEVELS).transpose(0, 2, 1))
        return np.asarray((levels - levels.mean(2, keepdims=True)).reshape(*points.shape[:-2], -1))


def mapped(homography: np.ndarray, points: np.ndarray | Sequence[Sequence[float]]) -> np.ndarray:
    """(n, 2), for points (..., 2)."""
    flat = np.asarray(points, float).reshape(1, -1, 2)
    return np.asarray(cv2.perspectiveTransform(flat, homography)[0]) if flat.size else flat[0]


def resizing(before: Snapshot, after: Snapshot) -> np.ndarray:
    """The homography if only the picture's size has changed."""
    return np.asarray(np.linalg.inv(after.from_full) @ before.from_full)


def register(before: Snapshot, after: Snapshot) -> np.ndarray | None:
    """The homography, however far the camera has moved, or None if the pictures share too little."""
    (starts, ours), (ends, theirs) = before.keypoints, after.keypoints
    if ours is None or theirs is None:
        return None
    pairs = cv2.BFMatcher(cv2.NORM_HAMMING, crossCheck=True).match(ours, theirs)
    if len(pairs) < _LEAST_INLIERS:
        return None
    starts, ends = starts[[pair.queryIdx for pair in pairs]], ends[[pair.trainIdx for pair in pairs]]
    homography, inliers = cv2.findHomography(
        starts, ends, cv2.RANSAC, 2 / after.from_full[0, 0], maxIters=400
    )
    if homography is None or inliers.sum() < max(_LEAST_INLIERS, 0.15 * len(pairs)):
        return None
    return np.asarray(homography) if 0.05 < np.linalg.det(homography[:2, :2]) < 20 else None


def unchanged(before: Snapshot, after: Snapshot, homography: np.ndarray, circles: np.ndarray) -> np.ndarray:
    """Which of the later picture's circles (n, 3) looked the same in the earlier one, exposure apart."""
    return np.asarray(residuals_at(before, after, homography, circles) < UNCHANGED)


def residuals_at(
    before: Snapshot, after: Snapshot, homography: np.ndarray, circles: np.ndarray
) -> np.ndarray:
    """How much each has changed: 0 if not at all, and about 1 if beyond recognition."""
    if not len(circles):
        return np.zeros(0)
    centres, radii = circles[:, None, :2], circles[:, None, 2:]
    points, back = centres + radii * _PATCH, np.linalg.inv(homography)
    now = after.patches(points, np.eye(3))
    residuals = _residuals(now, before.patches(points, back))
    if (near := (residuals >= PLAINLY_UNCHANGED) & (residuals < 0.6)).any():
        slipped = points[near, None] + (radii[near] * _SLIPS)[:, :, None]
        residuals[near] = _residuals(now[near, None], before.patches(slipped, back)).min(1)
    return residuals


def alignment(before: Snapshot, after: Snapshot, guess: np.ndarray, circles: np.ndarray) -> np.ndarray:
    """`guess`, unless registering the pictures afresh shows more of these circles to be unchanged."""
    matched = unchanged(before, after, guess, circles).sum()
    if 2 * matched > len(circles) or (found := register(before, after)) is None:
        return guess
    return found if unchanged(before, after, found, circles).sum() > matched else guess


def _residuals(ours: np.ndarray, theirs: np.ndarray) -> np.ndarray:
    return np.asarray(((ours - theirs) ** 2).sum(-1) / ((ours**2).sum(-1) + (theirs**2).sum(-1) + 1e-3))
