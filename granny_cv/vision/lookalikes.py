"""Tell apart faces that the face network finds much the same."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from granny_cv.game.faces import WHOLE
from granny_cv.reading import IGNORE
from granny_cv.vision.gallery import Known, likeness
from granny_cv.vision.looking import Look
from granny_cv.vision.overlay import leftover

_WEIGHT = 2.5  # a face's odds fall as this power of its leftover; fitted on close calls in the drills
_CLOSE, _MOST_RIVALS = 0.005, 3  # a rival's least odds against the favourite
_LEAST_CHANCE = 0.1  # of the favourite
_CLEAR_OF_NOISE, _LEAST_DIFFERENCE = 2.5, 0.07  # times the plain halves' leftover; of the drawing's variance


def tie_broken(look: Look, chances: dict[str, float], entries: Sequence[Known]) -> dict[str, float]:
    """Where taught faces vie, their chance is shared out again by how well each lies over this one."""
    taught = {entry.sample.label for entry in entries} - {WHOLE, IGNORE}
    ranked = sorted(sorted(taught), key=chances.__getitem__, reverse=True)[:_MOST_RIVALS]
    rivals = [label for label in ranked if chances[label] > _CLOSE * chances[ranked[0]]]
    if len(rivals) < 2 or chances[rivals[0]] < _LEAST_CHANCE:
        return chances
    odds = {}
    for label in rivals:
        samples = [entry for entry in entries if entry.sample.label == label]
        nearest = samples[int(likeness(look.vectors, samples).max(0).argmax())]
        odds[label] = chances[label] * leftover(look.face, nearest.face) ** -_WEIGHT
    scale = sum(chances[label] for label in rivals) / sum(odds.values())
    return chances | {label: each * scale for label, each in odds.items()}


def differ(one: Known, other: Known, halves: Sequence[Known]) -> bool:
    """Whether two samples differ by more than two photos of one face would. The halves show the noise."""
    noise = [leftover(first.face, second.face) for first, second in pairwise(halves)]
    least = max(_CLEAR_OF_NOISE * float(np.median(noise or [np.inf])), _LEAST_DIFFERENCE * one.face.variance)
    return min(leftover(one.face, other.face), leftover(other.face, one.face)) > least
