"""The one thing that is open for the players to answer. Every screen shows it, and the keys answer it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from granny_cv.game.match import Match
from granny_cv.game.rolls import Roll
from granny_cv.game.rounds import Call
from granny_cv.referee import events
from granny_cv.referee.state import State

Kind = Literal[
    "piece",  # What is this?
    "new-roll",  # Is this a new roll?
    "who",  # Who said it first?
    "turn",  # Did the player whose turn it is say it?
    "said",  # Did those whose keys were pressed say it?
    "changed",  # A paid roll was corrected. Did this player say what it is now worth?
    "paid",  # The round is over, though a tie can still be added
    "last-round",  # likewise, and it ended the game
    "recap",
]


@dataclass(frozen=True)
class Prompt:
    """Two have the same `id` only if a key that was meant for one would do for the other."""

    kind: Kind
    id: str
    roll: str | None = None
    call: Call | None = None
    players: tuple[int, ...] = ()
    yes: events.Event | None = None
    no: events.Event | None = None


def open_prompt(state: State) -> Prompt | None:
    roll, game = state.on_show, state.ledger.game
    if state.shows_recap:
        return Prompt("recap", f"recap:{state.ledger.revision}")
    if roll and state.open_question(roll):
        return Prompt("piece", f"piece:{roll.id}:{roll.revision}", roll.id)
    if game and game.match.questions:
        played, player = game.match.questions[0]
        name = f"changed:{played.roll}:{player}:{played.outcome.call}"
        return _checking("changed", name, played.roll, played.outcome.call, player)
    if game and roll and state.ledger.can_score(roll) and not (state.press and not state.picked):
        return _of_the_round(state, game.match, roll)
    return None


def _of_the_round(state: State, match: Match, roll: Roll) -> Prompt:
    outcome, ledger = roll.outcome(), state.ledger
    assert outcome
    call, name = outcome.call, f"round:{roll.id}:{roll.revision}"
    if ledger.double_of(roll):
        yes, no = (events.IsNewRoll(roll.id, answer) for answer in (True, False))
        return Prompt("new-roll", f"new-roll:{roll.id}", roll.id, call, yes=yes, no=no)
    if players := roll.unchecked:
        right, wrong = events.Judge(roll.id, right=players), events.Judge(roll.id, wrong=players)
        return Prompt("said", f"said:{name}:{players}", roll.id, call, players, right, wrong)
    if match.over and roll.id == match.last_roll:
        return Prompt("last-round", f"last-{name}", roll.id, call)
    if roll.id in match.rounds:
        return Prompt("paid", name, roll.id, call)
    if match.setup.take_turns:
        return _checking("turn", name, roll.id, call, ledger.turn(roll))
    return Prompt("who", name, roll.id, call)


def _checking(kind: Kind, name: str, roll: str, call: Call, player: int) -> Prompt:
    yes, no = (events.Mark(roll, player, right, call) for right in (True, False))
    return Prompt(kind, name, roll, call, (player,), yes, no)
