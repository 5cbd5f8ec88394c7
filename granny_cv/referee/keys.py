"""What a key, or a typed line, means. The page and the terminal both send them as they come."""

from __future__ import annotations

from dataclasses import replace
from typing import Literal

from granny_cv.game.buzzes import Buzz
from granny_cv.game.questions import Question
from granny_cv.game.rolls import Roll
from granny_cv.language.catalogue import phrase
from granny_cv.language.phrases import face_name
from granny_cv.names import plain_name
from granny_cv.referee import events
from granny_cv.referee.effects import Reply
from granny_cv.referee.events import SPACE, Event, Key
from granny_cv.referee.state import LastNumber, State

BUZZER_KEYS = "altvpm"  # far apart, so that several hands fit
YES, _WRONG = "+", "x"
_STEPS: dict[str, Literal[-1, 1]] = {"ArrowLeft": -1, "ArrowRight": 1}
_TOO_QUICK = 0.5  # seconds: nobody has read a question by then


def meaning(state: State, key: Key) -> tuple[State, Event | Reply]:
    name = plain_name(key.key)
    if key.key == SPACE:
        return replace(state, last_number=None), of_space(state)
    roll = state.on_show
    if key.key in _STEPS and roll and roll.revealed and roll.outcome():
        return state, events.CountStep(roll.id, _STEPS[key.key])
    if key.key == YES and (offer := on_offer(state)):
        return state, offer
    if len(name) == 1 and name.isascii() and name.isdigit():
        return _of_a_number(state, name, key.at)
    if (asked := _asked(state)) and (label := _answers(asked[1], state.language).get(name)):
        return state, events.Answer(asked[0].id, asked[0].revision, label)
    if state.ledger.game and name == _WRONG:
        return state, _of_wrong(state)
    if state.policy.buzzers and key.at is not None and len(name) == 1 and name in BUZZER_KEYS:
        return state, Buzz(BUZZER_KEYS.index(name), key.at, key.slack, key.device)
    return state, _reply(state, "line-unused" if key.at is None else "key-unused")


def of_space(state: State) -> events.Ask | events.Reveal | events.CountAloud | events.NewGame:
    """It is for the roll that is being played, if there may be one. Otherwise it is for the roll on show."""
    roll, current = state.on_show, state.current
    if state.counting:
        return events.CountAloud(state.counting.roll, state.counting.revision, on=False)
    game, is_hidden = state.ledger.game, current and not current.revealed
    if game and game.match.over and not (state.claim or is_hidden or state.picked):
        return events.NewGame(game.match.setup, state.ledger.revision)
    if not roll or roll.now.repeated or state.is_stirred or is_hidden:
        return events.Ask()
    if not current and state.table == "bare" and state.policy.speaks_doubts:  # no screen shows the last total
        return events.Reveal(roll.id, roll.revision)
    if not state.picked and not current and (state.table != "out-of-sight" or not roll.revealed):
        return events.Ask()
    if roll.revealed and roll.outcome() and not (roll.nudged and state.policy.speaks_doubts):
        return events.CountAloud(roll.id, roll.revision, on=True)
    return events.Reveal(roll.id, roll.revision)


def on_offer(state: State) -> events.AnswerSwap | events.Choose | None:
    """What `YES` agrees to."""
    if state.swap:
        return events.AnswerSwap(swap=True)
    roll = state.on_show
    if not roll or not roll.rival or (roll.nudged and not roll.revealed):
        return None
    return events.Choose(roll.id, "after" if roll.nudged else "both")


def _of_a_number(state: State, digit: str, at: float | None) -> tuple[State, Event | Reply]:
    last, asked = state.last_number, _asked(state)
    quick = last if last and at is not None and abs(at - last.at) < _TOO_QUICK else None
    if quick and quick.answered and (asked or quick.key == digit):
        return state, _reply(state, "too-quick")
    if quick:
        asked = None  # the number before has only just brought the question up, so this one is a tie
    if at is not None:
        state = replace(state, last_number=LastNumber(digit, at, answered=bool(asked)))
    if asked:
        roll, question = asked
        label = _answers(question, state.language).get(digit)
        no_answer = _reply(state, "no-such-answer", most=len(question.answers))
        return state, events.Answer(roll.id, roll.revision, label) if label else no_answer
    return state, events.Score(int(digit) - 1 if int(digit) else None)


def _of_wrong(state: State) -> Event | Reply:
    """It is about whoever was named last, or else whoever has the turn."""
    game, roll = state.ledger.game, state.on_show
    assert game
    if state.press and state.press.shouters and (player := state.press.shouters[-1].player) is not None:
        return events.Score(player, right=False)
    last = state.claim.roll if state.claim else roll.id if roll and not state.is_stirred else ""
    if (played := game.match.rounds.get(last)) and played.shouts:
        return events.Mark(last, played.shouts[-1].player, False, played.outcome.call)
    if game.match.setup.take_turns:
        is_open = roll and not state.ledger.is_paid(roll) and not state.is_stirred
        return events.Score(state.ledger.turn(roll if is_open else None), right=False)
    return _reply(state, "number-first")


def _asked(state: State) -> tuple[Roll, Question] | None:
    roll = state.on_show
    question = roll and state.open_question(roll)
    return (roll, question) if roll and question else None


def _answers(question: Question, language: str) -> dict[str, str]:
    return {
        plain_name(word): label
        for number, label in enumerate(question.answers, 1)
        for word in (label, face_name(label, language), str(number))
    }


def _reply(state: State, key: str, **blanks: object) -> Reply:
    return Reply(phrase(key, state.language, **blanks))
