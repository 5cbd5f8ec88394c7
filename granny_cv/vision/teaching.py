"""Learn from a player's correction."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from granny_cv.reading import EDGE, UNCLEAR, Piece
from granny_cv.vision.detector import Detection
from granny_cv.vision.gallery import sample_of
from granny_cv.vision.models import Models, load_models
from granny_cv.vision.pose import PoseEstimate, estimate_poses
from granny_cv.vision.profile import CORRECTION, Profile


def poses_of_marks(models: Models, image: np.ndarray, marks: Sequence[Piece]) -> list[PoseEstimate]:
    """People's circles and taps are rough, so each is moved onto its piece first."""
    rough = estimate_poses(
        models, image, [Detection(mark.x, mark.y, mark.radius) for mark in marks], careful=True
    )
    return estimate_poses(models, image, [seen.recentred() for seen in rough], careful=True)


def correct(profile: Profile, image: np.ndarray, piece: Piece, label: str) -> Profile:
    """The profile with this piece as a sample of `label`, which is "ignore" for a thing that is no piece.

    A piece on edge, or mostly hidden, shows no face to learn, and leaves the profile as it is.
    """
    if label in (EDGE, UNCLEAR):
        return profile
    [seen] = poses_of_marks(load_models(), image, [piece])
    if seen.half_apple > 0.5 and seen.legible < 0.6:
        return profile
    if piece.label not in (UNCLEAR, label):  # it was wrong, so what it learned alone is in doubt too
        profile = profile.without_learned()
    return profile.with_samples([sample_of(image, seen, label, CORRECTION)])
