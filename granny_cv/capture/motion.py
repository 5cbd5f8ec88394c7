"""Tell cheaply whether a picture has changed, so that no model runs on a still table."""

from __future__ import annotations

from collections.abc import Sequence

import cv2
import numpy as np

from granny_cv.reading import Piece

_SIDE = 160  # of the thumbnail
_LEAST_CHANGE = 7.0  # grey levels
_LEAST_CELLS = 2
_MOST_GAIN = 2.5  # beyond it the light has gone off or come on, and a black picture would match any


def thumbnail(image: np.ndarray) -> np.ndarray:
    height, width = image.shape[:2]
    size = [max(4, round(side * _SIDE / max(height, width))) for side in (width, height)]
    coarse = cv2.resize(image, (2 * size[0], 2 * size[1]), interpolation=cv2.INTER_LINEAR)
    return cv2.blur(cv2.resize(coarse, size, interpolation=cv2.INTER_LINEAR).astype(np.float32), (2, 2))


def changes(before: np.ndarray, after: np.ndarray) -> np.ndarray:
    """The cells of two thumbnails that differ by more than exposure, flicker and noise explain."""
    # A gain for each row, since mains flicker rolls down the picture in bands.
    ratios = (before[:, ::8] + 4) / (after[:, ::8] + 4)
    gain = np.sort(ratios, axis=1)[:, ratios.shape[1] // 2].clip(1 / _MOST_GAIN, _MOST_GAIN)
    matched = cv2.multiply(
        after + 4, cv2.resize(gain[:, None], after.shape[1::-1], interpolation=cv2.INTER_NEAREST)
    )
    blue, green, red = cv2.split(cv2.absdiff(before + 4, matched))
    difference = cv2.max(cv2.max(blue, green), red)
    noise = float(np.median(difference[::4, ::4]))
    return np.asarray(difference > min(_LEAST_CHANGE + 3.5 * noise, 30))


def stirred(
    changed: np.ndarray, near: Sequence[Piece] = (), longer_side: int = 1, reach: float = 1.2
) -> bool:
    """Whether anything changed: anywhere, or within `reach` radii of the pieces that are given."""
    if not near:
        return int(changed.sum()) >= _LEAST_CELLS
    scale, close = _SIDE / longer_side, np.zeros(changed.shape, np.uint8)
    for piece in near:
        cv2.circle(
            close,
            (round(piece.x * scale), round(piece.y * scale)),
            round(reach * piece.radius * scale),
            1,
            -1,
        )
    return int(close[changed].sum()) >= _LEAST_CELLS
