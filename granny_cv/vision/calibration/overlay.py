"""Lay a sample's face over another, pixel by pixel, and measure what is left unexplained.

The embedding network sees at once what two drawings share. This sees the little in which they differ, such as
the eyes of two foxes, and it needs no training, so it errs in other places.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from granny_cv.vision.crops import FACE_REACH, FACE_SIZE, turn

_SIZE, _REACH, _RIM = 28, 0.87, 0.72  # pixels, radii, and the radii compared
_TURNS, _STEPS = 36, 5
_CAMERA_BLUR, _LEAST_BLUR = 0.7, 0.45  # pixels of the photo, and of the overlay
_MOST_SLIP = 0.15  # radii at one step
_STIFFNESS = np.array([0, *[0.15] * 6, 0.003, 0.003])  # of each of `_ways`, against overshooting
_LEAST_NOISE = 1e-5  # about that of rounding to whole grey levels
_ACROSS = np.linspace(-_REACH, _REACH, _SIZE, dtype=np.float32)
_PIXEL = 2 * _REACH / (_SIZE - 1)
_INSIDE = np.flatnonzero(np.hypot(_ACROSS[None], _ACROSS[:, None]) < _RIM)
_X, _Y = (each.ravel()[_INSIDE, None] for each in np.meshgrid(_ACROSS, _ACROSS))
_LEVELS = np.log(np.arange(256, dtype=np.float32) + 60)
# Light that is even, or that slopes across the face, says nothing of the drawing.
_LIGHT = np.linalg.qr(np.hstack([np.ones_like(_X), _X, _Y]))[0]
_KERNEL = np.stack(np.meshgrid(*[np.arange(-5, 6)] * 2), -1)


@dataclass(frozen=True, eq=False)
class Overlay:
    """A straightened face, and the `face_axes` that it was cut with."""

    pixels: np.ndarray
    axes: np.ndarray

    @cached_property
    def blur(self) -> np.ndarray:
        """As a covariance, in radii. A face seen at a slant is smeared one way."""
        back = np.linalg.pinv(self.axes) * _CAMERA_BLUR
        return np.asarray(back @ back.T)

    @cached_property
    def levels(self) -> np.ndarray:
        return np.asarray(cv2.GaussianBlur(_LEVELS[self.pixels], (0, 0), 0.75))

    @cached_property
    def variance(self) -> float:
        return float(np.mean(_drawing(_warped(self.levels, _turned(0))) ** 2))

    @cached_property
    def turns(self) -> np.ndarray:
        """(_TURNS, n) unit vectors."""
        soft = cv2.GaussianBlur(self.levels, (0, 0), 1.25)
        rows = np.array([_drawing(_warped(soft, _turned(step))).ravel() for step in range(_TURNS)])
        return np.asarray(rows / (np.linalg.norm(rows, axis=1, keepdims=True) + 1e-6))


def _turned(step: int) -> np.ndarray:
    return np.column_stack([turn(2 * np.pi * step / _TURNS), np.zeros(2)])


def _warped(levels: np.ndarray, place: np.ndarray) -> np.ndarray:
    """`place` (2, 3) takes the overlay's points to the face's, in radii."""
    scale = FACE_SIZE / 2 / FACE_REACH
    origin = (place[:, 2] - place[:, :2].sum(1) * _REACH) * scale + (FACE_SIZE - 1) / 2
    matrix = np.column_stack([place[:, :2] * scale * _PIXEL, origin])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(levels, matrix, (_SIZE, _SIZE), flags=flags, borderMode=cv2.BORDER_REPLICATE)


def _drawing(image: np.ndarray) -> np.ndarray:
    return _unlit(image.reshape(_SIZE * _SIZE, -1)[_INSIDE])


def _unlit(values: np.ndarray) -> np.ndarray:
    return np.asarray(values - _LIGHT @ (_LIGHT.T @ values))


def _kernel(blur: np.ndarray) -> np.ndarray:
    spread = np.linalg.inv(blur / _PIXEL**2 + _LEAST_BLUR**2 * np.eye(2))
    weights = np.exp(-0.5 * ((_KERNEL @ spread) * _KERNEL).sum(2))
    return np.asarray(weights / weights.sum(), np.float32)


def _ways(image: np.ndarray) -> np.ndarray:
    """As columns: the drawing, how it changes with each figure of its place, and with blur each way."""
    pixels = image.reshape(-1, 3)
    middle, left, right, above, below = (pixels[_INSIDE + step] for step in (0, -1, 1, -_SIZE, _SIZE))
    slopes = (right - left) / (2 * _PIXEL), (below - above) / (2 * _PIXEL)
    moves = [slope * lever for slope in slopes for lever in (_X, _Y, 1)]
    ways = np.stack([middle, *moves, left + right - 2 * middle, above + below - 2 * middle], 2)
    return _unlit(ways.reshape(len(_INSIDE), -1)).reshape(-1, ways.shape[2])


def residual(face: Overlay, sample: Overlay) -> float:
    """The variance of `face` that `sample` does not explain, at its best turn, place and contrast."""
    ours = _warped(face.levels, _turned(0))
    place = _turned(int((sample.turns @ _drawing(ours).ravel()).argmax()))
    # Each takes on the other's blur, so that they match.
    seen = _drawing(cv2.filter2D(ours, -1, _kernel(place[:, :2].T @ sample.blur @ place[:, :2]))).ravel()
    smear = _kernel(face.blur)
    for _ in range(_STEPS):  # Gauss-Newton
        ways = _ways(cv2.filter2D(_warped(sample.levels, place), -1, smear))
        square = ways.T @ ways
        amounts = np.linalg.solve(square + np.diag(_STIFFNESS * square[0, 0] + 1e-6), ways.T @ seen)
        slip = np.clip(amounts[1:7] / max(amounts[0], 0.3), -_MOST_SLIP, _MOST_SLIP)
        place = place + place[:, :2] @ slip.reshape(2, 3)
    return float(np.mean((seen - ways @ amounts) ** 2)) + _LEAST_NOISE
