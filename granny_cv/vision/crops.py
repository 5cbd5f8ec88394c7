"""Cut the small pictures that the networks take. Training cuts them with these same functions."""

from __future__ import annotations

import math
from collections.abc import Sequence

import cv2
import numpy as np

# Sizes are in pixels; a reach is half the crop's width, in piece radii.
POSE_SIZE, POSE_REACH = 56, 1.6
FACE_SIZE, FACE_REACH = 48, 1.08
BACKBONE_SIZE, BACKBONE_REACH = 64, 1.15
BACKBONE_ACROSS = np.linspace(-BACKBONE_REACH, BACKBONE_REACH, BACKBONE_SIZE, dtype=np.float32)
DETECTOR_STRIDE = 4

# A logarithm turns a change of exposure into a plain offset.
_LEVELS = ((np.log(np.arange(256) + 16) - 4.7) * 2).astype(np.float32)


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


def backbone_crop(image: np.ndarray, centre: np.ndarray, axes: np.ndarray) -> np.ndarray:
    return cut(image, centre, axes, BACKBONE_SIZE, BACKBONE_REACH)


def turn(angle: float) -> np.ndarray:
    cos, sin = math.cos(angle), math.sin(angle)
    return np.array([[cos, -sin], [sin, cos]])


def crop_batch(crops: Sequence[np.ndarray]) -> np.ndarray:
    """(n, 3, size, size) floats, 0 to 1."""
    return np.stack(crops).transpose(0, 3, 1, 2).astype(np.float32, order="C") * np.float32(1 / 255)


def detector_input(image: np.ndarray) -> np.ndarray:
    """(3, height, width) floats."""
    planes = np.empty((3, *image.shape[:2]), np.float32)
    for plane, channel in zip(planes, cv2.split(image), strict=True):
        cv2.LUT(channel, _LEVELS, dst=plane)
    return planes
