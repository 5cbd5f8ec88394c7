"""Find the small round things in a picture, and the hands."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from granny_cv.vision.crops import DETECTOR_STRIDE, detector_input
from granny_cv.vision.models import run_detector
from granny_cv.vision.outputs import Map

BEST_RADIUS = 10.0  # pixels: the picture is scaled so that pieces are about this big
GOOD_RADII = (7.0, 20.0)
USUAL_SIDE = 640
SIDES = (192, 1408)  # bounds on the scaled picture's longer side
FAINTEST, CONFIDENT = 0.12, 0.4
MOST_SPOTS = 96
_SEARCH_ZOOM = 1.6


@dataclass(frozen=True)
class Detection:
    """Something small and round, in pixels of the full-size picture."""

    x: float
    y: float
    radius: float
    score: float = 1.0
    half_apple: float = 1.0


@dataclass(frozen=True)
class Segmentation:
    spots: list[Detection]  # the surest first
    hands: np.ndarray  # a coarse mask
    scale: float  # of the picture that the network saw

    def hand_share(self, x: float, y: float, reach: float) -> float:
        """How much of the square about this point is hand."""
        cell = self.scale / DETECTOR_STRIDE
        left, top = (max(0, int((along - reach) * cell)) for along in (x, y))
        window = self.hands[top : int((y + reach) * cell) + 1, left : int((x + reach) * cell) + 1]
        return float(window.mean()) if window.size else 0.0


def sigmoid(logits: np.ndarray) -> np.ndarray:
    return np.asarray(0.5 + 0.5 * np.tanh(logits / 2))


def shrunk(image: np.ndarray, width: int, height: int) -> np.ndarray:
    """Like INTER_AREA, at a cost that does not grow with the photo."""
    if image.shape[1] > 2 * width:
        image = cv2.resize(image, (2 * width, 2 * height), interpolation=cv2.INTER_LINEAR)
    return cv2.resize(image, (width, height), interpolation=cv2.INTER_LINEAR)


def detect(image: np.ndarray, side: float) -> Segmentation:
    """Look once, with the picture's longer side scaled to `side` pixels."""
    height, width = image.shape[:2]
    scale = float(np.clip(side, *SIDES)) / max(height, width)
    size = np.maximum(np.round(np.array([width, height]) * scale), 1).astype(int)
    small = shrunk(image, *size.tolist())
    right, bottom = (-size % 16).tolist()
    maps = run_detector(detector_input(cv2.copyMakeBorder(small, 0, bottom, 0, right, cv2.BORDER_REPLICATE)))
    centres = maps[Map.CENTRE]
    peaks = (centres == cv2.dilate(centres, np.ones((3, 3)))) & (centres > np.log(FAINTEST / (1 - FAINTEST)))
    rows, columns = np.nonzero(peaks)
    order = np.argsort(-centres[rows, columns])[:MOST_SPOTS]
    rows, columns = rows[order], columns[order]
    at = maps[:, rows, columns].astype(float)
    figures = (
        (columns + at[Map.RIGHT] + 0.5) * DETECTOR_STRIDE * width / size[0] - 0.5,
        (rows + at[Map.DOWN] + 0.5) * DETECTOR_STRIDE * height / size[1] - 0.5,
        np.exp(np.clip(at[Map.LOG_RADIUS], -1, 4)) * DETECTOR_STRIDE / scale,
        sigmoid(at[Map.CENTRE]),
        sigmoid(at[Map.HALF_APPLE]),
    )
    spots = [Detection(*row) for row in np.column_stack(figures).tolist()]
    return Segmentation(spots, maps[Map.HAND] > 0, scale)


def side_for(radius_share: float | None) -> float:
    """The side to look at, when pieces are expected to have this radius over the picture's longer side."""
    return float(np.clip(BEST_RADIUS / radius_share, 400, 800)) if radius_share else USUAL_SIDE


def detect_at_best_scale(image: np.ndarray, side: float = USUAL_SIDE) -> Segmentation:
    """Look again if the things turn out much larger or smaller than this side suits."""
    found = detect(image, side)
    likeliest = sorted(found.spots, key=lambda spot: -spot.score * (0.3 + spot.half_apple))[:8]
    radii = [spot.radius * found.scale for spot in likeliest if spot.score > CONFIDENT]
    if not radii or GOOD_RADII[0] < (radius := float(np.median(radii))) < GOOD_RADII[1]:
        return found
    return detect(image, side * BEST_RADIUS / radius)


def most_promising(spots: Sequence[Detection], most: int) -> list[Detection]:
    return sorted(spots, key=lambda spot: -spot.score * (0.1 + spot.half_apple))[:most]


def overlooked(image: np.ndarray, found: Segmentation) -> list[Detection]:
    """Further spots, which show only at a larger scale."""
    closer = detect(image, found.scale * max(image.shape[:2]) * _SEARCH_ZOOM)
    return [
        spot
        for spot in closer.spots
        if all(math.hypot(spot.x - old.x, spot.y - old.y) > 0.3 * old.radius for old in found.spots)
    ]
