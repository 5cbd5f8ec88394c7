"""Weigh what each thing could be, from its shape and from its likeness to the profile's samples."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from granny_cv.game.faces import HALF, WHOLE
from granny_cv.reading import EDGE, UNCLEAR
from granny_cv.vision.gallery import Known, likeness, trusted
from granny_cv.vision.geometry import size_fits, tilts
from granny_cv.vision.outputs import Pose
from granny_cv.vision.profile import CALIBRATION, IGNORE, Profile
from granny_cv.vision.segmenter import sigmoid
from granny_cv.vision.sighting import Sighting
from granny_cv.vision.thresholds import Thresholds

_EDGE_TILT = 27.0  # degrees either side of upright within which nobody can say which side is up
_MOST_EVIDENCE = 9.0  # log odds


@dataclass(frozen=True, eq=False)
class Scene:
    """All that the models said of one picture."""

    seen: list[Sighting]
    vectors: np.ndarray
    plain: np.ndarray
    under_hand: np.ndarray
    width: int
    height: int


@dataclass(frozen=True, eq=False)
class Evidence:
    """`odds` holds a weight for each label, with `edge` and `unclear`; `stray` is the weight of being no piece."""

    seen: Sighting
    odds: dict[str, float]
    stray: float
    likeness: dict[str, float]
    tilt: float

    @property
    def piece_odds(self) -> float:
        return sum(self.odds.values()) / self.stray


class Judge:
    """Turns a Scene into Evidence, for one profile."""

    def __init__(self, profile: Profile, limits: Thresholds) -> None:
        self.limits, self.inventory = limits, profile.inventory
        self.entries = trusted(profile.samples)
        self.calibrated = {sample.label for sample in profile.samples if sample.origin == CALIBRATION}
        labels = np.array([entry.sample.label for entry in self.entries], str)
        self._columns = {label: np.flatnonzero(labels == label) for label in dict.fromkeys(labels.tolist())}
        self._shapes = np.array([self._shape(entry) for entry in self.entries]).reshape(-1, len(Pose))

    def weigh(self, scene: Scene) -> list[Evidence]:
        leans = tilts(scene.seen, scene.width, scene.height)
        poses = np.array([_pose(*each) for each in zip(scene.seen, leans, scene.under_hand, strict=True)])
        alike = likeness(scene.vectors, self.entries)
        weighed = [self._weigh_one(*each) for each in zip(scene.seen, poses, alike, scene.plain, leans, strict=True)]
        if self.inventory is None:
            return weighed
        chances = np.array([one.piece_odds / (1 + one.piece_odds) for one in weighed])
        fits = size_fits(scene.seen, chances, max(scene.width, scene.height))
        return [
            Evidence(one.seen, one.odds, one.stray / (1.0 if self._is_stand_in(one) else fit), one.likeness, one.tilt)
            for one, fit in zip(weighed, fits.tolist(), strict=True)
        ]

    def _is_stand_in(self, one: Evidence) -> bool:
        """A bottle cap that was taught need not be the size of the pieces."""
        return one.seen.half_apple < 0.1 and one.piece_odds > 100

    def _shape(self, entry: Known) -> np.ndarray:
        """How well each Pose goes with this sample: the label's own, and whatever the sample itself looks like."""
        if self.inventory is None or entry.sample.label == IGNORE:
            return np.array([0.05, 1, 1, 1, 1, 1])
        shape = np.minimum(1, 2 * entry.sighting.pose) * (entry.sighting.pose > 0.2)
        shape[[Pose.NOTHING, Pose.EDGE, Pose.FLAT, Pose.DOME]] = 0
        if entry.sample.label == WHOLE:
            shape[Pose.DOME], shape[Pose.BALL] = 1, max(0.3, shape[Pose.BALL])
        else:
            shape[Pose.FLAT] = 1
        return np.asarray(shape)

    def _weigh_one(self, seen: Sighting, pose: np.ndarray, alike: np.ndarray, plain: float, tilt: float) -> Evidence:
        limits, shapes = self.limits, self._shapes @ pose
        # The less of a face there is to see, the less a poor match says against it.
        clear = min(1.0, max(0.0, (seen.legible - 0.4) / 0.5))
        odds, likenesses = {}, {}
        for label, columns in self._columns.items():
            dome = label == WHOLE and self.inventory is not None
            best = columns[alike[columns].argmax()]
            domed = dome and self._shapes[best, Pose.DISC] < 0.5
            slope, same = (limits.dome_slope, limits.same_dome) if domed else (limits.face_slope, limits.same_face)
            support = min(_MOST_EVIDENCE, slope * (alike[best] - same))
            prior = 1.0 if dome or label == IGNORE else self._share(label)
            odds[label] = float(prior * shapes[best] * np.exp(support * clear))
            likenesses[label] = float(alike[best])
        ignored = odds.pop(IGNORE, 0.0)
        if self.inventory is None:
            odds[UNCLEAR] = 0.3 * (1 - float(pose[Pose.NOTHING]))
            return Evidence(seen, odds, float(pose[Pose.NOTHING]) + ignored + 1e-9, likenesses, tilt)
        if WHOLE not in self.calibrated:
            odds[WHOLE] = odds.get(WHOLE, 0) + float(pose[Pose.DOME])
        unknown = limits.unknown_face
        if HALF in self.inventory and HALF not in self.calibrated:
            looks_plain = float(sigmoid(np.array(plain - limits.plain)))
            odds[HALF] = odds.get(HALF, 0) + float(pose[Pose.FLAT]) * looks_plain
            unknown = 1 - looks_plain
            if looks_plain > 0.5:
                likenesses[HALF] = 1.0
        odds[EDGE] = float(pose[Pose.EDGE])
        odds[UNCLEAR] = float(pose[Pose.FLAT] * unknown**clear + pose[Pose.DOME] * 0.002)
        stray = float(pose[Pose.NOTHING] + pose[Pose.DISC] + pose[Pose.BALL]) + ignored + 1e-9
        return Evidence(seen, odds, stray, likenesses, tilt)

    def _share(self, label: str) -> float:
        if self.inventory is None:
            return 1 / len(self._columns)
        return self.inventory.get(label, 1) / sum(self.inventory.values())


def _pose(seen: Sighting, tilt: float, under_hand: float) -> np.ndarray:
    """The close look's verdict, with the segmenter's and the other pieces' as second opinions."""
    pose = seen.pose + 1e-5
    upright = (_EDGE_TILT - abs(tilt - 90)) / 4
    own = np.log(pose[Pose.EDGE] / (pose[Pose.FLAT] + pose[Pose.DOME]))
    edge = sigmoid(0.55 * own + 0.55 * np.clip(upright, -10, 10))
    half_apple = pose[Pose.FLAT : Pose.EDGE + 1].sum()
    pose[[Pose.FLAT, Pose.DOME]] *= half_apple * (1 - edge) / (pose[Pose.FLAT] + pose[Pose.DOME])
    pose[Pose.EDGE] = half_apple * edge
    coarse = np.clip(seen.spot.half_apple, 0.01, 0.99)
    pose[Pose.FLAT : Pose.EDGE + 1] *= (coarse / (1 - coarse) / 2) ** 0.4
    pose[Pose.NOTHING] *= (0.4 / seen.spot.score) ** 3 * (1 + 100 * under_hand**2)
    return np.asarray(pose / pose.sum())
