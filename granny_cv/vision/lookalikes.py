"""Tell apart faces that the embedding network finds much the same."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from granny_cv.game.faces import WHOLE
from granny_cv.vision.candidates import Candidate
from granny_cv.vision.gallery import Reference, References
from granny_cv.vision.overlay import residual

_WEIGHT = 2.5  # a face's odds fall as this power of its residual; fitted on close calls in generated rolls
_CLOSE, _MOST_RIVALS = 0.005, 3  # a rival's least odds against the favourite
_LEAST_CHANCE = 0.1  # of the favourite
_CLEAR_OF_NOISE, _LEAST_DIFFERENCE = 2.5, 0.07  # times the plain halves' residual; of the drawing's variance


def tie_broken(candidate: Candidate, chances: dict[str, float], entries: References) -> dict[str, float]:
    """Where taught faces vie, their chance is shared out again by how well each lies over this one."""
    taught = set(entries.labels.tolist()) - {WHOLE}
    ranked = sorted(sorted(taught), key=chances.__getitem__, reverse=True)[:_MOST_RIVALS]
    rivals = [label for label in ranked if chances[label] > _CLOSE * chances[ranked[0]]]
    if len(rivals) < 2 or chances[rivals[0]] < _LEAST_CHANCE:
        return chances
    odds, alike = {}, entries.similarity(candidate.embeddings).max(0)
    for label in rivals:
        nearest = entries[int(np.where(entries.labels == label, alike, -1).argmax())]
        odds[label] = chances[label] * residual(candidate.face, nearest.face) ** -_WEIGHT
    scale = sum(chances[label] for label in rivals) / sum(odds.values())
    return chances | {label: each * scale for label, each in odds.items()}


def differ(one: Reference, other: Reference, halves: Sequence[Reference]) -> bool:
    """Whether two samples differ by more than two photos of one face would. The halves show the noise."""
    noise = [residual(first.face, second.face) for first, second in pairwise(halves)]
    least = max(_CLEAR_OF_NOISE * float(np.median(noise or [np.inf])), _LEAST_DIFFERENCE * one.face.variance)
    return min(residual(one.face, other.face), residual(other.face, one.face)) > least
