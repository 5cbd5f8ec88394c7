"""Take a close look at each detection: what it is, how it lies, and where its face is."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress

import numpy as np

from granny_cv.vision import outputs
from granny_cv.vision.crops import FACE_REACH, FACE_SIZE, POSE_REACH, POSE_SIZE, cut, turn
from granny_cv.vision.detector import Detection, circles, sigmoid
from granny_cv.vision.models import Models
from granny_cv.vision.outputs import SOLID, Pose

_MIRROR = np.ones(outputs.POSE_LENGTH, np.float32)
_MIRROR[[place.start for place in (outputs.CENTRE, outputs.FACE_CENTRE, outputs.AXIS, outputs.UP)]] = -1
_MIRROR[outputs.FACE_ELLIPSE.stop - 1] = -1
_CAREFUL_VIEWS = [(False, 1.04), (True, 0.96)]  # whether mirrored, and at what scale
_NEAR_MISSES = [((0.09, 0), 0), ((-0.09, 0), 0), ((0, 0.09), 0.05), ((0, -0.09), -0.05)]
_GRAZED = 0.5  # a face's width over its length
_GRAZED_MISSES = [(0.04, 0), (-0.04, 0), (0.08, 0), (-0.08, 0), (0, 0.05), (0, -0.04)]  # radii
_SAME_THING, _SAME_SIDE_UP = 0.45, 0.75  # radii between two estimates of one thing; if they agree on its Pose
_IN_FILE = 1.3  # radii between two pieces, one behind the other, before a low camera foreshortens them


@dataclass(frozen=True, eq=False)
class PoseEstimate:
    """Places are in pixels. `axis` and `up` are unit vectors: right, down, and away along the ray to it."""

    detection: Detection
    pose: np.ndarray  # the chance of each Pose
    centre: np.ndarray
    radius: float
    face_centre: np.ndarray
    face_axes: np.ndarray
    axis: np.ndarray
    up: np.ndarray
    visible: float
    legible: float
    features: np.ndarray  # one for each view; a second view is mirrored

    @property
    def half_apple(self) -> float:
        return float(self.pose[SOLID].sum())

    @property
    def elevation(self) -> float:
        """Of the camera over the table here, in degrees."""
        return math.degrees(math.asin(min(1.0, max(0.0, -float(self.up[2])))))

    @cached_property
    def chances(self) -> np.ndarray:
        """Of each Pose, with the detector's say in whether anything is there at all."""
        pose = self.pose + 1e-5
        pose[Pose.NOTHING] = (pose[Pose.NOTHING] + 0.04) * (1 / min(self.detection.score, 0.95) - 1) ** 2
        return np.asarray(pose / pose.sum())

    def face(self, image: np.ndarray, angle: float = 0.0) -> np.ndarray:
        """The upper side as if seen square on, turned by `angle`."""
        return cut(image, self.face_centre, self.face_axes @ turn(angle), FACE_SIZE, FACE_REACH)

    def near_misses(self, image: np.ndarray) -> list[np.ndarray]:
        """The face again, a little off each way, in case its outline was."""
        lengths, ways = np.linalg.eigh(self.face_axes)
        if lengths[0] < _GRAZED * lengths[1]:
            # A sliver of a face is spoilt by a pixel's error across it.
            across = ways[:, 0] * self.radius
            tries = [
                (across * shift, np.outer(ways[:, 0], across) * wider) for shift, wider in _GRAZED_MISSES
            ]
        else:
            tries = [(self.face_axes @ shift, self.face_axes * larger) for shift, larger in _NEAR_MISSES]
        return [
            cut(image, self.face_centre + shift, self.face_axes + change, FACE_SIZE, FACE_REACH)
            for shift, change in tries
        ]

    def recentred(self, most: float = math.inf) -> Detection:
        """The detection as this look would put it, unless that is more than `most` radii away."""
        x, y = self.centre.tolist()
        if math.hypot(x - self.detection.x, y - self.detection.y) > most * self.radius:
            return self.detection
        return Detection(x, y, self.radius, self.detection.score, self.detection.half_apple)


def estimate_poses(
    models: Models, image: np.ndarray, detections: Sequence[Detection], careful: bool = False
) -> list[PoseEstimate]:
    """One estimate for each detection. A careful one is the mean of several views."""
    if not detections:
        return []
    views = [
        _viewed(models, image, detections, *view) for view in (_CAREFUL_VIEWS if careful else [(False, 1)])
    ]
    said, features = (np.stack(part, 1) for part in zip(*views, strict=True))
    return _estimates(detections, said.mean(1, dtype=float), features)


