"""The rolls and the score as the page gets them. A kept-back total is left out, so no page can tell it."""

from __future__ import annotations

import math
from dataclasses import asdict
from typing import Any

from granny_cv.game.buzzes import placings
from granny_cv.game.faces import surplus
from granny_cv.game.ledger import Ledger
from granny_cv.game.match import Match, Payout
from granny_cv.game.questions import Question
from granny_cv.game.rolls import Roll
from granny_cv.game.scoring import Rules, Step
from granny_cv.language.game_lines import ending_line
from granny_cv.language.numbers import apples_in_figures
from granny_cv.language.phrases import face_name, question_words, step_title
from granny_cv.reading import Piece, Reading
from granny_cv.referee.calls import message
from granny_cv.referee.counting import line_now
from granny_cv.referee.state import State
from granny_cv.tracking.layouts import faces

Json = dict[str, Any]


def worth(label: str, rules: Rules) -> str | None:
    halves = rules.value(label)
    return None if halves is None else apples_in_figures(halves).replace("-", "−")


def piece_view(piece: Piece, label: str | None, language: str) -> Json:
    place = {"x": float(piece.x), "y": float(piece.y), "radius": float(piece.radius)}
    return place | {"label": label, "name": label and face_name(label, language)}


def roll_view(state: State, roll: Roll) -> Json:
    language, ledger, verdict, reading = state.language, state.ledger, roll.verdict, roll.now.reading
    question = state.open_question(roll)
    kept_back = state.is_ready(roll) and not question and not roll.revealed
    score = None if kept_back else verdict.score
    outcome = None if kept_back else roll.outcome()
    labels = [piece.label for piece in reading.pieces] if score else []
    is_unscored = ledger.can_score(roll) and not ledger.is_paid(roll)

    def piece(one: Piece) -> Json:
        is_culprit = one in verdict.culprits
        label = one.label if roll.revealed or is_culprit else None
        return piece_view(one, label, language) | {
            "trouble": is_culprit,
            "worth": label and worth(label, roll.rules),
        }

    return {
        "id": roll.id,
        "number": roll.number,
        "revision": roll.revision,
        "place": state.place(roll),
        "byCamera": roll.versions[0].origin == "camera",
        "status": verdict.status.value,
        "revealed": roll.revealed,
        "keptBack": kept_back,
        "question": _question(question, language) if question else None,
        "counting": _counting(state, roll),
        "buzzes": [asdict(one) for one in placings(state.buzzes)] if state.buzzed_roll == roll.id else [],
        "claimed": bool(state.claim and state.claim.roll == roll.id),
        "repeated": roll.now.repeated,
        "changed": len(roll.versions) > 1,
        "photo": roll.now.photo and roll.now.photo.url,
        "width": int(reading.width),
        "height": int(reading.height),
        "expected": reading.expected,
        "pieces": [] if kept_back else [piece(one) for one in reading.pieces],
        "message": None if kept_back else message(state, roll),
        "call": outcome and outcome.call,
        "basket": score and score.basket,
        "steps": [_step(step, language) for step in score.telling_steps] if score else [],
        "surplus": [face_name(label, language) for label in surplus(labels, state.inventory or {})],
        "nudge": _nudge(roll),
        "seenAgain": bool(roll.rival and not roll.nudged),
        "round": _round(ledger, roll),
        "unscored": is_unscored,
        "skipped": is_unscored
        and any(ledger.is_paid(one) for one in ledger.rolls if one.number > roll.number),
    }


def game_view(match: Match, language: str) -> Json:
    setup, standing = match.setup, match.standing
    changes = _changes(match.payouts[-1]) if match.payouts else [0] * len(setup.players)
    questions = [{"roll": one.roll, "player": who, "call": one.outcome.call} for one, who in match.questions]
    return {
        "players": [
            {"name": name, "apples": apples, "change": change}
            for name, apples, change in zip(setup.players, standing.apples, changes, strict=True)
        ],
        "keeper": standing.keeper,
        "basket": standing.basket,
        "goal": setup.goal,
        "orchard": standing.orchard,
        "takeTurns": setup.take_turns,
        "penalty": setup.penalty,
        "steps": len(match.events),
        "question": questions[0] if questions else None,
        "winners": match.winners,
        "ending": ending_line(match, language),
        "leftOut": match.left_out,
    }


def _step(step: Step, language: str) -> Json:
    return {
        "label": step.label,
        "text": step_title(step, language),
        "halves": step.halves,
        "running": step.running,
    }


def _question(question: Question, language: str) -> Json:
    return {
        "piece": piece_view(question.piece, None, language),
        "text": question_words(question, language),
        "guesses": len(question.guesses),
        "answers": [{"label": label, "name": face_name(label, language)} for label in question.answers],
    }


def _counting(state: State, roll: Roll) -> Json | None:
    line = line_now(state) if state.counting and state.counting.roll == roll.id else None
    return asdict(line) if line else None


def _nudge(roll: Roll) -> Json | None:
    if not roll.nudged:
        return None
    outcome = roll.outcome(roll.nudged) if roll.revealed else None
    return {
        "photo": roll.nudged.photo and roll.nudged.photo.url,
        "call": outcome and outcome.call,
        "moved": roll.nudged.origin == "camera",
        "width": int(roll.nudged.reading.width),
        "before": _changed_piece(roll.now.reading, roll.nudged.reading),
        "after": _changed_piece(roll.nudged.reading, roll.now.reading),
    }


def _changed_piece(reading: Reading, other: Reading) -> Json | None:
    """Of the faces that `other` has fewer of, the piece that lies furthest from its like there."""

    def distance(piece: Piece) -> float:
        alike = [one for one in other.pieces if one.label == piece.label]
        return min((math.hypot(one.x - piece.x, one.y - piece.y) for one in alike), default=math.inf)

    more = faces(reading.pieces) - faces(other.pieces)
    piece = max((one for one in reading.pieces if one.label in more), key=distance, default=None)
    return piece_view(piece, None, "en") if piece else None


def _round(ledger: Ledger, roll: Roll) -> Json | None:
    if not ledger.game or not ledger.can_score(roll):
        return None
    match, passed_over = ledger.game.match, ledger.passed_over(roll)
    played = match.rounds.get(roll.id)
    paid = next((paid for paid in match.payouts if paid.round is played), None)
    turns_passed = sum(earlier.revealed for earlier in passed_over)
    return {
        "scored": played is not None,
        "right": played.players(right=True) if played else [],
        "wrong": played.players(right=False) if played else [],
        "last": played.shouts[-1].player if played and played.shouts else None,
        "mayShout": match.may_shout(roll.id, roll.number, bool(passed_over)),
        "turn": (match.standing_before(roll.number).keeper + turns_passed) % len(match.setup.players),
        "changes": paid and _changes(paid),
    }


def _changes(paid: Payout) -> list[int]:
    return [now - then for now, then in zip(paid.after.apples, paid.before.apples, strict=True)]
