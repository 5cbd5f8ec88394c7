"""Keeps each player's first buzz, for the roll on the table or the one that is landing."""

from __future__ import annotations

from dataclasses import replace

from granny_cv.game.buzzes import Buzz
from granny_cv.game.verdict import Status
from granny_cv.language.catalogue import phrase
from granny_cv.referee.effects import Later, Reply, Step
from granny_cv.referee.events import BuzzLapses
from granny_cv.referee.moves import objection
from granny_cv.referee.state import State

# Seconds before a roll is read. A quick player can beat the camera, but not by more. A photo takes longer.
_EARLIEST, _EARLIEST_FOR_A_PHOTO = 2.0, 60.0


def buzz(state: State, event: Buzz) -> Step:
    roll, is_blind = state.current, state.table == "out-of-sight"
    if roll and (roll.verdict.status is Status.REROLL or (roll.revealed and (is_blind or state.is_stirred))):
        roll = None
    if words := objection(state, roll, event.player):
        return state, [Reply(words)]
    if roll and roll.revealed:
        return state, [_to(state, event, "buzz-late")]
    roll_id = roll.id if roll else None
    buzzes = state.buzzes if state.buzzed_roll == roll_id else ()
    if any(other.player == event.player for other in buzzes):
        return state, [Reply(phrase("already-so", state.language))]
    assert state.ledger.game
    event = replace(event, at=event.at - state.ledger.game.match.setup.seat(event.player).lead)
    state = replace(state, buzzes=(*buzzes, event), buzzed_roll=roll_id)
    return state, [] if roll else [Later(_EARLIEST_FOR_A_PHOTO if is_blind else _EARLIEST, BuzzLapses(event))]


def lapse(state: State, event: BuzzLapses) -> Step:
    if state.buzzed_roll or event.buzz not in state.buzzes:
        return state, []
    kept = tuple(other for other in state.buzzes if other != event.buzz)
    return replace(state, buzzes=kept), [_to(state, event.buzz, "buzz-early")]


def after_landing(state: State) -> State:
    return replace(
        state, buzzes=() if state.buzzed_roll else state.buzzes, buzzed_roll=state.ledger.rolls[0].id
    )


def _to(state: State, buzz: Buzz, key: str) -> Reply:
    assert state.ledger.game
    return Reply(phrase(key, state.language, name=state.ledger.game.match.setup.players[buzz.player]))
