"""Practice as the page gets it. A question holds nothing of its answer."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, get_args

from granny_cv.game.apple_row import Row, row_of
from granny_cv.game.faces import piece_count
from granny_cv.game.practice import Guess, Level, faces_at, keypad
from granny_cv.game.rolls import right_call
from granny_cv.game.rounds import Call
from granny_cv.game.scoring import Rules, score
from granny_cv.game.verdict import judge, typed_reading
from granny_cv.language.catalogue import phrase
from granny_cv.language.narration import Line, narrate, remark
from granny_cv.language.phrases import total_sentences
from granny_cv.reading import Reading
from granny_cv.web.views.parts import FaceView, Part, PieceView, Shot, face_view, piece_view, worths_in

Outcome = Literal["right", "wrong", "asked"]


@dataclass(frozen=True)
class InForce:
    """All that practice takes from the real table."""

    rules: Rules
    language: str
    inventory: Mapping[str, int]


class KeypadView(Part, frozen=True):
    most: int
    half: bool
    minus: bool
    granny_apples: bool


class DrawnRoll(Shot, frozen=True):
    pieces: list[PieceView]


class PracticeQuestion(Part, frozen=True):
    language: str
    text: str
    roll: DrawnRoll
    keypad: KeypadView
    faces: list[FaceView]  # to enter a roll by hand
    piece_count: int


class PracticeSum(Part, frozen=True):
    call: Call
    row: Row
    basket: int
    message: str


class PracticeAnswer(Part, frozen=True):
    language: str
    outcome: Outcome
    guess: Call | None
    text: str
    sum: PracticeSum
    worths: dict[str, str]
    lines: list[Line]  # the first shows the empty plate


class SheetRoll(Part, frozen=True):
    roll: DrawnRoll
    sum: PracticeSum


class PracticeSheet(Part, frozen=True):
    language: str
    faces: list[FaceView]
    rolls: list[SheetRoll]


def question_view(reading: Reading, level: Level, table: InForce) -> PracticeQuestion:
    keys = keypad(level, table.inventory, table.rules)
    return PracticeQuestion(
        table.language,
        phrase("practice.question", table.language),
        _drawn(reading, table.language),
        KeypadView(keys.most, keys.half, keys.minus, keys.granny_apples),
        _faces("pictures", table),
        piece_count(table.inventory),
    )


def answer_view(labels: Sequence[str], guess: Guess | None, table: InForce) -> PracticeAnswer:
    """With no guess, the child has asked to be shown."""
    total = _sum(labels, table)
    outcome: Outcome = "asked" if not guess else "right" if guess.call == total.call else "wrong"
    opening = remark(_reply("asked" if outcome == "right" else outcome, total, table), 0)
    return PracticeAnswer(
        table.language,
        outcome,
        guess.call if guess else None,
        _reply(outcome, total, table),
        total,
        worths_in(score(labels, table.rules)),
        [opening, *_narrated(labels, table)],
    )


def sheet_view(readings: Sequence[Reading], level: Level, table: InForce) -> PracticeSheet:
    rolls = [
        SheetRoll(_drawn(reading, table.language), _sum([piece.label for piece in reading.pieces], table))
        for reading in readings
    ]
    return PracticeSheet(table.language, _faces(level, table), rolls)


def words_about(labels: Sequence[str], table: InForce) -> set[str]:
    """All that the voice may be asked to say of this roll."""
    replies = (_reply(outcome, _sum(labels, table), table) for outcome in get_args(Outcome))
    lines = (line.text for line in _narrated(labels, table))
    return {phrase("practice.question", table.language), *replies, *lines}


def _reply(outcome: Outcome, total: PracticeSum, table: InForce) -> str:
    return phrase(f"practice.{outcome}", table.language, total=total.message)


def _narrated(labels: Sequence[str], table: InForce) -> list[Line]:
    return narrate(judge(typed_reading(labels, len(labels)), table.rules), table.language)


def _sum(labels: Sequence[str], table: InForce) -> PracticeSum:
    scored = score(labels, table.rules)
    message = total_sentences(scored, table.language)[0]
    return PracticeSum(right_call(scored), row_of(scored.halves), scored.basket, message)


def _drawn(reading: Reading, language: str) -> DrawnRoll:
    pieces = [piece_view(piece, piece.label, language) for piece in reading.pieces]
    return DrawnRoll(None, int(reading.width), int(reading.height), pieces)


def _faces(level: Level, table: InForce) -> list[FaceView]:
    return [
        face_view(face, table.rules, table.inventory, table.language)
        for face in faces_at(level, table.inventory, table.rules)
    ]
