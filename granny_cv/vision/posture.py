"""What a thing's shape says, before it is compared with any sample."""

from __future__ import annotations

import math

import numpy as np

from granny_cv.vision.outputs import Pose
from granny_cv.vision.sighting import Sighting


def chance(logit: float) -> float:
    return 0.5 + 0.5 * math.tanh(logit / 2)


def second_opinion(seen: Sighting, under_hand: float = 0.0) -> np.ndarray:
    """The chance of each Pose, with the segmenter's say in whether anything is there at all."""
    pose = seen.pose + 1e-5
    doubt = (1 / min(seen.spot.score, 0.95) - 1) ** 2
    pose[Pose.NOTHING] = (pose[Pose.NOTHING] + 0.04) * doubt * (1 + 100 * under_hand**2)
    return np.asarray(pose / pose.sum())


def laid_down(pose: np.ndarray) -> np.ndarray:
    """The same chances, with that of being on edge given to the side that is showing."""
    facing = pose[Pose.FLAT] / (pose[Pose.FLAT] + pose[Pose.DOME] + pose[Pose.BALL])
    lying = pose.copy()
    lying[[Pose.FLAT, Pose.DOME, Pose.EDGE]] += pose[Pose.EDGE] * np.array([facing, 1 - facing, -1])
    return lying


def edge_chances(pose: np.ndarray, tilt: float, dome: tuple[float, Sighting] | None) -> tuple[float, float]:
    """The chance of being on edge if its face is showing, and if its dome is.

    From the front the tilt is plain to see. From behind it is not, but the outline is no dome's:
    `dome` is the likeness to the nearest taught dome, and how that one looked.
    """
    own = _edge_logit(pose)
    front = 0.6 * own + min(4.0, (tilt - 65) / 6)
    behind = 0.9 * own - 1 + min(1.5, max(-3.0, (120 - tilt) / 15))
    if dome:
        alike, sample = dome
        misleading = min(2.0, max(0.0, _edge_logit(sample.pose) + 3))  # this set's domes look upright anyway
        behind += min(2.0, 25 * (0.75 - alike)) - misleading
    return chance(front), chance(behind)


def _edge_logit(pose: np.ndarray) -> float:
    return math.log((pose[Pose.EDGE] + 1e-6) / (1 - pose[Pose.EDGE] + 1e-6))
