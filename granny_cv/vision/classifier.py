"""Weigh what each thing could be, from its shape and from its similarity to the profile's samples."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from granny_cv.game.faces import HALF, WHOLE
from granny_cv.reading import EDGE, IGNORE, UNCLEAR
from granny_cv.vision.candidates import Scene
from granny_cv.vision.colour import ink_difference
from granny_cv.vision.features import Samples, clues
from granny_cv.vision.gallery import Reference, similarity
from granny_cv.vision.lookalikes import tie_broken
from granny_cv.vision.models import run_judge
from granny_cv.vision.outputs import Pose
from granny_cv.vision.pose import PoseEstimate
from granny_cv.vision.table_plane import fit_table_plane
from granny_cv.vision.thresholds import Thresholds

STRAY = IGNORE  # the label of a thing that is no piece
OTHERS = (EDGE, UNCLEAR, STRAY)  # the judge's outputs after those of the profile's labels
_ODD_SIZE = 0.4  # logarithm: half as large again as the pieces, like a cup in their paint
_SHAPE_MAY_ERR = 0.005  # the networks have only seen renders, so a close similarity can overrule a shape


@dataclass(frozen=True, eq=False)
class Prediction:
    """`chances` sum to 1. Among them, `unclear` is a face that the profile does not know."""

    seen: PoseEstimate
    chances: dict[str, float]
    similarity: dict[str, float]
    tilt: float

    @property
    def likeliest(self) -> str:
        return max(self.chances, key=self.chances.__getitem__)

    @property
    def piece_chance(self) -> float:
        return 1 - self.chances[STRAY]


class ContextClassifier:
    """For a set with an inventory. A small network weighs the clues."""

    def __init__(
        self, entries: Sequence[Reference], inventory: Mapping[str, int], limits: Thresholds
    ) -> None:
        pieces = [entry for entry in entries if entry.sample.label != IGNORE]
        self._samples, self._limits = Samples(pieces, inventory), limits
        self._ignored = [entry for entry in entries if entry.sample.label == IGNORE]
        self._discs = any(entry.sighting.pose[Pose.DISC] > 0.05 for entry in pieces)

    def piece_shaped(self, seen: PoseEstimate) -> bool:
        """False for most tokens, which spares the face network their crops."""
        chances = seen.chances()
        return bool(1 - chances[Pose.NOTHING] - (0 if self._discs else chances[Pose.DISC]) > 0.005)

    def weigh(self, scene: Scene) -> list[Prediction]:
        if not scene.looks:
            return []
        samples, found = self._samples, clues(scene, self._samples)
        chances = run_judge(found.things, found.labels, found.pairs).astype(float)
        # Domes and plain halves are known by their look. A picture has to be taught.
        known = samples.taught | np.isin(samples.labels, [WHOLE, HALF])
        chances[:, : len(known)] *= known
        to_ignored = similarity(np.array([look.vectors[0] for look in scene.looks]), self._ignored)
        lead = to_ignored.max(1, initial=0) - np.maximum(
            found.similarity.max(1), self._limits.least_similarity
        )
        chances[:, -1] += np.where(lead > 0, np.expm1(self._limits.name_slope * lead), 0)
        chances[:, -1] += np.expm1(20 * np.clip(np.abs(found.lie.sizes) - _ODD_SIZE, 0, 1))
        chances /= chances.sum(1, keepdims=True)
        compared = [label for label in samples.labels if label != HALF or HALF in samples.calibrated]
        outcomes = [*samples.labels, *OTHERS]
        return [
            Prediction(
                look.seen,
                tie_broken(look, dict(zip(outcomes, its_chances, strict=True)), samples.entries),
                {label: each for label, each in zip(samples.labels, alike, strict=True) if label in compared},
                tilt,
            )
            for look, its_chances, alike, tilt in zip(
                scene.looks,
                chances.tolist(),
                found.similarity.tolist(),
                found.lie.tilts.tolist(),
                strict=True,
            )
        ]


class Matcher:
    """For a set with no inventory. Shape says only whether a thing is there; its name goes by similarity."""

    def __init__(self, entries: Sequence[Reference], limits: Thresholds) -> None:
        self._entries, self._limits = entries, limits
        self._labels = np.array([entry.sample.label for entry in entries], str)

    def piece_shaped(self, seen: PoseEstimate) -> bool:
        return True

    def weigh(self, scene: Scene) -> list[Prediction]:
        looks, limits = scene.looks, self._limits
        if not looks:
            return []
        lie = fit_table_plane([look.seen for look in looks], np.ones(len(looks)), scene.width, scene.height)
        taught = np.array([entry.colour for entry in self._entries]).reshape(-1, 3, 3)
        inks = ink_difference(np.array([look.colour for look in looks]), taught)
        weighed = []
        for look, ink, tilt in zip(looks, inks, lie.tilts.tolist(), strict=True):
            row = similarity(look.vectors, self._entries).max(0) - (ink - ink.min(initial=1))
            alike = {label: float(row[self._labels == label].max()) for label in set(self._labels.tolist())}
            nothing = float(look.seen.chances(look.under_hand)[Pose.NOTHING])
            odds = {
                label: (1 - nothing + _SHAPE_MAY_ERR)
                * math.exp(limits.name_slope * (each - limits.least_taught_similarity))
                for label, each in sorted(alike.items())
            }
            odds |= {UNCLEAR: 0.1 * (1 - nothing), STRAY: nothing + odds.get(IGNORE, 0.0)}
            total = sum(odds.values())
            chances = {name: each / total for name, each in odds.items()}
            weighed.append(Prediction(look.seen, tie_broken(look, chances, self._entries), alike, tilt))
        return weighed
