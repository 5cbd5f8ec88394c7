"""Say why something is hard to see, in terms that a player can act on."""

from __future__ import annotations

import math
from collections.abc import Sequence

import cv2
import numpy as np

from granny_cv.reading import Doubt, Piece
from granny_cv.vision.colour import burnt_shares
from granny_cv.vision.crops import CROP_REACH, cut
from granny_cv.vision.detector import CONFIDENT, detect_at_best_scale, shrunk
from granny_cv.vision.encoder import Candidate, encode, suppress_duplicates
from granny_cv.vision.models import load_models

DARK_LEVEL = 60  # grey levels, for the brightest part of a face
SMALL_RADIUS = 16  # pixels
LOW_ELEVATION = 30  # degrees
MOST_BLUR = 0.11  # radii
_SIZE = 56  # pixels across a crop
_BLURS = (0.7, 2.5)  # pixels of a crop
# Of the whole picture, shrunk to _WHOLE_SIDE pixels. A sharp one's edges spread by less than a pixel.
_WHOLE_SIDE, _MOST_WHOLE_BLUR = 320, 1.5
_LEAST_SLOPE = 1.0  # grey levels a pixel; a plain table, lit a little unevenly, has less


def brightness(image: np.ndarray) -> float:
    """Of the brighter things in view, so that a dark cloth does not pass for a dark room."""
    step = max(1, max(image.shape[:2]) // 320)
    return float(np.percentile(image[::step, ::step].max(2), 99.8))


def contrast(image: np.ndarray, piece: Piece) -> float:
    """In grey levels, over the piece and the table round it."""
    crop = cut(image, np.array([piece.x, piece.y]), np.eye(2) * piece.radius, _SIZE, CROP_REACH)
    return float(crop.std((0, 1)).mean())


def blur(image: np.ndarray, centre: np.ndarray, radius: float) -> float:
    """The spread of a thing's sharpest edges, in radii. More blur dulls a sharp edge most."""
    crop = cut(image, centre, np.eye(2) * radius, _SIZE, CROP_REACH)
    return _sharpest_edge(crop)[0] * 2 * CROP_REACH / _SIZE


def all_blurred(image: np.ndarray) -> bool:
    """Whether it has edges, and none is sharp. It needs no piece, since so much blur hides them all."""
    width, height = (round(side * _WHOLE_SIDE / max(image.shape[:2])) for side in image.shape[1::-1])
    if min(width, height) < _SIZE:
        return False
    spread, slope = _sharpest_edge(shrunk(image, width, height))
    return spread > _MOST_WHOLE_BLUR and slope > _LEAST_SLOPE


def _sharpest_edge(image: np.ndarray) -> tuple[float, float]:
    """Its spread in pixels, and its slope in grey levels a pixel once noise is smoothed away."""
    slopes = []
    for sigma in _BLURS:
        soft = cv2.GaussianBlur(image.astype(np.float32), (0, 0), sigma)
        slope = cv2.Sobel(soft, -1, 1, 0) ** 2 + cv2.Sobel(soft, -1, 0, 1) ** 2
        slopes.append(float(slope[4:-4, 4:-4].sum(2).max()) + 1)
    dulled = max(slopes[0] / slopes[1], 1.01)
    variance = (_BLURS[1] ** 2 - dulled * _BLURS[0] ** 2) / (dulled - 1)
    return math.sqrt(max(variance, 0)), math.sqrt(slopes[1] / 3) / 8  # three channels; Sobel's gain


def out_of_focus(image: np.ndarray, pieces: Sequence[Piece]) -> bool:
    return all(blur(image, np.array([piece.x, piece.y]), piece.radius) > MOST_BLUR for piece in pieces[::2])


def faults_of_view(image: np.ndarray, seen: Candidate) -> list[Doubt]:
    face = seen.face(image)
    faults = {
        Doubt.DARK: np.percentile(face[14:-14, 14:-14].max(2), 90) < DARK_LEVEL,
        Doubt.BLUR: blur(image, seen.centre, seen.radius) > MOST_BLUR,
        Doubt.SMALL: seen.radius < SMALL_RADIUS,
        Doubt.LOW_CAMERA: seen.elevation < LOW_ELEVATION,
        Doubt.GLARE: burnt_shares([face])[0] > 0.93,
    }
    return [doubt for doubt, found in faults.items() if found]


def advise(image: np.ndarray) -> list[Doubt] | None:
    """What is wrong with this view. It is judged on the pieces, so with none there it gives None."""
    if brightness(image) < DARK_LEVEL:
        return [Doubt.DARK]
    models = load_models()
    found = [one for one in detect_at_best_scale(models, image) if one.score * one.half_apple > CONFIDENT / 2]
    pieces = [
        seen for seen in suppress_duplicates(encode(models, image, found[:16])) if seen.half_apple > 0.5
    ]
    if not pieces:
        return [Doubt.BLUR] if all_blurred(image) else None
    faults = [doubt for seen in pieces for doubt in faults_of_view(image, seen)]
    return [doubt for doubt in dict.fromkeys(faults) if faults.count(doubt) > 0.6 * len(pieces)]
