"""The referee's decision on a reading: a total, or the reason that there is none."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum

from granny_cv.game.faces import PIECE_COUNT
from granny_cv.game.scoring import Rules, Score, score
from granny_cv.reading import EDGE, UNCLEAR, Piece, Reading


class Status(StrEnum):
    ERROR = "error"  # the file could not be used, so there is no Verdict
    INCOMPLETE = "incomplete"
    REROLL = "reroll"
    UNSURE = "unsure"
    TOTAL = "total"


@dataclass(frozen=True)
class Verdict:
    """`score` is set only with the status `total`. `culprits` are the pieces that stand in its way."""

    status: Status
    score: Score | None
    reading: Reading
    culprits: tuple[Piece, ...] = ()
    rules: Rules = field(default_factory=Rules)


def judge(reading: Reading, rules: Rules | None = None) -> Verdict:
    rules = rules or Rules()
    pieces = reading.pieces
    if not pieces or len(pieces) != reading.expected:
        return Verdict(Status.INCOMPLETE, None, reading, rules=rules)
    if on_edge := tuple(piece for piece in pieces if piece.label == EDGE):
        return Verdict(Status.REROLL, None, reading, on_edge, rules)
    if unknown := tuple(p for p in pieces if p.label == UNCLEAR or rules.value(p.label) is None):
        return Verdict(Status.UNSURE, None, reading, unknown, rules)
    return Verdict(Status.TOTAL, score((piece.label for piece in pieces), rules), reading, rules=rules)


def typed_reading(labels: Iterable[str], expected: int = PIECE_COUNT) -> Reading:
    """A roll that somebody typed in. It has no picture, so its pieces lie nowhere."""
    return Reading(tuple(Piece(0, 0, 0, label) for label in labels), expected, width=0, height=0)