def builds(poses: np.ndarray) -> np.ndarray:
    """(n, 4): the chances of nothing, a half apple that lies any way, a disc and a ball."""
    return np.column_stack([poses[:, Pose.NOTHING], poses[:, SOLID].sum(1), poses[:, [Pose.DISC, Pose.BALL]]])


def poses_together(
    models: Models, seen: Sequence[PoseEstimate], ups: np.ndarray, trusted: np.ndarray
) -> np.ndarray:
    """(n, len(Pose)): each thing's chances if it is anything, on a table that faces `ups`.

    Each is compared with the half apples among the `trusted` things, which lie in the same light.
    """
    counts, poses = np.array([len(one.features) for one in seen]), np.array([one.pose for one in seen])
    turned = np.concatenate([[up, up * [-1, 1, 1]][:count] for up, count in zip(ups, counts, strict=True)])
    shifts = models.stance(np.concatenate([one.features for one in seen]), turned)
    shifts = np.add.reduceat(shifts, counts.cumsum() - counts) / counts[:, None]
    sides = (poses[:, [Pose.FLAT, Pose.DOME]].T * [one.visible for one in seen]) ** 2 * trusted
    shifts += models.company(
        np.array([one.features[0] for one in seen]), sides * (1 - np.eye(len(seen)))[:, None]
    )
    odds = (poses + 1e-9) * np.exp(shifts - shifts.max(1, keepdims=True))
    odds[:, Pose.NOTHING] = 0
    return np.asarray(odds / odds.sum(1, keepdims=True))


def _viewed(
    models: Models, image: np.ndarray, detections: Sequence[Detection], mirrored: bool, scale: float
) -> tuple[np.ndarray, np.ndarray]:
    """The pose vectors, as they would be of plain crops, and the features."""
    frame = np.diag([-scale if mirrored else scale, scale])
    said, features = models.pose(
        [cut(image, np.array([s.x, s.y]), frame * s.radius, POSE_SIZE, POSE_REACH) for s in detections]
    )
    for lengths in (outputs.CENTRE, outputs.FACE_CENTRE, outputs.FACE_ELLIPSE):
        said[:, lengths] *= scale
    said[:, outputs.FACE_ELLIPSE] += np.array([1, 1, 0]) * (scale - 1)
    said[:, outputs.LOG_RADIUS] += math.log(scale)
    return said * _MIRROR if mirrored else said, features


def distinct(estimates: Iterable[PoseEstimate]) -> list[PoseEstimate]:
    """Without the things that were seen twice. Earlier ones are preferred.

    Counting one piece twice can give a wrong total; merging two only asks the players.
    """
    estimates = list(estimates)
    centres = np.array([one.centre for one in estimates]).reshape(-1, 2)
    radii, poses, sines = np.reshape([(e.radius, e.pose.argmax(), -e.up[2]) for e in estimates], (-1, 3)).T
    reach = np.clip(_IN_FILE * np.maximum(sines[:, None], sines), _SAME_THING, _SAME_SIDE_UP)
    apart = np.linalg.norm(centres[:, None] - centres, axis=2) / np.maximum(radii[:, None], radii)
    kept = np.ones(len(estimates), bool)
    twins = apart < np.where(poses[:, None] == poses, reach, _SAME_THING)
    for later, earlier in np.argwhere(np.tril(twins, -1)):
        kept[later] &= not kept[earlier]
    return list(compress(estimates, kept))


def _estimates(detections: Sequence[Detection], said: np.ndarray, features: np.ndarray) -> list[PoseEstimate]:
    found = circles(detections)
    origins, radii = found[:, :2], found[:, 2:]
    odds = np.exp(said[:, outputs.POSE_LOGITS] - said[:, outputs.POSE_LOGITS].max(1, keepdims=True))
    xx, yy, xy = np.clip(said[:, outputs.FACE_ELLIPSE], -0.9, 0.9).T
    columns = (
        odds / odds.sum(1, keepdims=True),
        origins + said[:, outputs.CENTRE] * radii,
        (radii[:, 0] * np.exp(said[:, outputs.LOG_RADIUS].clip(-1, 1))).tolist(),
        origins + said[:, outputs.FACE_CENTRE] * radii,
        (np.column_stack([1 + xx, xy, xy, 1 + yy]) * radii).reshape(-1, 2, 2),
        *(
            said[:, way] / (np.linalg.norm(said[:, way], axis=1)[:, None] + 1e-9)
            for way in (outputs.AXIS, outputs.UP)
        ),
        *sigmoid(said[:, [outputs.VISIBLE, outputs.LEGIBLE]]).T.tolist(),
    )
    return [PoseEstimate(*fields) for fields in zip(detections, *columns, features, strict=True)]
