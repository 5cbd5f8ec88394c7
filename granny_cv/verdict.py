"""The referee's decision on a reading: a total, or the reason that there is none."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from granny_cv.game.faces import PIECE_COUNT
from granny_cv.game.scoring import Rules, Score, score
from granny_cv.reading import EDGE, UNCLEAR, Piece, Reading
from granny_cv.voice.phrases import announce, explain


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


def judge(reading: Reading, rules: Rules | None = None) -> Verdict:
    rules = rules or Rules()
    pieces = reading.pieces
    if not pieces or len(pieces) != reading.expected:
        return Verdict(Status.INCOMPLETE, None, reading)
    if on_edge := tuple(piece for piece in pieces if piece.label == EDGE):
        return Verdict(Status.REROLL, None, reading, on_edge)
    if unknown := tuple(p for p in pieces if p.label == UNCLEAR or rules.value(p.label) is None):
        return Verdict(Status.UNSURE, None, reading, unknown)
    return Verdict(Status.TOTAL, score((piece.label for piece in pieces), rules), reading)


def typed_reading(labels: Iterable[str], expected: int = PIECE_COUNT) -> Reading:
    """A roll that somebody typed in. It has no picture, so its pieces lie nowhere."""
    return Reading(tuple(Piece(0, 0, 0, label) for label in labels), expected, width=0, height=0)


def as_json(verdict: Verdict, language: str = "en") -> dict[str, Any]:
    """The object that `--json` prints, without its `file` or `time`."""
    result = verdict.score
    return {
        "status": verdict.status.value,
        "total": result.total if result else None,
        "granny_apples": bool(result and result.granny_apples),
        "basket": result.basket if result else 0,
        "message": announce(verdict, language),
        "explanation": explain(result, language) if result else [],
        "pieces": [_piece_as_json(piece) for piece in verdict.reading.pieces],
    }


def error_as_json(message: str) -> dict[str, Any]:
    """The same object for a file that could not be used."""
    return as_json(judge(typed_reading([]))) | {"status": Status.ERROR.value, "message": message}


def _piece_as_json(piece: Piece) -> dict[str, Any]:
    return {
        "x": round(float(piece.x), 1),
        "y": round(float(piece.y), 1),
        "radius": round(float(piece.radius), 1),
        "label": piece.label,
        "confidence": round(float(piece.confidence), 3),
    } | ({"doubt": piece.doubt.value} if piece.doubt else {})
