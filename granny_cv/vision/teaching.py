"""Learn from a player's correction."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from granny_cv.game.faces import HALF, WHOLE
from granny_cv.reading import EDGE, IGNORE, UNCLEAR, Piece
from granny_cv.vision.detector import Detection
from granny_cv.vision.gallery import reference, references, sample_of
from granny_cv.vision.models import Models, load_models
from granny_cv.vision.pose import PoseEstimate, estimate_poses
from granny_cv.vision.profile import CALIBRATION, CORRECTION, Profile, Sample


def poses_of_marks(models: Models, image: np.ndarray, marks: Sequence[Piece]) -> list[PoseEstimate]:
    """People's circles and taps are rough, so each is moved onto its piece first."""
    rough = estimate_poses(
        models, image, [Detection(mark.x, mark.y, mark.radius) for mark in marks], careful=True
    )
    return estimate_poses(models, image, [seen.recentred() for seen in rough], careful=True)


def sample_to_learn(image: np.ndarray, piece: Piece, label: str) -> Sample | None:
    """`label` is "ignore" for a thing that is no piece. One on edge, or mostly hidden, shows no face."""
    if label in (EDGE, UNCLEAR):
        return None
    [seen] = poses_of_marks(load_models(), image, [piece])
    return None if seen.half_apple > 0.5 and seen.legible < 0.6 else sample_of(image, seen, label, CORRECTION)


def with_correction(profile: Profile, sample: Sample, read_as: str) -> Profile:
    if read_as not in (UNCLEAR, sample.label):  # it was wrong, so what it learned alone is in doubt too
        profile = profile.without_learned()
    return profile.with_samples([sample])


def correct(profile: Profile, image: np.ndarray, piece: Piece, label: str) -> Profile:
    """The profile with this piece as a sample of `label`, or as it is if there is nothing to learn."""
    sample = sample_to_learn(image, piece, label)
    return with_correction(profile, sample, piece.label) if sample else profile


def contradicted(profile: Profile, sample: Sample) -> str | None:
    """The other picture's name that calibration gave to this very face: the two may have been swapped."""
    models = load_models()
    taught = references(models, (one for one in profile.samples if one.origin == CALIBRATION))
    pictures = set(taught.labels.tolist()) - {WHOLE, HALF, IGNORE}
    if not profile.inventory or sample.label not in pictures:
        return None
    [alike] = taught.similarity(reference(models, sample).embeddings[:1])
    nearest = taught[alike.argmax()].label
    return (
        nearest
        if nearest in pictures - {sample.label} and alike.max() > models.thresholds.same_face
        else None
    )
