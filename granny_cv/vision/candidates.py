"""Run the face model on the segmenter's spots, at a glance or with care."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from granny_cv.vision.colour import colours
from granny_cv.vision.detector import Segmentation
from granny_cv.vision.models import run_faces
from granny_cv.vision.overlay import Face
from granny_cv.vision.pose import PoseEstimate, distinct, estimate_poses

_MOST_DRIFT = 0.35  # radii; a spot that is moved farther may slide onto the piece in front


@dataclass(frozen=True, eq=False)
class Candidate:
    """All that the networks said of one thing."""

    seen: PoseEstimate
    face: Face
    vectors: np.ndarray  # (tries at straightening its face, d)
    plain: float  # the logit of being a plain half
    colour: np.ndarray
    under_hand: float

    @property
    def careful(self) -> bool:
        return len(self.vectors) > 1


@dataclass(frozen=True, eq=False)
class Scene:
    looks: Sequence[Candidate]
    width: int
    height: int


def glance(image: np.ndarray, found: Segmentation, seen: Sequence[PoseEstimate]) -> list[Candidate]:
    return _looks(found, seen, [[one.face(image)] for one in seen])


def scrutinise(image: np.ndarray, found: Segmentation, rough: Sequence[PoseEstimate]) -> list[Candidate]:
    """Centred better, seen several ways, and with several tries at straightening each face."""
    seen = estimate_poses(image, [one.recentred(_MOST_DRIFT) for one in rough], careful=True)
    return _looks(found, seen, [[one.face(image), *one.near_misses(image)] for one in seen])


def distinct_looks(looks: Sequence[Candidate]) -> list[Candidate]:
    kept = distinct(look.seen for look in looks)
    return [look for look in looks if look.seen in kept]


def _looks(
    found: Segmentation, seen: Sequence[PoseEstimate], tries: list[list[np.ndarray]]
) -> list[Candidate]:
    if not seen:
        return []
    vectors, plain = run_faces([face for faces in tries for face in faces])
    ends = np.cumsum([len(faces) for faces in tries])[:-1]
    return [
        Candidate(
            one,
            Face(faces[0], one.face_axes),
            its_vectors,
            float(plainness.mean()),
            colour,
            found.hand_share(one.spot.x, one.spot.y, 0.3 * one.radius),
        )
        for one, faces, its_vectors, plainness, colour in zip(
            seen,
            tries,
            np.split(vectors, ends),
            np.split(plain, ends),
            colours([faces[0] for faces in tries]),
            strict=True,
        )
    ]
