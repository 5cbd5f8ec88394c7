"""Find the small round things in a picture."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from granny_cv.vision.crops import DETECTOR_STRIDE
from granny_cv.vision.models import Models
from granny_cv.vision.outputs import Map

# Pixels. The picture is scaled so that pieces have the first radius or, if that is cheap, up to the second.
BEST_RADIUS, CLOSE_RADIUS = 8.5, 12.5
_CHEAP_SIDE, _DEAREST_SIDE = 448, 900
_GOOD_RADII = (6.3, 17.0)
USUAL_SIDE = 576
SIDES = (192, 1408)  # bounds on the scaled picture's longer side
_AROUND = 11  # radii
FAINTEST, CONFIDENT = 0.12, 0.4


@dataclass(frozen=True)
class Detection:
    """Something small and round, in pixels of the full-size picture."""

    x: float
    y: float
    radius: float
    score: float = 1.0
    half_apple: float = 1.0


def sigmoid(logits: np.ndarray) -> np.ndarray:
    return np.asarray(0.5 + 0.5 * np.tanh(logits / 2))


def shrunk(image: np.ndarray, width: int, height: int) -> np.ndarray:
    """Like INTER_AREA, at a cost that does not grow with the photo."""
    if image.shape[1] > 2 * width:
        image = cv2.resize(image, (2 * width, 2 * height), interpolation=cv2.INTER_LINEAR)
    return cv2.resize(image, (width, height), interpolation=cv2.INTER_LINEAR)


def detect(models: Models, image: np.ndarray, side: float, peaks_only: bool = True) -> list[Detection]:
    """The surest first, with the picture's longer side scaled to `side` pixels."""
    height, width = image.shape[:2]
    scale = float(np.clip(side, *SIDES)) / max(height, width)
    size = np.maximum(np.round(np.array([width, height]) * scale), 1).astype(int)
    small = shrunk(image, *size.tolist())
    right, bottom = (-size % 16).tolist()
    maps = models.detector(cv2.copyMakeBorder(small, 0, bottom, 0, right, cv2.BORDER_REPLICATE))
    centres = maps[Map.CENTRE]
    peaks = centres == cv2.dilate(centres, np.ones((3, 3))) if peaks_only else True
    rows, columns = np.nonzero(peaks & (centres > np.log(FAINTEST / (1 - FAINTEST))))
    order = np.argsort(-centres[rows, columns])
    rows, columns = rows[order], columns[order]
    at = maps[:, rows, columns].astype(float)
    figures = (
        (columns + at[Map.RIGHT] + 0.5) * DETECTOR_STRIDE * width / size[0] - 0.5,
        (rows + at[Map.DOWN] + 0.5) * DETECTOR_STRIDE * height / size[1] - 0.5,
        np.exp(np.clip(at[Map.LOG_RADIUS], -1, 4)) * DETECTOR_STRIDE / scale,
        sigmoid(at[Map.CENTRE]),
        sigmoid(at[Map.HALF_APPLE]),
    )
    return [Detection(*row) for row in np.column_stack(figures).tolist()]


def side_for(radius_share: float | None) -> float:
    """The side to look at, when pieces are expected to have this radius over the picture's longer side."""
    if not radius_share:
        return USUAL_SIDE
    return min(max(BEST_RADIUS / radius_share, _CHEAP_SIDE), CLOSE_RADIUS / radius_share, _DEAREST_SIDE)


def detect_at_best_scale(
    models: Models,
    image: np.ndarray,
    side: float = USUAL_SIDE,
    measured: Callable[[list[Detection]], list[Detection]] = list,
) -> list[Detection]:
    """It looks again at another scale, if things turn out much larger or smaller than `side` suits.

    It takes things that are too small to be larger than they are, so they can be `measured` another way.
    """
    found = detect(models, image, side)
    likeliest = sorted(found, key=lambda one: -one.score * (0.3 + one.half_apple))[:5]
    sure = measured([one for one in likeliest if one.score > CONFIDENT])
    radii = [one.radius * side / max(image.shape[:2]) for one in sure]
    if not radii or _GOOD_RADII[0] < (radius := float(np.percentile(radii, 25))) < _GOOD_RADII[1]:
        return found
    return detect(models, image, max(side_for(radius / side), side * BEST_RADIUS / radius))


def detect_around(models: Models, image: np.ndarray, things: Sequence[Detection]) -> list[Detection]:
    """A closer look at the part of the picture where most of these lie.

    It gives every cell's guess, since a thing that lies behind another often has no peak of its own.
    """
    x, y, radius = np.median(circles(things), axis=0)
    left, top = (max(0, round(middle - _AROUND * radius)) for middle in (x, y))
    part = image[top : round(y + _AROUND * radius), left : round(x + _AROUND * radius)]
    side = max(part.shape[:2]) * CLOSE_RADIUS / radius
    found = detect(models, part, side, peaks_only=False) if part.size else []
    return [replace(one, x=one.x + left, y=one.y + top) for one in found]


def circles(detections: Sequence[Detection]) -> np.ndarray:
    """(n, 3): x, y and radius."""
    return np.array([(one.x, one.y, one.radius) for one in detections]).reshape(-1, 3)


def radii_apart(these: np.ndarray, those: np.ndarray) -> np.ndarray:
    """Between each of some circles and each of some others, in radii of the first."""
    return np.asarray(np.hypot(these[:, :1] - those[:, 0], these[:, 1:2] - those[:, 1]) / these[:, 2:])
