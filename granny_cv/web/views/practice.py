"""Practice as the page gets it. A question holds nothing of its answer."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from granny_cv.game.apple_row import Row, row_of
from granny_cv.game.faces import BIRD, WORM, piece_count
from granny_cv.game.practice import Guess, Level, faces_at, keypad, verdict_on
from granny_cv.game.rolls import right_call
from granny_cv.game.rounds import Call
from granny_cv.game.scoring import WORM_HALF, Rules, score
from granny_cv.language.catalogue import catalogue, phrase
from granny_cv.language.narration import Line, remark
from granny_cv.language.phrases import the_face, total_sentences
from granny_cv.language.slips import explain_count
from granny_cv.names import plain_name
from granny_cv.reading import Reading
from granny_cv.web.views.parts import FaceView, Part, PieceView, Shot, face_view, piece_view, worths_in

Outcome = Literal["right", "wrong", "asked"]


@dataclass(frozen=True)
class InForce:
    """All that practice takes from the real table."""

    rules: Rules
    language: str
    inventory: Mapping[str, int]

    def pieces(self, most: int | None) -> int:
        return min(piece_count(self.inventory), most or piece_count(self.inventory))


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
    set_size: int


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
    working: list[str]


class PracticeSheet(Part, frozen=True):
    language: str
    faces: list[FaceView]
    rules: list[str]  # what the faces' worths do not tell
    rolls: list[SheetRoll]


def question_view(reading: Reading, level: Level, most: int | None, table: InForce) -> PracticeQuestion:
    keys = keypad(level, table.inventory, table.rules)
    return PracticeQuestion(
        table.language,
        phrase("practice.question", table.language),
        _drawn(reading, table.language),
        KeypadView(keys.most, keys.half, keys.minus, _can_be_all_up(level, most, table)),
        _faces("pictures", table),
        table.pieces(most),
        piece_count(table.inventory),
    )


def answer_view(labels: Sequence[str], guess: Guess | None, table: InForce) -> PracticeAnswer:
    """With no guess, the child has asked to be shown."""
    total = _sum(labels, table)
    outcome: Outcome = "asked" if not guess else "right" if guess.call == total.call else "wrong"
    said = guess.call if guess and outcome == "wrong" else None
    opening = remark(_reply("asked" if outcome == "right" else outcome, total, table), 0)
    return PracticeAnswer(
        table.language,
        outcome,
        guess.call if guess else None,
        _reply(outcome, total, table),
        total,
        worths_in(score(labels, table.rules)),
        [opening, *_narrated(labels, table, said)],
    )


def sheet_view(readings: Sequence[Reading], level: Level, most: int | None, table: InForce) -> PracticeSheet:
    rolls = []
    for reading in readings:
        labels = [piece.label for piece in reading.pieces]
        working = [line.text for line in _narrated(labels, table)]
        rolls.append(SheetRoll(_drawn(reading, table.language), _sum(labels, table), working))
    return PracticeSheet(table.language, _faces(level, table), _rules_in_words(level, most, table), rolls)


def words_about(labels: Sequence[str], guess: Guess | None, table: InForce) -> set[str]:
    """All that the voice may be asked to say of this roll."""
    answer = answer_view(labels, guess, table)
    return {phrase("practice.question", table.language), answer.text, *(line.text for line in answer.lines)}


def _can_be_all_up(level: Level, most: int | None, table: InForce) -> bool:
    is_whole_set = table.pieces(most) == piece_count(table.inventory)
    return is_whole_set and keypad(level, table.inventory, table.rules).granny_apples


def _rules_in_words(level: Level, most: int | None, table: InForce) -> list[str]:
    faces, language = set(map(plain_name, faces_at(level, table.inventory, table.rules))), table.language
    rules = [
        phrase(
            "practice.rule-bird-worm" if (by, face) == (BIRD, WORM) else "practice.rule-cancels",
            language,
            by=the_face(by, language),
            name=the_face(face, language),
        )
        for face, cancellers in table.rules.cancellers().items()
        for by in cancellers
        if {face, by} <= faces
    ]
    if WORM_HALF in table.rules.advanced and {BIRD, WORM} <= faces:
        rules.append(catalogue(language)["page"][f"rule.{WORM_HALF}-hint"])
    return rules + [phrase("practice.rule-all-up", language)] * _can_be_all_up(level, most, table)


def _reply(outcome: Outcome, total: PracticeSum, table: InForce) -> str:
    return phrase(f"practice.{outcome}", table.language, total=total.message)


def _narrated(labels: Sequence[str], table: InForce, said: Call | None = None) -> list[Line]:
    return explain_count(said, verdict_on(labels, table.inventory, table.rules), table.language)


def _sum(labels: Sequence[str], table: InForce) -> PracticeSum:
    scored = verdict_on(labels, table.inventory, table.rules).score
    assert scored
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
