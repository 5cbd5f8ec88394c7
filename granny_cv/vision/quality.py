"""Say why something is hard to see, in terms that a player can act on."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from granny_cv.reading import UNCLEAR, Doubt
from granny_cv.vision.classifier import Prediction
from granny_cv.vision.detector import CONFIDENT, detect_at_best_scale
from granny_cv.vision.pose import PoseEstimate, distinct, estimate_poses

DARK_LEVEL = 60  # grey levels, for the brightest part of a face
SMALL_RADIUS = 16  # pixels
LOW_ELEVATION = 30  # degrees


def brightness(image: np.ndarray) -> float:
    """Of the brighter things in view, so that a dark cloth does not pass for a dark room."""
    step = max(1, max(image.shape[:2]) // 320)
    return float(np.percentile(image[::step, ::step].max(2), 99.8))


def _lighting_and_distance(image: np.ndarray, seen: PoseEstimate) -> list[Doubt]:
    middle = seen.face(image)[10:-10, 10:-10]
    faults = {
        Doubt.DARK: np.percentile(middle.max(2), 90) < DARK_LEVEL,
        Doubt.SMALL: seen.radius < SMALL_RADIUS,
        Doubt.LOW_CAMERA: seen.elevation < LOW_ELEVATION,
        Doubt.GLARE: (middle.min(2) > 245).mean() > 0.93,
    }
    return [doubt for doubt, found in faults.items() if found]


def advise(image: np.ndarray) -> list[Doubt]:
    """What is wrong with this view. Size, angle and glare are judged on the pieces, if any lie there."""
    if brightness(image) < DARK_LEVEL:
        return [Doubt.DARK]
    spots = [spot for spot in detect_at_best_scale(image).spots if spot.score > CONFIDENT]
    pieces = [seen for seen in distinct(estimate_poses(image, spots[:16])) if seen.half_apple > 0.5]
    faults = [doubt for seen in pieces for doubt in _lighting_and_distance(image, seen)]
    return [doubt for doubt in dict.fromkeys(faults) if faults.count(doubt) > 0.6 * len(pieces)]


def doubt_about(
    image: np.ndarray, one: Prediction, others: Sequence[PoseEstimate], least_similarity: float
) -> Doubt:
    """The likeliest reason that this piece could not be named."""
    seen = one.seen
    if min(seen.visible, seen.legible) < 0.75 and not 50 < one.tilt < 130:
        crowded = any(
            other is not seen and math.dist(other.centre, seen.centre) < 2 * seen.radius for other in others
        )
        return Doubt.CROWDED if crowded else Doubt.COVERED
    if 35 < one.tilt < 145:
        return Doubt.LEANING
    faults = _lighting_and_distance(image, seen)
    unlike = one.similarity.get(one.likeliest, 1.0) < least_similarity
    if one.chances[UNCLEAR] > 0.9 or (not faults and (unlike or one.likeliest == UNCLEAR)):
        return Doubt.NEW_PICTURE
    return faults[0] if faults else Doubt.LOOKALIKE
