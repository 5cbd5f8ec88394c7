"""A verdict as the object that `--json` prints."""

from __future__ import annotations

from typing import Any

from granny_cv.game.questions import question_about
from granny_cv.game.verdict import Status, Verdict, judge, typed_reading
from granny_cv.language.narration import narrate
from granny_cv.language.phrases import announce, explain
from granny_cv.reading import Piece


def as_json(verdict: Verdict, language: str = "en") -> dict[str, Any]:
    """The object that `--json` prints, without its `file` or `time`."""
    result, question = verdict.score, question_about(verdict.reading, verdict.rules)
    return {
        "status": verdict.status.value,
        "total": result.total if result else None,
        "granny_apples": bool(result and result.granny_apples),
        "basket": result.basket if result else 0,
        "message": announce(verdict, language),
        "explanation": explain(result, language) if result else [],
        "narration": [line.text for line in narrate(verdict, language)],
        "pieces": [_piece_as_json(piece) for piece in verdict.reading.pieces],
        "question": question and _place(question.piece) | {"answers": list(question.answers)},
    }


def error_as_json(message: str) -> dict[str, Any]:
    """The same object for a file that could not be used."""
    return as_json(judge(typed_reading([]))) | {"status": Status.ERROR.value, "message": message}


def _place(piece: Piece) -> dict[str, Any]:
    return {name: round(float(getattr(piece, name)), 1) for name in ("x", "y", "radius")}


def _piece_as_json(piece: Piece) -> dict[str, Any]:
    corners = piece.polygon if piece.radius else ()  # a piece that was typed in lies nowhere
    named = {
        "label": piece.label,
        "confidence": round(float(piece.confidence), 3),
        "chances": {label: round(float(chance), 4) for label, chance in piece.chances.items()},
        "outline": [[round(float(x), 1), round(float(y), 1)] for x, y in corners],
    }
    return _place(piece) | named | ({"doubt": piece.doubt.value} if piece.doubt else {})
