"""A profile's samples as the present face model sees them, ready to be compared with."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from granny_cv.vision.colour import colours
from granny_cv.vision.crops import cut
from granny_cv.vision.detector import Detection
from granny_cv.vision.models import run_faces
from granny_cv.vision.overlay import Face
from granny_cv.vision.pose import PoseEstimate, estimate_poses
from granny_cv.vision.profile import CORRECTION, SAMPLE_RADIUS, SAMPLE_SIZE, Sample

TURNS = 24
_CONTRADICTION = 0.7  # the similarity at which two samples are taken to show one face


@dataclass(frozen=True, eq=False)
class Reference:
    sample: Sample
    sighting: PoseEstimate
    face: Face
    vectors: np.ndarray  # (TURNS, d)
    plain: float
    colour: np.ndarray


def sample_of(image: np.ndarray, seen: PoseEstimate, label: str, origin: str) -> Sample:
    crop = cut(image, seen.centre, np.eye(2) * seen.radius, SAMPLE_SIZE, SAMPLE_SIZE / 2 / SAMPLE_RADIUS)
    return Sample(label, crop, seen.radius / max(image.shape[:2]), origin)


@lru_cache(maxsize=512)  # a correction then costs one sample's work, not the whole profile's
def known(sample: Sample) -> Reference:
    middle = (SAMPLE_SIZE - 1) / 2
    [seen] = estimate_poses(sample.image, [Detection(middle, middle, SAMPLE_RADIUS)], careful=True)
    faces = [seen.face(sample.image, 2 * np.pi * step / TURNS) for step in range(TURNS)]
    vectors, plain = run_faces(faces)
    return Reference(
        sample, seen, Face(faces[0], seen.face_axes), vectors, float(plain.mean()), colours(faces[:1])[0]
    )


def similarity(vectors: np.ndarray, entries: Sequence[Reference]) -> np.ndarray:
    """(n, len(entries)): how like each of n face vectors is to each entry, at its best turn."""
    if not entries:
        return np.zeros((len(vectors), 0))
    turns = np.concatenate([entry.vectors for entry in entries])
    # Not `@`: BLAS would wake a thread for each core, for a sum this small.
    return np.asarray(np.einsum("nd,kd->nk", vectors, turns).reshape(len(vectors), -1, TURNS).max(2))


def mutual_similarity(entries: Sequence[Reference]) -> np.ndarray:
    return similarity(np.stack([entry.vectors[0] for entry in entries]), entries)


def trusted(samples: Sequence[Sample]) -> list[Reference]:
    """Every sample, less the corrections that the others outvote. Calibration has two votes to their one."""
    entries = [known(sample) for sample in samples]
    corrected = np.array([sample.origin == CORRECTION for sample in samples])
    if not corrected.any():
        return entries
    alike, labels = mutual_similarity(entries), np.array([sample.label for sample in samples])
    votes = np.where(corrected, 1, 2)
    kept = []
    for index, entry in enumerate(entries):
        agrees = labels == labels[index]
        nearest_friend = np.delete(alike[index] * agrees, index).max(initial=0)
        backing = votes[agrees & (alike[index] > _CONTRADICTION)].sum()
        against = votes[~agrees & (alike[index] > max(_CONTRADICTION, nearest_friend))].sum()
        if not corrected[index] or backing >= against:
            kept.append(entry)
    return kept
