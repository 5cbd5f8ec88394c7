"""The "But I got four!" question: which common slip in counting a roll gives that number?"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from granny_cv.game.faces import HALF, WHOLE
from granny_cv.game.rounds import APPLE, GRANNY_APPLES, Call
from granny_cv.game.scoring import Rules, Score, Step, score
from granny_cv.names import plain_name

Kind = Literal[
    "half-as-whole",
    "skipped",  # a piece was left out
    "added",  # a face that takes apples away
    "taken-as-one",  # a face that takes more than one apple away
    "cancelled",  # the face was counted as usual, though `by` cancels it
    "helped",  # likewise, though `by` helps it
    "all-up",  # the sum is right, but the call is "Granny Apples!"
    "dome-up",  # "Granny Apples!" was called with a dome up
]


@dataclass(frozen=True)
class Slip:
    """`pieces` are the places, in the roll, of those that show `face` or `by`."""

    kind: Kind
    face: str
    pieces: tuple[int, ...]
    by: str | None = None


def slip_behind(said: Call, labels: Sequence[str], rules: Rules) -> Slip | None:
    """The one slip that gives this call. None if the call is right, or if no slip or several give it."""
    right = score(labels, rules)
    if said == GRANNY_APPLES:
        return None if right.granny_apples else Slip("dome-up", WHOLE, _showing(labels, WHOLE))
    if said == right.halves:
        return Slip("all-up", HALF, tuple(range(len(labels)))) if right.granny_apples else None
    fitting = [slip for slip, halves in _slips(labels, rules, right) if halves == said]
    # To miss that the bird eats the worm, and to skip the bird, are one slip.
    overlooked = {slip.by for slip in fitting}
    fitting = [
        slip for slip in fitting if not (slip.kind == "skipped" and plain_name(slip.face) in overlooked)
    ]
    return fitting[0] if len(fitting) == 1 else None


def _slips(labels: Sequence[str], rules: Rules, right: Score) -> Iterator[tuple[Slip, int]]:
    """Each slip, with the halves that it gives."""
    for step in right.steps:
        face, pieces = step.label, _showing(labels, step.label)
        others = [label for at, label in enumerate(labels) if at != pieces[0]]
        yield Slip("skipped", face, pieces), score(others, rules).halves
        if step.by:
            kind: Kind = "helped" if step.effect == "helped" else "cancelled"
            both = pieces + _showing(labels, step.by)
            yield Slip(kind, face, both, step.by), _unaffected(step, labels, rules, right)
            continue
        rest = right.halves - step.usual
        if face == HALF and (whole := rules.value(WHOLE)) is not None:
            yield Slip("half-as-whole", face, pieces), rest + whole
        if step.usual < 0:
            yield Slip("added", face, pieces), rest - step.usual
        if step.usual < -APPLE:
            yield Slip("taken-as-one", face, pieces), rest - APPLE


def _unaffected(step: Step, labels: Sequence[str], rules: Rules, right: Score) -> int:
    """The total if this face did as usual. One that is worth nothing matters by what it does to others."""
    if step.usual:
        return right.halves - step.halves + step.usual * step.count
    own = sum(one.halves for one in right.steps if plain_name(one.label) == step.by)
    return score((label for label in labels if plain_name(label) != step.by), rules).halves + own


def _showing(labels: Sequence[str], face: str) -> tuple[int, ...]:
    return tuple(at for at, label in enumerate(labels) if plain_name(label) == plain_name(face))
