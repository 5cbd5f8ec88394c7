"""Keeps each player's first buzz, for the roll on the table or the one that is landing."""

from __future__ import annotations

from dataclasses import replace

from granny_cv.game.buzzes import Buzz
from granny_cv.game.verdict import Status
from granny_cv.referee.effects import Later, Step
from granny_cv.referee.events import BuzzLapses
from granny_cv.referee.state import State

_EARLIEST = 2.0  # seconds before a roll is read. A quick player can beat the camera, but not by more


def buzz(state: State, event: Buzz) -> Step:
    game, roll = state.ledger.game, state.current
    if roll and roll.verdict.status is Status.REROLL:
        roll = None
    if not game or (roll and roll.revealed) or event.player not in _racers(state):
        return state, []
    roll_id = roll.id if roll else None
    buzzes = state.buzzes if state.buzzed_roll == roll_id else ()
    if any(other.player == event.player for other in buzzes):
        return state, []
    state = replace(state, buzzes=(*buzzes, event), buzzed_roll=roll_id)
    return state, [] if roll else [Later(_EARLIEST, BuzzLapses(event))]


def lapse(state: State, event: BuzzLapses) -> State:
    kept = tuple(other for other in state.buzzes if state.buzzed_roll or other != event.buzz)
    return replace(state, buzzes=kept)


def after_landing(state: State) -> State:
    return replace(
        state, buzzes=() if state.buzzed_roll else state.buzzes, buzzed_roll=state.ledger.rolls[0].id
    )


def _racers(state: State) -> list[int]:
    ledger = state.ledger
    assert ledger.game
    roll = state.current
    unknown = bool(roll and ledger.passed_over(roll))
    return ledger.game.match.may_shout("", keeper_unknown=unknown)
