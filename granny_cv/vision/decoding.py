"""Choose the likeliest whole roll that the set can make, and say which pieces are in doubt."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from granny_cv.reading import EDGE, UNCLEAR
from granny_cv.vision.classifier import STRAY, Prediction
from granny_cv.vision.thresholds import Thresholds

_BEAM = 64
_NEGLIGIBLE = 2e-4

Hypothesis = tuple[float, tuple[str, ...]]  # a chance, and a label for every thing


@dataclass(frozen=True)
class Choice:
    """A thing that the roll counts, and its likeliest label. One that may be a piece too many is STRAY."""

    prediction: Prediction
    label: str
    confidence: float
    sure: bool


def decode(
    things: Sequence[Prediction], inventory: Mapping[str, int] | None, limits: Thresholds
) -> list[Choice]:
    if inventory is None:
        return [_by_itself(one, limits) for one in things if one.piece_chance > 0.5]
    count = sum(inventory.values())
    things = [one for one in things if one.piece_chance > _NEGLIGIBLE]
    things = sorted(things, key=lambda one: -max(one.chances.values()))
    beam = _beam_search(things, inventory, limits)
    rerolls = _rerolls(beam, count)
    reroll = sum(chance for chance, _ in rerolls) > limits.sure_edge
    best = (rerolls if reroll else beam)[0][1]
    # Two pieces may swap names without changing the outcome, so it is the outcome that must be sure.
    rivals = [(chance, labels) for chance, labels in beam if sorted(labels) != sorted(best)]
    doubt = sum(chance for chance, _ in rivals)
    blame = [sum(chance for chance, labels in rivals if labels[at] != label) for at, label in enumerate(best)]
    pieces = [at for at, label in enumerate(best) if label != STRAY]
    most = max((blame[at] for at in pieces), default=0.0)
    bearable = 1.0 if doubt < 1 - limits.sure_roll else min(0.5 * max(blame), 0.05)
    if most < bearable < 1 and len(pieces) == count and not reroll:
        pieces.append(blame.index(max(blame)))  # the doubt is whether there is one piece too many
    left_out = [at for at in range(len(things)) if at not in pieces]
    # Any eight of many lookalikes give one total, so the rivals above do not show that doubt.
    if len(pieces) == count and sum(things[at].piece_chance for at in left_out) > limits.most_lookalikes:
        pieces += [at for at in left_out if things[at].piece_chance > 0.1]
    shared = doubt - most if len(pieces) == count else 0.0
    if len(pieces) == count and EDGE not in best:
        # Only the count speaks for the others, so the players hear that a piece is missing.
        pieces = [at for at in pieces if things[at].piece_chance > 0.5]
    return [
        _choice(
            things[at],
            best[at],
            max(0.0, 1 - blame[at] - shared),
            sure=blame[at] < bearable or (reroll and best[at] == EDGE),
        )
        for at in pieces
    ]


def _rerolls(beam: list[Hypothesis], count: int) -> list[Hypothesis]:
    """The whole rolls with a piece on edge. A ninth thing cannot call for one by ousting a likelier piece."""
    likeliest = beam[0][1]
    counted = [at for at, label in enumerate(likeliest) if label != STRAY or _count(likeliest) < count]
    return [
        (chance, labels)
        for chance, labels in beam
        if _count(labels) == count and any(labels[at] == EDGE for at in counted)
    ]


def _count(labels: tuple[str, ...]) -> int:
    return len(labels) - labels.count(STRAY)


def _beam_search(
    things: Sequence[Prediction], inventory: Mapping[str, int], limits: Thresholds
) -> list[Hypothesis]:
    """The likeliest ways to label every thing, the best first."""
    count = sum(inventory.values())

    # Each hypothesis carries how many pieces it has so far.
    growing: list[tuple[float, tuple[str, ...], int]] = [(1.0, (), 0)]
    for one in things:
        options = {label: chance for label, chance in one.chances.items() if chance > _NEGLIGIBLE}
        if one.piece_chance > 0.5:
            options.setdefault(UNCLEAR, _NEGLIGIBLE)  # a second worm is still a piece
        grown = []
        for weight, labels, pieces in growing:
            room = weight * (limits.too_many if pieces >= count else 1.0)
            # Each face that shows uses up a piece, which makes those that are left the likelier.
            others = count / max(count - sum(label in inventory for label in labels), 1)
            for label, chance in options.items():
                left = (
                    (1 - labels.count(label) / max(inventory[label], 1)) * others
                    if label in inventory
                    else 1.0
                )
                if (odds := chance * (weight if label == STRAY else room * left)) > 1e-9:
                    grown.append((odds, (*labels, label), pieces + (label != STRAY)))
        grown.sort(reverse=True)
        best = grown[0][0]
        growing = [(odds / best, labels, n) for odds, labels, n in grown[:_BEAM] if odds > 1e-6 * best]
    beam = [(w * (limits.too_few if pieces < count else 1.0), labels) for w, labels, pieces in growing]
    total = sum(weight for weight, _ in beam)
    return sorted(((weight / total, labels) for weight, labels in beam), reverse=True)


def _by_itself(one: Prediction, limits: Thresholds) -> Choice:
    label = max((name for name in one.chances if name != STRAY), key=one.chances.__getitem__)
    confidence = one.chances[label] / one.piece_chance
    return _choice(one, label, confidence, confidence > limits.sure_name)


def _choice(one: Prediction, label: str, confidence: float, sure: bool) -> Choice:
    return Choice(one, label, 0.0 if label in (UNCLEAR, STRAY) else confidence, sure)
