"""The rolls as the page gets them. A kept-back total is left out, so no page can tell it."""

from __future__ import annotations

import math

from msgspec.structs import replace

from granny_cv.game.apple_row import Row, row_of
from granny_cv.game.buzzes import Placing, placings
from granny_cv.game.faces import surplus
from granny_cv.game.ledger import Ledger
from granny_cv.game.questions import Question
from granny_cv.game.rolls import Roll
from granny_cv.game.rounds import Call
from granny_cv.game.verdict import Status
from granny_cv.language.narration import Line
from granny_cv.language.phrases import face_name, question_words, step_title
from granny_cv.reading import Piece, Reading
from granny_cv.referee.answers import choices, progress
from granny_cv.referee.asking import whose_count
from granny_cv.referee.calls import message
from granny_cv.referee.counting import line_now
from granny_cv.referee.events import Ask, Ending
from granny_cv.referee.keys import of_space
from granny_cv.referee.state import Place, State
from granny_cv.tracking.layouts import faces
from granny_cv.web.views.parts import (
    Named,
    Outlined,
    Part,
    PieceView,
    Ring,
    Shot,
    outlined,
    piece_view,
    ring,
    worths_in,
)


class StepView(Part, frozen=True):
    label: str
    text: str
    halves: int
    running: int


class AnswerView(Named, frozen=True):
    key: str | None
    offered: bool
    guessed: bool


class QuestionView(Part, frozen=True):
    piece: Outlined
    text: str
    number: int
    of: int
    answers: list[AnswerView]


class NudgeView(Shot, frozen=True):
    call: Call | None
    before: Ring | None
    after: Ring | None


class RoundView(Part, frozen=True):
    scored: bool
    right: list[int]
    wrong: list[int]
    may_shout: list[int]


class RollView(Shot, frozen=True, kw_only=True):
    id: str
    number: int
    revision: int
    place: Place
    by_camera: bool
    status: Status
    revealed: bool
    kept_back: bool
    takes_space: bool
    question: QuestionView | None
    counting: Line | None
    row: Row
    buzzes: list[Placing]
    shouters: list[int]  # who are waiting for it
    counter: int | None  # the player whose turn it is to enter a count
    repeated: bool
    changed: bool
    expected: int
    pieces: list[PieceView]
    rings: list[Ring]  # where to zoom to, which gives nothing away
    message: str | None
    call: Call | None
    basket: int
    steps: list[StepView]
    surplus: list[str]
    nudge: NudgeView | None
    seen_again: bool
    round: RoundView | None
    double: str | None  # the roll that this may be over again
    unscored: bool
    skipped: bool


def roll_view(state: State, roll: Roll) -> RollView:
    language, ledger, verdict, reading = state.language, state.ledger, roll.verdict, roll.now.reading
    question = state.open_question(roll)
    kept_back = state.is_ready(roll) and not question and not roll.revealed
    score = None if kept_back else verdict.score
    outcome = None if kept_back else roll.outcome()
    labels = [piece.label for piece in reading.pieces] if score else []
    is_unscored = ledger.can_score(roll) and not ledger.is_paid(roll)

    worths = worths_in(score) if score else {}

    def piece(one: Piece) -> PieceView:
        is_culprit = one in verdict.culprits
        label = one.label if roll.revealed or is_culprit else None
        return replace(piece_view(one, label, language), trouble=is_culprit, worth=worths.get(label or ""))

    return RollView(
        roll.now.photo and roll.now.photo.url,
        int(reading.width),
        int(reading.height),
        id=roll.id,
        number=roll.number,
        revision=roll.revision,
        place=state.place(roll),
        by_camera=roll.versions[0].origin == "camera",
        status=verdict.status,
        revealed=roll.revealed,
        kept_back=kept_back,
        takes_space=_takes_space(state, roll),
        question=_question(roll, question, language) if question else None,
        counting=line_now(state) if state.counting and state.counting.roll == roll.id else None,
        row=row_of(score.halves) if score else (),
        rings=[ring(one) for one in reading.pieces],
        buzzes=placings(state.buzzes) if state.buzzed_roll == roll.id else [],
        shouters=[one.player for one in roll.shouters if one.player is not None],
        counter=whose_count(state, roll),
        repeated=roll.now.repeated,
        changed=len(roll.versions) > 1,
        expected=reading.expected,
        pieces=[] if kept_back else [piece(one) for one in reading.pieces],
        message=None if kept_back else message(state, roll),
        call=outcome.call if outcome else None,
        basket=score.basket if score else 0,
        steps=[
            StepView(step.label, step_title(step, language), step.halves, step.running)
            for step in (score.telling_steps if score else ())
        ],
        surplus=[face_name(label, language) for label in surplus(labels, dict(reading.inventory))],
        nudge=_nudge(roll),
        seen_again=bool(roll.rival and not roll.nudged),
        round=_round(ledger, roll),
        double=double.id if (double := ledger.double_of(roll)) else None,
        unscored=is_unscored,
        skipped=is_unscored and any(ledger.is_paid(one) for one in ledger.rolls if one.number > roll.number),
    )


def _takes_space(state: State, roll: Roll) -> bool:
    if isinstance(meant := of_space(state), Ask):
        return not (roll.revealed or state.picked)
    return not isinstance(meant, Ending) and meant.roll == roll.id


def _question(roll: Roll, question: Question, language: str) -> QuestionView:
    answers = [
        AnswerView(
            one.label, face_name(one.label, language), one.key, one.offered, one.label in question.guesses
        )
        for one in choices(question, roll.rules)
    ]
    return QuestionView(
        outlined(question.piece), question_words(question, language), *progress(roll), answers
    )


def _nudge(roll: Roll) -> NudgeView | None:
    if not (nudged := roll.nudged):
        return None
    outcome = roll.outcome(nudged) if roll.revealed else None
    return NudgeView(
        nudged.photo and nudged.photo.url,
        int(nudged.reading.width),
        int(nudged.reading.height),
        call=outcome.call if outcome else None,
        before=_changed_piece(roll.now.reading, nudged.reading),
        after=_changed_piece(nudged.reading, roll.now.reading),
    )


def _changed_piece(reading: Reading, other: Reading) -> Ring | None:
    """Of the faces that `other` has fewer of, the piece that lies furthest from its like there."""

    def distance(piece: Piece) -> float:
        alike = [one for one in other.pieces if one.label == piece.label]
        return min((math.hypot(one.x - piece.x, one.y - piece.y) for one in alike), default=math.inf)

    more = faces(reading.pieces) - faces(other.pieces)
    piece = max((one for one in reading.pieces if one.label in more), key=distance, default=None)
    return ring(piece) if piece else None


def _round(ledger: Ledger, roll: Roll) -> RoundView | None:
    if not ledger.game or not ledger.can_score(roll):
        return None
    played = ledger.game.match.rounds.get(roll.id)
    return RoundView(
        scored=played is not None,
        right=played.players(right=True) if played else [],
        wrong=played.players(right=False) if played else [],
        may_shout=ledger.may_shout(roll),
    )
