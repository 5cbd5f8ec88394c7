"""What the networks say of the things in one picture. Each is run on a thing once, when first asked."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from typing import TypeVar

import numpy as np

from granny_cv.reading import Area
from granny_cv.vision.colour import colours
from granny_cv.vision.detector import CONFIDENT, Detection, circles, detect, detect_at_best_scale
from granny_cv.vision.head import face_features
from granny_cv.vision.models import Models
from granny_cv.vision.outputs import Pose
from granny_cv.vision.overlay import Face
from granny_cv.vision.pose import PoseEstimate, distinct, estimate_poses

_MOST_DRIFT = 0.35  # radii; a detection that is moved farther may slide onto the piece in front
_SEARCH_ZOOM = 1.6
_CLOSER, _ANY_THING = 1.2, 0.3  # weights in `credibility`
_PILE_REACH = 2.5  # radii
_CAREFUL_TURNS = 3
_MAYBE_FLAT = 0.1  # a chance

Key = TypeVar("Key", bound=Hashable)
Value = TypeVar("Value")


@dataclass(frozen=True, eq=False)
class Thing:
    """All that the networks said of one thing."""

    detection: Detection
    estimate: PoseEstimate
    face: Face
    embeddings: np.ndarray  # (tries at straightening its face, d)
    plain: float  # the logit of being a plain half
    colour: np.ndarray
    features: np.ndarray | None  # for the fitted head
    tokens_near: float = 0.0  # about how many flat things lie against it

    @property
    def careful(self) -> bool:
        return len(self.embeddings) > 1


class Inspection:
    """One picture. `detections` are those in the play area, the surest first."""

    def __init__(self, models: Models, image: np.ndarray, side: float, area: Area | None = None) -> None:
        self.models, self.image, self._area = models, image, area or Area()
        self.height, self.width = image.shape[:2]
        found, self._side = detect_at_best_scale(models, image, side)
        self.detections = self._in_area(found)
        self._poses: dict[Detection, PoseEstimate] = {}
        self._glances: dict[PoseEstimate, Thing] = {}
        self._scrutinies: dict[Thing, Thing] = {}
        self._mirrored: dict[Thing, np.ndarray] = {}

    @cached_property
    def overlooked(self) -> list[Detection]:
        """Further detections, which show only at a larger scale."""
        closer = self._in_area(detect(self.models, self.image, self._side * _SEARCH_ZOOM))
        return list(compress(closer, _radii_apart(closer, self.detections).min(1, initial=1) > 0.3))

    def credibility(self, seen: PoseEstimate) -> float:
        """Which of two sightings to keep. In a heap, the usual scale may put one between two pieces."""
        shape = seen.half_apple + _ANY_THING * (1 - seen.pose[Pose.NOTHING])
        return float(seen.detection.score * shape * (_CLOSER if seen.detection in self.overlooked else 1))

    def poses(self, detections: Sequence[Detection]) -> list[PoseEstimate]:
        return _once(self._poses, detections, lambda new: estimate_poses(self.models, self.image, new))

    def glance(self, estimates: Sequence[PoseEstimate], any_shape: bool) -> list[Thing]:
        """Unless pieces may be of `any_shape`, only what may be a flat face is shown to the backbone."""

        def glanced(new: list[PoseEstimate]) -> list[Thing]:
            return self._things([one.detection for one in new], new, False, any_shape)

        return _once(self._glances, estimates, glanced)

    def scrutinise(self, things: Sequence[Thing]) -> list[Thing]:
        """Centred better, seen several ways, and with several tries at straightening each face."""

        def scrutinised(new: list[Thing]) -> list[Thing]:
            centred = [one.estimate.recentred(_MOST_DRIFT) for one in new]
            estimates = estimate_poses(self.models, self.image, centred, careful=True)
            return self._things([one.detection for one in new], estimates, True, True)

        return _once(self._scrutinies, things, scrutinised)

    def mirrored(self, things: Sequence[Thing]) -> list[np.ndarray]:
        """The embedding of each face as a mirror would show it."""

        def flipped(new: list[Thing]) -> list[np.ndarray]:
            return list(self.models.embedding([one.face.pixels[:, ::-1] for one in new])[0])

        return _once(self._mirrored, things, flipped)

    def _in_area(self, detections: Iterable[Detection]) -> list[Detection]:
        area = self._area
        return [
            one
            for one in detections
            if area.left <= one.x / self.width <= area.right
            and area.top <= one.y / self.height <= area.bottom
        ]

    def _things(
        self, detections: list[Detection], estimates: list[PoseEstimate], careful: bool, any_shape: bool
    ) -> list[Thing]:
        tries = [
            [one.face(self.image), *(one.near_misses(self.image) if careful else [])] for one in estimates
        ]
        embeddings, plain = self.models.embedding([face for faces in tries for face in faces])
        ends = np.cumsum([len(faces) for faces in tries])[:-1]
        shown = [one for one in estimates if any_shape or one.pose[Pose.FLAT] > _MAYBE_FLAT]
        turns = _CAREFUL_TURNS if careful else 1
        features = dict(zip(shown, face_features(self.models, self.image, shown, turns), strict=True))
        figures = (
            [Face(faces[0], one.face_axes) for faces, one in zip(tries, estimates, strict=True)],
            np.split(embeddings, ends),
            [float(each.mean()) for each in np.split(plain, ends)],
            colours([faces[0] for faces in tries]),
            [features.get(one) for one in estimates],
            self._tokens_near(detections).tolist(),
        )
        return [Thing(*each) for each in zip(detections, estimates, *figures, strict=True)]

    def _tokens_near(self, detections: list[Detection]) -> np.ndarray:
        others = [one for one in self.detections if one.score > CONFIDENT]
        apart = _radii_apart(detections, others)
        nearness = np.exp(-((apart / _PILE_REACH) ** 2)) * (apart > 0.3)
        return np.asarray((nearness * [1 - one.half_apple for one in others]).sum(1))


def distinct_things(things: Sequence[Thing]) -> list[Thing]:
    kept = set(distinct(one.estimate for one in things))
    return [one for one in things if one.estimate in kept]


def _radii_apart(these: Sequence[Detection], those: Sequence[Detection]) -> np.ndarray:
    ours, theirs = circles(these), circles(those)
    return np.asarray(np.linalg.norm(ours[:, None, :2] - theirs[:, :2], axis=2) / theirs[:, 2])


def _once(
    known: dict[Key, Value], keys: Sequence[Key], work_out: Callable[[list[Key]], list[Value]]
) -> list[Value]:
    if new := [key for key in keys if key not in known]:
        known.update(zip(new, work_out(new), strict=True))
    return [known[key] for key in keys]
