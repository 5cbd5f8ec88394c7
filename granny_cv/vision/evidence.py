"""Weigh what each thing could be, from its shape and from its likeness to the profile's samples."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import numpy as np

from granny_cv.game.faces import HALF, WHOLE
from granny_cv.reading import EDGE, UNCLEAR
from granny_cv.vision.gallery import Known, likeness, trusted
from granny_cv.vision.geometry import size_fits, tilts
from granny_cv.vision.outputs import Pose
from granny_cv.vision.profile import CALIBRATION, IGNORE, Profile
from granny_cv.vision.sighting import Sighting
from granny_cv.vision.thresholds import Thresholds


@dataclass(frozen=True, eq=False)
class Scene:
    """All that the models said of one picture."""

    seen: list[Sighting]
    vectors: np.ndarray  # (things, tries at straightening each, d)
    plain: np.ndarray
    under_hand: np.ndarray
    width: int
    height: int


@dataclass(frozen=True, eq=False)
class Evidence:
    """`odds` weighs each label, with `edge` and `unclear`; `stray` is the weight of being no piece."""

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
        self._count = profile.piece_count
        self.entries = trusted(profile.samples)
        self.calibrated = {sample.label for sample in profile.samples if sample.origin == CALIBRATION}
        labels = np.array([entry.sample.label for entry in self.entries], str)
        self._columns = {label: np.flatnonzero(labels == label) for label in dict.fromkeys(labels.tolist())}
        self._shapes = np.array([self._shape(entry) for entry in self.entries]).reshape(-1, len(Pose))
        self._own_shapes = self._shapes[labels != IGNORE]

    def worth_matching(self, seen: Sighting) -> bool:
        """False where no likeness could make a piece of it, which spares the face network most tokens."""
        pose = second_opinion(seen)
        if self.inventory is None:
            return bool(pose[Pose.NOTHING] < 0.99)
        return bool(
            max(
                pose[Pose.FLAT : Pose.EDGE + 1].sum() + pose[Pose.BALL],
                (self._own_shapes @ pose).max(initial=0),
            )
            > 0.01
        )

    def weigh(self, scene: Scene) -> list[Evidence]:
        leans = tilts(scene.seen, scene.width, scene.height)
        alike = likeness(scene.vectors.reshape(-1, scene.vectors.shape[2]), self.entries)
        alike = alike.reshape(*scene.vectors.shape[:2], len(self.entries)).max(1)
        poses = [second_opinion(seen, hand) for seen, hand in zip(scene.seen, scene.under_hand, strict=True)]
        each = zip(scene.seen, poses, alike, scene.plain.tolist(), leans.tolist(), strict=True)
        if self.inventory is None:
            return [self._weigh_taught(seen, pose, row, tilt) for seen, pose, row, _, tilt in each]
        # How well the pieces match in this light. Where they match well, a fair match is a poor one.
        typical = float(np.median(np.sort(alike.max(1, initial=0))[-self._count :]))
        weighed = [self._weigh_piece(*one, typical) for one in each]
        chances = np.array([one.piece_odds / (1 + one.piece_odds) for one in weighed])
        fits = size_fits(scene.seen, chances, max(scene.width, scene.height))
        return [
            one if self._is_stand_in(one) else replace(one, stray=one.stray / fit)
            for one, fit in zip(weighed, fits.tolist(), strict=True)
        ]

    def _is_stand_in(self, one: Evidence) -> bool:
        """A bottle cap that was taught need not be the size of the pieces."""
        return one.seen.half_apple < 0.1 and one.piece_odds > 100

    def _shape(self, entry: Known) -> np.ndarray:
        """How well each Pose goes with this sample: its label's own, and whatever it looks like itself."""
        if entry.sample.label == IGNORE:
            return np.ones(len(Pose))
        shape = np.minimum(1, 2 * entry.sighting.pose)
        shape[[Pose.NOTHING, Pose.EDGE, Pose.FLAT, Pose.DOME]] = 0
        if entry.sample.label == WHOLE:
            shape[[Pose.DOME, Pose.BALL]] = 1
        else:
            shape[Pose.FLAT] = 1
        return np.asarray(shape)

    def _nearest(self, alike: np.ndarray) -> dict[str, int]:
        return {label: int(columns[alike[columns].argmax()]) for label, columns in self._columns.items()}

    def _weigh_taught(self, seen: Sighting, pose: np.ndarray, alike: np.ndarray, tilt: float) -> Evidence:
        """With no inventory, shape says only whether something is there; the name goes by likeness."""
        limits, there = self.limits, 1 - float(pose[Pose.NOTHING])
        likenesses = {label: float(alike[index]) for label, index in self._nearest(alike).items()}
        odds = {
            label: there * math.exp(limits.name_slope * (value - limits.least_likeness))
            for label, value in likenesses.items()
        }
        stray = odds.pop(IGNORE, 0.0) + float(pose[Pose.NOTHING])
        return Evidence(seen, odds | {UNCLEAR: 0.1 * there}, stray, likenesses, tilt)

    def _weigh_piece(
        self, seen: Sighting, pose: np.ndarray, alike: np.ndarray, plain: float, tilt: float, typical: float
    ) -> Evidence:
        assert self.inventory is not None
        limits, nearest = self.limits, self._nearest(alike)
        likenesses = {label: float(alike[index]) for label, index in nearest.items()}
        # A piece on edge shows its face or its dome too, so it is named first and stood up afterwards.
        lying = pose.copy()
        facing = pose[Pose.FLAT] / (pose[Pose.FLAT] + pose[Pose.DOME] + pose[Pose.BALL])
        lying[[Pose.FLAT, Pose.DOME]] += pose[Pose.EDGE] * np.array([facing, 1 - facing])
        shapes, odds = (self._shapes @ lying).tolist(), {}
        # The less of a side there is to see, the less a poor match says against it.
        clear_face, clear_dome = (
            min(1.0, max(0.0, 2 * share - 0.8)) for share in (seen.legible, seen.visible)
        )
        for label, index in nearest.items():
            if label == WHOLE:
                support = limits.dome_slope * (likenesses[label] - limits.same_dome) * clear_dome
            else:
                support = limits.face_slope * (likenesses[label] - limits.same_face) * clear_face
            share = self.inventory.get(label, self._count) / self._count
            odds[label] = share * shapes[index] * math.exp(support)
        stray = odds.pop(IGNORE, 0.0) + float(pose[Pose.NOTHING] + pose[Pose.DISC] + pose[Pose.BALL])
        flat, dome, unknown = float(lying[Pose.FLAT]), float(lying[Pose.DOME]), limits.unknown_face
        if WHOLE not in self.calibrated:
            odds[WHOLE] = odds.get(WHOLE, 0) + dome + 0.5 * float(pose[Pose.BALL])
            stray -= 0.9 * float(pose[Pose.BALL])
        if HALF in self.inventory and HALF not in self.calibrated:
            unknown = _chance(2 * (limits.plain - plain))
            odds[HALF] = odds.get(HALF, 0) + flat * (1 - unknown)
            likenesses[HALF] = max(likenesses.get(HALF, 0), 1 - unknown)
        odds[UNCLEAR] = flat * unknown**clear_face + dome * limits.unknown_face
        front, behind = _edge_chances(pose, tilt, likenesses[WHOLE] if WHOLE in self.calibrated else None)
        either = facing * front + (1 - facing) * behind
        on_edge = {label: {WHOLE: behind, UNCLEAR: either}.get(label, front) for label in odds}
        standing = sum(odds[label] * chance for label, chance in on_edge.items())
        odds = {label: odds[label] * (1 - chance) for label, chance in on_edge.items()}
        # Any blank disc is fairly like a plain half or a dome, so those must match as well as the rest do.
        if (best := max(odds, key=odds.__getitem__)) in {HALF, WHOLE} & self.calibrated:
            shortfall = min(0.2, max(0.0, typical - limits.usual_spread - likenesses[best]))
            discount = math.exp(-limits.dome_slope * shortfall * clear_dome**2)
            stray /= discount + (1 - discount) * on_edge[best]
        odds[EDGE] = standing + limits.edge_prior * float(pose[Pose.EDGE]) * either
        return Evidence(seen, odds, stray, likenesses, tilt)


def second_opinion(seen: Sighting, under_hand: float = 0.0) -> np.ndarray:
    """The chance of each Pose, with the segmenter's say in whether anything is there at all."""
    pose = seen.pose + 1e-5
    doubt = (1 / min(seen.spot.score, 0.95) - 1) ** 2
    pose[Pose.NOTHING] = (pose[Pose.NOTHING] + 0.04) * doubt * (1 + 100 * under_hand**2)
    return np.asarray(pose / pose.sum())


def _edge_chances(pose: np.ndarray, tilt: float, dome_likeness: float | None) -> tuple[float, float]:
    """If its face is showing, the tilt is plain to see. If its dome is, the outline tells more."""
    own = math.log(pose[Pose.EDGE] / (1 - pose[Pose.EDGE]))
    front = 0.6 * own + min(4.0, (tilt - 65) / 6)
    behind = 0.9 * own - 1 + min(1.5, max(-3.0, (120 - tilt) / 15))
    if dome_likeness is not None:
        behind += min(2.0, 25 * (0.75 - dome_likeness))
    return _chance(front), _chance(behind)


def _chance(logit: float) -> float:
    return 0.5 + 0.5 * math.tanh(logit / 2)
