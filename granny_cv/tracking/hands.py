"""Tell that a hand is at the pieces by what it changes in the picture, whatever it looks like."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from granny_cv.capture.motion import changes
from granny_cv.reading import Piece, Reading

_OWN_REACH = 1.6  # radii round a piece in which it may rock, and its shadow with it
_HIDDEN_REACH = 2.0
# For a moving hand and a resting one: how near it counts, in radii, and its least area, in pieces.
_MOVING, _RESTING = (3.0, 1.5), (6.0, 7.0)


@dataclass(frozen=True, eq=False)
class Cover:
    """Something large that has come to lie at the pieces. It was a hand if it goes away again."""

    thumbnail: np.ndarray
    cells: np.ndarray

    def has_lifted(self, now: np.ndarray) -> bool:
        return now.shape != self.thumbnail.shape or changes(self.thumbnail, now)[self.cells].mean() > 0.5


def moving_at(changed: np.ndarray, reading: Reading) -> bool:
    """`changed` is since a moment ago."""
    return _large_change(changed, reading, reading.pieces, *_MOVING)


def resting_at(changed: np.ndarray, reading: Reading, places: Sequence[Piece] = ()) -> bool:
    """`changed` is since the table was last clear. It looks at `places`, or else at the reading's pieces."""
    return _large_change(changed, reading, places or reading.pieces, *_RESTING)


def covering(changed: np.ndarray, reading: Reading) -> bool:
    """Whether something lay over most of these pieces' places, and over the table round them."""
    scale = changed.shape[1] / reading.width
    hidden = sum(
        changed[_discs(changed, [piece], _HIDDEN_REACH, scale)].mean() > 0.7 for piece in reading.pieces
    )
    return bool(2 * hidden > len(reading.pieces))


def _discs(changed: np.ndarray, pieces: Sequence[Piece], radii: float, scale: float) -> np.ndarray:
    mask = np.zeros(changed.shape, np.uint8)
    for piece in pieces:
        middle = round(piece.x * scale), round(piece.y * scale)
        cv2.circle(mask, middle, round(radii * piece.radius * scale), 1, -1)
    return mask > 0


def _large_change(
    changed: np.ndarray, reading: Reading, near: Sequence[Piece], reach: float, area: float
) -> bool:
    if not near or not changed.any():
        return False
    scale = changed.shape[1] / reading.width
    others = changed & ~_discs(changed, [*reading.pieces, *near], _OWN_REACH, scale)
    _, blobs, sizes, _ = cv2.connectedComponentsWithStats(others.astype(np.uint8))
    touching = np.unique(blobs[others & _discs(changed, near, reach, scale)])
    return bool(
        sizes[touching, cv2.CC_STAT_AREA].max(initial=0) > area * math.pi * (near[0].radius * scale) ** 2
    )
