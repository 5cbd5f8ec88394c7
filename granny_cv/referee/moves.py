"""The moves of the whole game: who shouted, and taking things back."""

from __future__ import annotations

from dataclasses import replace

from granny_cv.errors import GrannyError
from granny_cv.game.ledger import Ledger
from granny_cv.game.match import Match
from granny_cv.language.catalogue import phrase
from granny_cv.language.game_lines import next_line, payout_line, undone_line
from granny_cv.referee.effects import Effect, Later, Say, Step
from granny_cv.referee.events import EndGame, Mark, Move, NewGame, Nobody, Recount, Undo, Unmark, Unopposed
from granny_cv.referee.state import Claim, Stale, State

_TIME_TO_OBJECT = 4.0  # seconds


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
        case Recount():
            ledger = _recount(ledger, event)
        case Mark(roll, player, right=True, is_claim=True) if not state.claim:
            return claim(state, roll, player)
        case Mark() | Nobody():
            ledger = _score(ledger, event)
            if ledger == state.ledger:
                return state, []
            players = [event.player] if isinstance(event, Mark) else []
            if state.claim and state.claim.roll == event.roll:  # its payout has not been said yet
                players, state = [state.claim.player, *players], replace(state, claim=None)
            state = replace(state, ledger=ledger)
            return state, _announce(state, event.roll, list(dict.fromkeys(players)))
    return replace(state, ledger=ledger), [Say(words)] if words and ledger != state.ledger else []


def claim(state: State, roll: str, player: int) -> Step:
    try:
        ledger = _score(state.ledger, Mark(roll, player, right=True))
    except Stale:  # the total is still worth having
        return state, []
    if ledger == state.ledger:
        return state, []
    after, waiting = _wait_for_objections(replace(state, ledger=ledger), Claim(roll, player))
    unsaid = _announce(state, state.claim.roll, [state.claim.player]) if state.claim else []
    return after, unsaid + waiting


def let_stand(state: State, event: Unopposed) -> Step:
    if state.claim != event.claim:
        return state, []
    if state.counting:
        return _wait_for_objections(state, event.claim)
    return replace(state, claim=None), _announce(state, event.claim.roll, [event.claim.player])


def _wait_for_objections(state: State, made: Claim) -> Step:
    return replace(state, claim=made), [Later(_TIME_TO_OBJECT, Unopposed(made), after_speech=True)]


def _announce(state: State, roll: str, players: list[int]) -> list[Effect]:
    """In the language of the player who was marked last."""
    match = state.ledger.game.match if state.ledger.game else None
    played = next((paid.round for paid in match.payouts if paid.round.roll == roll), None) if match else None
    if not match or not played:
        return []
    players = [player for player in players if any(shout.player == player for shout in played.shouts)]
    language = (players and match.setup.seat(players[-1]).language) or state.language
    lines = [
        *(payout_line(match, roll, player, language) for player in players),
        next_line(match, roll, language),
    ]
    is_wrong = players and players[-1] in played.players(right=False)
    cues = ("win",) if match.over else ("wrong",) if is_wrong else ()
    return [Say(" ".join(filter(None, lines)), language=language, cues=cues)]


def _recount(ledger: Ledger, event: Recount) -> Ledger:
    recounted = ledger.scoring(_playing(ledger).recount(event.player, event.halves))
    _require(recounted == ledger or event.revision in (None, ledger.revision))
    return recounted


def _score(ledger: Ledger, event: Mark | Nobody) -> Ledger:
    match, roll = _playing(ledger), ledger.find(event.roll)
    played = match.rounds.get(event.roll)  # it may be older than the rolls that are kept
    outcome = played.outcome if played else roll.outcome() if roll and ledger.can_score(roll) else None
    if not outcome or (isinstance(event, Mark) and event.call not in (None, outcome.call)):
        raise Stale
    number, keeper_unknown = (roll.number, bool(ledger.passed_over(roll))) if roll else (None, False)
    try:
        if isinstance(event, Nobody):
            after = match.nobody(event.roll, outcome, number)
        else:
            after = match.shout(
                event.roll,
                outcome,
                event.player,
                right=event.right,
                number=number,
                keeper_unknown=keeper_unknown,
            )
    except GrannyError:
        raise Stale from None
    return ledger.scoring(after)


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
