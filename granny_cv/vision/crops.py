"""Cut the small pictures that the networks take. Training cuts them with these same functions."""

from __future__ import annotations

import math

import cv2
import numpy as np

# Sizes are in pixels; a reach is half the crop's width, in piece radii.
CROP_SIZE, CROP_REACH, MASK_SIZE = 96, 1.6, 48
FACE_SIZE, FACE_REACH = 64, 1.15
FACE_INPUT_SIZE = 96  # a face is enlarged, since a network's first layers pass over fine strokes
FACE_ACROSS = (np.arange(FACE_SIZE, dtype=np.float32) * 2 + 1 - FACE_SIZE) * (FACE_REACH / FACE_SIZE)
DETECTOR_STRIDE = 4


def cut(image: np.ndarray, centre: np.ndarray, axes: np.ndarray, size: int, reach: float) -> np.ndarray:
    """A square crop whose unit circle is the ellipse that `axes` (2, 2) draws about `centre` (x, y)."""
    (a, b), (c, d) = axes.tolist()
    shrink = max(math.hypot(a, c), math.hypot(b, d)) * 2 * reach / size
    oversample = min(max(1, math.ceil(shrink / 1.5)), 4)
    side = size * oversample
    step, middle = 2 * reach / side, (side - 1) / 2
    to_image = np.array(
        [
            [a * step, b * step, centre[0] - (a + b) * step * middle],
            [c * step, d * step, centre[1] - (c + d) * step * middle],
        ]
    )
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    crop = cv2.warpAffine(image, to_image, (side, side), flags=flags, borderMode=cv2.BORDER_REPLICATE)
    return crop if oversample == 1 else cv2.resize(crop, (size, size), interpolation=cv2.INTER_AREA)


def turn(angle: float) -> np.ndarray:
    cos, sin = math.cos(angle), math.sin(angle)
    return np.array([[cos, -sin], [sin, cos]])
