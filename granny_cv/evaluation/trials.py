"""Measures readings against marked photos: whole rolls, and piece by piece."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import product

from granny_cv.game.scoring import Rules, Score
from granny_cv.game.verdict import Status, Verdict, judge
from granny_cv.reading import IGNORE, UNCLEAR, Piece, Reading

MISSED = "(missed)"
NOTHING = "(no piece)"
_NEAR = 0.7  # of a mark's radius
_Z_95 = 1.96


class Result(StrEnum):
    RIGHT = "right"
    WRONG = "wrong"  # a total that differs from the true one, or a total where there is none
    ASKED = "asked"  # no total, though the roll has one
    REFUSED = "refused"  # no total, and rightly: a piece is on edge or missing
    UNSCORED = "unscored"  # the marks do not tell the total


@dataclass(frozen=True)
class Trial:
    """One photo's result. `pairs` holds (marked, read) for each piece."""

    outcome: Result
    truth: Verdict
    said: Verdict
    pairs: tuple[tuple[str, str], ...]

    @property
    def failed(self) -> bool:
        misread = any(marked not in (read, UNCLEAR) for marked, read in self.pairs)
        return misread or self.outcome in (Result.WRONG, Result.ASKED)


@dataclass(frozen=True)
class Share:
    count: int
    out_of: int

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval, which stays honest for few photos and for a count of none."""
        if not self.out_of:
            return 0.0, 1.0
        square = _Z_95**2
        middle = self.count + square / 2
        reach = _Z_95 * math.sqrt(self.count * (self.out_of - self.count) / self.out_of + square / 4)
        whole = self.out_of + square
        return max(0.0, (middle - reach) / whole), min(1.0, (middle + reach) / whole)


def compare(reading: Reading, marks: Sequence[Piece], complete: bool, rules: Rules) -> Trial:
    marks = [mark for mark in marks if mark.label != IGNORE]
    truth, said = judge(replace(reading, pieces=tuple(marks)), rules), judge(reading, rules)
    outcome = result_of(said, truth) if complete else Result.UNSCORED
    return Trial(outcome, truth, said, _pair_up(marks, reading.pieces, complete))


def result_of(said: Verdict, truth: Verdict) -> Result:
    """`truth` is the verdict on the marks. Every measure of the project counts by this."""
    if truth.status is Status.UNSURE:
        return Result.UNSCORED
    if said.score:
        return Result.RIGHT if truth.score and _pays_the_same(truth.score, said.score) else Result.WRONG
    return Result.ASKED if truth.score else Result.REFUSED


def roll_shares(trials: Sequence[Trial]) -> dict[Result, Share]:
    """Each outcome, out of the photos on which it could have happened."""
    scored = [trial for trial in trials if trial.outcome is not Result.UNSCORED]
    counts = Counter(trial.outcome for trial in scored)
    readable = sum(trial.truth.score is not None for trial in scored)
    chances = {
        Result.RIGHT: readable,
        Result.WRONG: len(scored),
        Result.ASKED: readable,
        Result.REFUSED: len(scored) - readable,
    }
    return {outcome: Share(counts[outcome], out_of) for outcome, out_of in chances.items()}


def confusion(trials: Sequence[Trial]) -> dict[str, dict[str, int]]:
    """For each marked label, how often it was read as each label."""
    table: dict[str, dict[str, int]] = {}
    for (marked, read), count in sorted(Counter(pair for trial in trials for pair in trial.pairs).items()):
        table.setdefault(marked, {})[read] = count
    return table


def _pays_the_same(one: Score, other: Score) -> bool:
    return (one.halves, one.basket, one.granny_apples) == (other.halves, other.basket, other.granny_apples)


def _pair_up(marks: Sequence[Piece], found: Sequence[Piece], complete: bool) -> tuple[tuple[str, str], ...]:
    def apart(pair: tuple[int, int]) -> float:
        mark, piece = marks[pair[0]], found[pair[1]]
        return math.hypot(mark.x - piece.x, mark.y - piece.y) / mark.radius

    partner: dict[int, int] = {}
    for mark, piece in sorted(product(range(len(marks)), range(len(found))), key=apart):
        if apart((mark, piece)) < _NEAR and mark not in partner and piece not in partner.values():
            partner[mark] = piece
    pairs = [
        (mark.label, found[partner[at]].label if at in partner else MISSED) for at, mark in enumerate(marks)
    ]
    if complete:
        pairs += [(NOTHING, piece.label) for at, piece in enumerate(found) if at not in partner.values()]
    return tuple(pairs)
