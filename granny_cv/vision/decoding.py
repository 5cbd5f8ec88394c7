"""Choose the likeliest whole roll that the set can make, and say which pieces are in doubt."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from granny_cv.game.faces import WHOLE
from granny_cv.reading import EDGE, UNCLEAR
from granny_cv.vision.evidence import Evidence
from granny_cv.vision.segmenter import CONFIDENT
from granny_cv.vision.thresholds import Thresholds

_BEAM = 64
_TOO_CLOSE_TO_CALL = 0.35  # the rules reroll a piece that leans so that nobody can say
_FAINT_EDGE = 0.04
_CLEAR_LEAD = 30.0  # how much likelier the last piece must be than a thing that is left out


@dataclass(frozen=True)
class Naming:
    evidence: Evidence
    label: str
    confidence: float


def decode(
    things: Sequence[Evidence], inventory: Mapping[str, int] | None, limits: Thresholds
) -> list[Naming]:
    if inventory is None:
        return [_taught(one, limits) for one in things if one.piece_odds > 1]
    count = sum(inventory.values())
    pieces = _pieces(things, count, limits)
    if len(pieces) != count:
        return [_alone(one, limits) for one in pieces]
    return _jointly(pieces, inventory, limits)


def _pieces(things: Sequence[Evidence], count: int, limits: Thresholds) -> list[Evidence]:
    """A full set may rule a doubtful extra out. A short one never gets a total from one."""
    ranked = sorted((one for one in things if one.piece_odds > 1), key=lambda one: -one.piece_odds)
    if len(ranked) > count and ranked[count - 1].piece_odds > _CLEAR_LEAD * ranked[count].piece_odds:
        return ranked[:count]
    if len(ranked) == count - 1:
        # Edge on, a piece is easily overlooked. Taking a doubtful one can cost a reroll, but never a total.
        upright = [one for one in things if _FAINT_EDGE < one.piece_odds <= 1 and _edge_share(one) > 0.8]
        upright = [one for one in upright if any(_near(one, piece) for piece in ranked)]
        return ranked + sorted(upright, key=lambda one: -one.piece_odds)[:1]
    return ranked


def _near(one: Evidence, other: Evidence) -> bool:
    return math.dist(one.seen.centre, other.seen.centre) < 8 * other.seen.radius


def _edge_share(one: Evidence) -> float:
    return one.odds.get(EDGE, 0) / sum(one.odds.values())


def _likeliest(one: Evidence) -> tuple[str, float]:
    return one.likeliest, one.odds[one.likeliest] / sum(one.odds.values())


def _taught(one: Evidence, limits: Thresholds) -> Naming:
    label, confidence = _likeliest(one)
    named = confidence > limits.sure_name and one.seen.visible > limits.least_visible
    alike = one.likeness.get(label, 0) > limits.least_taught_likeness
    return Naming(one, label if named and alike else UNCLEAR, confidence if label != UNCLEAR else 0.0)


def _alone(one: Evidence, limits: Thresholds) -> Naming:
    label, confidence = _likeliest(one)
    return _vetted(one, label, confidence, confidence >= limits.sure_roll, limits)


def _jointly(pieces: Sequence[Evidence], inventory: Mapping[str, int], limits: Thresholds) -> list[Naming]:
    readings: list[tuple[float, tuple[str, ...]]] = [(1.0, ())]
    for one in pieces:
        total = sum(one.odds.values())
        options = [
            (label, odds / total)
            for label, odds in one.odds.items()
            if odds > 1e-6 * total or label == UNCLEAR
        ]
        grown = [
            (weight * chance * _left(label, labels, inventory), (*labels, label))
            for weight, labels in readings
            for label, chance in options
        ]
        readings = sorted(grown, reverse=True)[:_BEAM]
    whole, best = sum(weight for weight, _ in readings) + 1e-300, readings[0][1]
    # Two pieces may swap names without changing the outcome, so it is the outcome that must be sure.
    outcome = Counter(best)
    rivals = [(weight / whole, labels) for weight, labels in readings if Counter(labels) != outcome]
    unsure = sum(chance for chance, _ in rivals) > 1 - limits.sure_roll
    blame: defaultdict[int, float] = defaultdict(float)
    for chance, labels in rivals:
        for index in (index for index, label in enumerate(labels) if label != best[index]):
            blame[index] += chance
    most = max(blame.values(), default=0.0)
    return [
        _vetted(one, label, 1 - blame[index], not unsure or blame[index] < min(0.5 * most, 0.05), limits)
        for index, (one, label) in enumerate(zip(pieces, best, strict=True))
    ]


def _left(label: str, taken: tuple[str, ...], inventory: Mapping[str, int]) -> float:
    """The share of this face that the set still has. Never quite none: the profile may be another set's."""
    if label not in inventory:
        return 1.0
    return max(1 - taken.count(label) / inventory[label], 1e-12)


def _vetted(one: Evidence, label: str, confidence: float, sure: bool, limits: Thresholds) -> Naming:
    """However the odds stand, a name needs a piece that is in view and that looks the part."""
    chance = one.piece_chance
    # A thing that the segmenter barely marked must be crowded, or match closely.
    excused = one.seen.visible < 0.85 or one.likeness.get(label, 0) > limits.alike
    sure = sure and (one.seen.spot.score > CONFIDENT or excused)
    if _edge_share(one) > _TOO_CLOSE_TO_CALL and one.seen.visible > limits.least_visible:
        return Naming(one, EDGE, _edge_share(one) * chance)
    if label == WHOLE:
        named = sure and chance > limits.sure_piece and one.seen.visible > limits.least_visible
    else:
        alike = one.likeness.get(label, 0) > limits.least_likeness
        named = sure and chance > limits.sure_piece and one.seen.legible > limits.least_legible and alike
    return Naming(one, label if named else UNCLEAR, confidence * chance if label != UNCLEAR else 0.0)
