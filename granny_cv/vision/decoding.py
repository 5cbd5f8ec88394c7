"""Choose the likeliest whole roll that the set can make, and say which pieces are in doubt."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from granny_cv.game.faces import WHOLE
from granny_cv.reading import EDGE, UNCLEAR
from granny_cv.vision.classifier import STRAY, Prediction
from granny_cv.vision.thresholds import Thresholds

_BEAM = 64
_NEGLIGIBLE = 2e-4

Account = tuple[float, tuple[str, ...]]  # a chance, and a label for every thing


@dataclass(frozen=True)
class Naming:
    evidence: Prediction
    label: str
    confidence: float


def decode(
    things: Sequence[Prediction], inventory: Mapping[str, int] | None, limits: Thresholds
) -> list[Naming]:
    if inventory is None:
        return [_matched(one, limits) for one in things if one.piece_chance > 0.5]
    count = sum(inventory.values())
    things = sorted(things, key=lambda one: -max(one.chances.values()))
    accounts = _beam_search(things, inventory, limits)
    rerolls = [(chance, labels) for chance, labels in accounts if EDGE in labels and _count(labels) == count]
    reroll = sum(chance for chance, _ in rerolls) > limits.sure_edge
    best = (rerolls if reroll else accounts)[0][1]
    # Two pieces may swap names without changing the outcome, so it is the outcome that must be sure.
    rivals = [(chance, labels) for chance, labels in accounts if sorted(labels) != sorted(best)]
    doubt = sum(chance for chance, _ in rivals)
    blame = [sum(chance for chance, labels in rivals if labels[at] != label) for at, label in enumerate(best)]
    pieces = [at for at, label in enumerate(best) if label != STRAY]
    most = max((blame[at] for at in pieces), default=0.0)
    bearable = 1.0 if doubt < 1 - limits.sure_roll else min(0.5 * max(blame), 0.05)
    if most < bearable < 1 and len(pieces) == count and not reroll:
        pieces.append(blame.index(max(blame)))  # the doubt is whether there is one piece too many
    shared = doubt - most if len(pieces) == count else 0.0
    return [
        _vetted(things[at], best[at], max(0.0, 1 - blame[at] - shared), blame[at] < bearable, reroll, limits)
        for at in pieces
    ]


def _count(labels: tuple[str, ...]) -> int:
    return len(labels) - labels.count(STRAY)


def _beam_search(
    things: Sequence[Prediction], inventory: Mapping[str, int], limits: Thresholds
) -> list[Account]:
    """The likeliest ways to label every thing, the best first."""
    count = sum(inventory.values())

    def prior(label: str, taken: tuple[str, ...]) -> float:
        if label == STRAY:
            return 1.0
        left = max(0.0, 1 - taken.count(label) / inventory[label]) if label in inventory else 1.0
        return left * (limits.too_many if _count(taken) >= count else 1.0)

    accounts: list[Account] = [(1.0, ())]
    for one in things:
        options = {label: chance for label, chance in one.chances.items() if chance > _NEGLIGIBLE}
        if one.piece_chance > 0.5:
            options.setdefault(UNCLEAR, _NEGLIGIBLE)  # a second worm is still a piece
        grown = [
            (weight * chance * prior(label, labels), (*labels, label))
            for weight, labels in accounts
            for label, chance in options.items()
        ]
        grown.sort(reverse=True)
        accounts = [
            (weight / grown[0][0], labels) for weight, labels in grown[:_BEAM] if weight > 1e-6 * grown[0][0]
        ]
    accounts = [(w * (limits.too_few if _count(labels) < count else 1.0), labels) for w, labels in accounts]
    total = sum(weight for weight, _ in accounts)
    return sorted(((weight / total, labels) for weight, labels in accounts), reverse=True)


def _vetted(
    one: Prediction, label: str, confidence: float, sure: bool, reroll: bool, limits: Thresholds
) -> Naming:
    """However the odds stand, a name needs a piece that is in view and that looks the part."""
    if label in (UNCLEAR, STRAY):
        return Naming(one, UNCLEAR, 0.0)
    if label == EDGE:
        named = reroll or sure
    elif label == WHOLE:
        named = sure and one.piece_chance > limits.sure_piece and one.seen.visible > limits.least_visible
    else:
        alike = one.similarity.get(label, 1.0) > limits.least_similarity
        # A face in its dome's paint can seem to lie upside down. A close match shows that it does not.
        matched = one.similarity.get(label, 0.0) > limits.alike
        lean = min(one.tilt, 180 - one.tilt) if matched else one.tilt
        in_view = one.seen.legible > limits.least_legible and lean < limits.most_tilt
        named = sure and one.piece_chance > limits.sure_piece and in_view and alike
    return Naming(one, label if named else UNCLEAR, confidence)


def _matched(one: Prediction, limits: Thresholds) -> Naming:
    label = max((name for name in one.chances if name != STRAY), key=one.chances.__getitem__)
    confidence = one.chances[label] / one.piece_chance
    named = confidence > limits.sure_name and one.seen.visible > limits.least_visible
    alike = (
        one.similarity.get(label, 0) > limits.least_taught_similarity and one.piece_chance > limits.sure_piece
    )
    return Naming(one, label if named and alike else UNCLEAR, confidence if label != UNCLEAR else 0.0)
