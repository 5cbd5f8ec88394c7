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
from granny_cv.vision.paint import ink_difference, mismatch
from granny_cv.vision.posture import chance, edge_chances, laid_down, second_opinion
from granny_cv.vision.profile import CALIBRATION, IGNORE, Profile
from granny_cv.vision.sighting import Sighting
from granny_cv.vision.thresholds import Thresholds

_SHAPE_MAY_ERR = 0.005  # the networks have only seen renders, so a close likeness can overrule a shape
_SAME_LIGHT_BONUS = 0.08  # what one picture adds to the likeness of any two things in it
_SAME_PAINT = 0.3  # between logarithms of colours
_UNKNOWN_DOME = 0.0005


@dataclass(frozen=True, eq=False)
class Scene:
    """All that the models said of one picture."""

    seen: list[Sighting]
    vectors: np.ndarray  # (things, tries at straightening each, d)
    plain: np.ndarray
    colours: np.ndarray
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
    def likeliest(self) -> str:
        return max(self.odds, key=self.odds.__getitem__)

    @property
    def piece_odds(self) -> float:
        return sum(self.odds.values()) / self.stray

    @property
    def piece_chance(self) -> float:
        return self.piece_odds / (1 + self.piece_odds)


class Judge:
    """Turns a Scene into Evidence, for one profile."""

    def __init__(self, profile: Profile, limits: Thresholds) -> None:
        self.limits = limits
        self.entries = trusted(profile.samples)
        self._inventory, self._count = profile.inventory or {}, profile.piece_count
        self._calibrated = {sample.label for sample in profile.samples if sample.origin == CALIBRATION}
        labels = np.array([entry.sample.label for entry in self.entries], str)
        self._columns = {label: np.flatnonzero(labels == label) for label in dict.fromkeys(labels.tolist())}
        self._shapes = np.array([_shapes_of(entry) for entry in self.entries]).reshape(-1, len(Pose))
        self._any_shape = self._shapes[labels != IGNORE].max(0, initial=0)

    def piece_shaped(self, seen: Sighting) -> bool:
        """False for most tokens, which spares the face network their crops."""
        shapes = np.maximum(self._any_shape, [0, 1, 1, 1, 0, 1])
        return bool(second_opinion(seen)[1:] @ shapes[1:] > 0.02)

    def weigh(self, scene: Scene) -> list[Evidence]:
        alike = likeness(scene.vectors.reshape(-1, scene.vectors.shape[2]), self.entries)
        alike = alike.reshape(*scene.vectors.shape[:2], len(self.entries)).max(1)
        if not self._inventory and self.entries:
            inks = ink_difference(scene.colours, np.array([entry.colour for entry in self.entries]))
            alike = alike - (inks - inks.min(1, keepdims=True))
        poses = [second_opinion(*each) for each in zip(scene.seen, scene.under_hand, strict=True)]
        nearest = [{label: int(at[row[at].argmax()]) for label, at in self._columns.items()} for row in alike]
        things = [
            Evidence(seen, {}, 1.0, {label: float(row[at]) for label, at in samples.items()}, tilt)
            for seen, row, samples, tilt in zip(
                scene.seen, alike, nearest, tilts(scene.seen, scene.width, scene.height).tolist(), strict=True
            )
        ]
        if not self._inventory:
            return list(map(self._taught, things, poses))
        named = list(map(self._named, things, poses, nearest, scene.plain.tolist()))
        if WHOLE in self._calibrated:
            things = _with_fellow_domes(named, scene.vectors[:, 0])
            named = list(map(self._named, things, poses, nearest, scene.plain.tolist()))
        compared = self._beside_the_rest(named, nearest, scene.colours[:, 0])
        return self._sized(list(map(self._stood_up, compared, poses, nearest)), scene)

    def _taught(self, one: Evidence, pose: np.ndarray) -> Evidence:
        """With no inventory, shape says only whether something is there; the name goes by likeness."""
        limits, nothing = self.limits, float(pose[Pose.NOTHING])
        odds = {
            label: (1 - nothing + _SHAPE_MAY_ERR)
            * math.exp(limits.name_slope * (alike - limits.least_taught_likeness))
            for label, alike in one.likeness.items()
        }
        stray = nothing + odds.pop(IGNORE, 0.0)
        return replace(one, odds=odds | {UNCLEAR: 0.1 * (1 - nothing)}, stray=stray)

    def _named(self, one: Evidence, pose: np.ndarray, nearest: dict[str, int], plain: float) -> Evidence:
        """The odds of each name, as if it lay flat."""
        limits, lying = self.limits, laid_down(pose)
        nothing, flat, dome, _, disc, ball = lying.tolist()
        shapes = (self._shapes @ lying + _SHAPE_MAY_ERR).tolist()
        clear_face, clear_dome = _clearness(one.seen.legible), _clearness(one.seen.visible)
        odds, likenesses = {}, dict(one.likeness)
        best = max(likenesses.values(), default=0.0)
        for label, index in nearest.items():
            if label == WHOLE:
                expected = limits.same_dome - 0.5 * (1 - one.seen.visible)
                support = limits.dome_slope * (likenesses[label] - expected) * clear_dome
            else:
                support = limits.face_slope * (likenesses[label] - limits.same_face) * clear_face
            support -= limits.runner_up_slope * (best - likenesses[label]) * min(clear_face, clear_dome)
            share = self._inventory.get(label, self._count) / self._count
            odds[label] = share * shapes[index] * math.exp(support)
        # Until it has been shown the set, it knows domes and plain halves by their look alone.
        unknown = limits.unknown_face
        if WHOLE not in self._calibrated:
            odds[WHOLE], ball = odds.get(WHOLE, 0) + dome + 0.9 * ball, 0.1 * ball
        if HALF in self._inventory and HALF not in self._calibrated:
            unknown = chance(3 * (limits.plain - plain))
            odds[HALF] = odds.get(HALF, 0) + flat * (1 - unknown)
            likenesses[HALF] = max(likenesses.get(HALF, 0), 1 - unknown)
        odds[UNCLEAR] = flat * unknown**clear_face + dome * _UNKNOWN_DOME
        stray = nothing + disc + ball + odds.pop(IGNORE, 0.0)
        return replace(one, odds=odds, stray=stray, likeness=likenesses)

    def _beside_the_rest(
        self, things: list[Evidence], nearest: list[dict[str, int]], colours: np.ndarray
    ) -> list[Evidence]:
        """Any blank disc is fairly like a plain half or a dome, so those must fit as well as the rest do."""
        known = [index for index, one in enumerate(things) if one.likeliest in self._calibrated]
        sure = [index for index in known if things[index].piece_chance > 0.9]
        if not sure:
            return things
        alike = {index: things[index].likeness[things[index].likeliest] for index in known}
        taught = {i: self.entries[nearest[i][things[i].likeliest]].colour[0] for i in known}
        typical, compared = float(np.median([alike[index] for index in sure])), list(things)
        for index in (index for index in known if things[index].likeliest in (HALF, WHOLE)):
            one, domed = things[index], things[index].likeliest == WHOLE
            fellows = [
                i for i in sure if i != index and np.abs(taught[i] - taught[index]).max() < _SAME_PAINT
            ]
            shifts = np.array([colours[i] - taught[i] for i in (index, *fellows)])
            against = mismatch(shifts[0], shifts[1:], slack=2.0 if domed or one.tilt > 20 else 1.0)
            against += self.limits.dome_slope * min(
                0.2, max(0.0, typical - self.limits.usual_spread - alike[index])
            )
            if not domed:
                against += 2 * max(0.0, 1 - 3 * one.seen.half_apple)
            in_the_clear = _clearness(one.seen.visible) ** 2 * (1 - float(one.seen.pose[Pose.EDGE]))
            compared[index] = replace(one, stray=one.stray * math.exp(against * in_the_clear))
        return compared

    def _stood_up(self, one: Evidence, pose: np.ndarray, nearest: dict[str, int]) -> Evidence:
        """A piece on edge shows its face or its dome too, so no likeness says that it lies flat."""
        dome = None
        if WHOLE in self._calibrated:
            dome = one.likeness[WHOLE], self.entries[nearest[WHOLE]].sighting
        front, behind = edge_chances(pose, one.tilt, dome)
        either = front if pose[Pose.FLAT] > pose[Pose.DOME] + pose[Pose.BALL] else behind
        on_edge = {label: {WHOLE: behind, UNCLEAR: either}.get(label, front) for label in one.odds}
        odds = {label: weight * (1 - on_edge[label]) for label, weight in one.odds.items()}
        standing = sum(weight * on_edge[label] for label, weight in one.odds.items())
        odds[EDGE] = standing + self.limits.edge_prior * float(pose[Pose.EDGE]) * max(front, behind)
        return replace(one, odds=odds)

    def _sized(self, weighed: list[Evidence], scene: Scene) -> list[Evidence]:
        """A thing of the wrong size is no piece, unless it is a stand-in that was taught."""
        chances = np.array([one.piece_chance for one in weighed])
        fits = size_fits(scene.seen, chances, max(scene.width, scene.height)).tolist()
        return [
            one if one.seen.half_apple < 0.1 and one.piece_odds > 100 else replace(one, stray=one.stray / fit)
            for one, fit in zip(weighed, fits, strict=True)
        ]


