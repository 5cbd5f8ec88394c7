"""The moves of the whole game: who shouted, and taking things back."""

from __future__ import annotations

from dataclasses import replace

from granny_cv.errors import GrannyError
from granny_cv.game.ledger import Ledger
from granny_cv.game.match import Match
from granny_cv.language.catalogue import phrase
from granny_cv.language.game_lines import ending_line, payout_line, undone_line
from granny_cv.referee.effects import Say, Step
from granny_cv.referee.events import EndGame, Mark, Move, NewGame, Nobody, Undo, Unmark
from granny_cv.referee.state import Stale, State


def move(state: State, event: Move) -> Step:
    ledger, words = state.ledger, ""
    match event:
        case NewGame(setup) if ledger.game and ledger.game.match == Match(setup):
            pass
        case NewGame(setup, revision):
            _require(revision in (None, ledger.revision))
            ledger = ledger.starting(setup, with_newest=state.newest_place != "earlier")
        case EndGame(revision):
            _require(not ledger.game or revision in (None, ledger.revision))
            ledger = ledger.ending()
        case Undo():
            ledger, words = _undo(ledger, event, state.language)
        case Unmark(roll, player):
            ledger = ledger.scoring(_playing(ledger).unmark(roll, player), ledger.find(roll))
        case Mark() | Nobody():
            ledger, words = _score(ledger, event, state.language)
    return replace(state, ledger=ledger), [Say(words)] if words and ledger != state.ledger else []


def _score(ledger: Ledger, event: Mark | Nobody, language: str) -> tuple[Ledger, str]:
    match, roll = _playing(ledger), ledger.find(event.roll)
    played = match.rounds.get(event.roll)  # it may be older than the rolls that are kept
    outcome = played.outcome if played else roll.outcome() if roll and ledger.can_score(roll) else None
    if not outcome or (isinstance(event, Mark) and event.call not in (None, outcome.call)):
        raise Stale
    number, keeper_unknown = (roll.number, bool(ledger.passed_over(roll))) if roll else (None, False)
    try:
        if isinstance(event, Nobody):
            after, words = match.nobody(event.roll, outcome, number), ""
        else:
            after = match.shout(
                event.roll,
                outcome,
                event.player,
                right=event.right,
                number=number,
                keeper_unknown=keeper_unknown,
            )
            words = payout_line(after, event.roll, event.player, language)
    except GrannyError:
        raise Stale from None
    return ledger.scoring(after), " ".join(filter(None, (words, ending_line(after, language))))


def _undo(ledger: Ledger, event: Undo, language: str) -> tuple[Ledger, str]:
    events = ledger.game.match.events if ledger.game else ()
    if event.steps != len(events) or event.revision not in (None, ledger.revision):
        return ledger, ""
    if ledger.game and events:
        return ledger.step_undone(), undone_line(ledger.game.match, language)
    return (ledger.resuming(), phrase("game-is-back", language)) if ledger.ended else (ledger, "")


def _playing(ledger: Ledger) -> Match:
    if not ledger.game:
        raise Stale
    return ledger.game.match


def _require(condition: bool) -> None:
    if not condition:
        raise Stale