def _with_fellow_domes(things: list[Evidence], vectors: np.ndarray) -> list[Evidence]:
    """Gloss looks different in every light, so a sure dome in this picture serves as a sample too."""
    sure = [index for index, one in enumerate(things) if one.likeliest == WHOLE and one.piece_chance > 0.95]
    if not sure:
        return things
    alike = np.einsum("nd,kd->nk", vectors, vectors[sure]) - _SAME_LIGHT_BONUS
    alike[sure, np.arange(len(sure))] = 0
    return [
        replace(one, likeness=one.likeness | {WHOLE: max(one.likeness[WHOLE], best)})
        for one, best in zip(things, alike.max(1).tolist(), strict=True)
    ]


def _shapes_of(entry: Known) -> np.ndarray:
    """How well each Pose goes with this sample: its label's own, and whatever it looks like itself."""
    if entry.sample.label == IGNORE:
        return np.ones(len(Pose))
    shapes = np.minimum(1, 2 * entry.sighting.pose)
    shapes[[Pose.FLAT, Pose.DOME]] = 0
    shapes[[Pose.DOME, Pose.BALL] if entry.sample.label == WHOLE else [Pose.FLAT]] = 1
    return np.asarray(shapes)


def _clearness(in_view: float) -> float:
    """The less of a side there is to see, the less a match says, for it or against."""
    return min(1.0, max(0.0, 2 * in_view - 0.8))
