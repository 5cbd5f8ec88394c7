"""The moves of the whole game: who shouted, and taking things back. `payouts` says what they change."""

from __future__ import annotations

from dataclasses import replace

from granny_cv.errors import GrannyError
from granny_cv.game.ledger import Ledger
from granny_cv.game.match import Match
from granny_cv.game.rolls import Roll, Shouter
from granny_cv.game.rounds import Call
from granny_cv.language.catalogue import phrase
from granny_cv.language.game_lines import question_line, undone_line
from granny_cv.referee.effects import Later, Reply, Say, Step
from granny_cv.referee.events import (
    BringBack,
    EndGame,
    Mark,
    Move,
    NewGame,
    Nobody,
    Recount,
    Undo,
    Unmark,
    Unopposed,
)
from granny_cv.referee.state import Claim, Stale, State

TIME_TO_OBJECT = 4.0  # seconds


def move(state: State, event: Move) -> Step:
    """Any move that changes the game closes an open claim."""
    roll = state.on_show
    if isinstance(event, Undo) and event.revision == state.ledger.revision and roll and roll.shouters:
        return _take_the_shouts_back(state, roll)
    ledger = _moved(state, event)
    if ledger == state.ledger:
        is_at_start = isinstance(event, Undo) and event.revision == ledger.revision
        return state, [Reply(phrase("nothing-to-undo", state.language))] if is_at_start else []
    after = replace(state, ledger=ledger, claim=None)
    if isinstance(event, Undo):
        words = undone_line(state.ledger, ledger, state.language)
        return after, [Say(words), Reply(words)]
    if isinstance(event, NewGame | EndGame | BringBack):
        press = after.press and replace(after.press, shouters=())
        after = replace(
            after, ledger=ledger.without_shouters(), press=press, buzzes=(), picked=None, counting=None
        )
    if isinstance(event, Mark):
        after = replace(after, named_last=Claim(event.roll, event.player))
    return after, []


def objection(state: State, roll: Roll | None, player: int | None) -> str:
    """Why that player, or nobody, cannot be marked for this roll or, with None, for the next. Else empty."""
    ledger, language = state.ledger, state.language
    if not ledger.game:
        return phrase("no-game", language)
    match, may_shout = ledger.game.match, ledger.may_shout(roll)
    played = match.rounds.get(roll.id) if roll else None
    if player is not None and player >= len(match.setup.players):
        return phrase("no-such-player", language, number=player + 1)
    if match.questions and not played:
        return f"{phrase('answer-first', language)} {question_line(match, language)}"
    if not may_shout:
        return phrase("game-over" if match.over else "before-the-game", language)
    if player is None:
        return phrase("already-marked", language) if played and played.shouts else ""
    key = "not-your-turn" if match.setup.take_turns else "sits-out"
    return "" if player in may_shout else phrase(key, language, name=match.setup.players[player])


def claim(state: State, roll: Roll, shouter: Shouter) -> Step:
    """Pay or fine. The voice keeps a prize back for a moment, since a tie or an objection may follow."""
    if words := objection(state, roll, shouter.player):
        return state, [Reply(words)]
    player, outcome, right = shouter.player, roll.outcome(), shouter.right is not False
    assert outcome
    mark = Nobody(roll.id) if player is None else Mark(roll.id, player, right, outcome.call)
    ledger = _score(state.ledger, mark, shouter.said)
    state = replace(state, named_last=None if player is None else Claim(roll.id, player))
    if ledger == state.ledger:
        return state, [Reply(phrase("already-so", state.language))]
    if player is None or not right or shouter.said is not None:
        return replace(state, ledger=ledger, claim=None), []
    return _wait_for_objections(replace(state, ledger=ledger), Claim(roll.id, player))


def let_stand(state: State, event: Unopposed) -> Step:
    if state.claim != event.claim:
        return state, []
    if state.counting and not state.counting.waits:
        return _wait_for_objections(state, event.claim)
    return replace(state, claim=None), []


def _take_the_shouts_back(state: State, roll: Roll) -> Step:
    ledger = state.ledger.updating(replace(roll, shouters=()))
    words = phrase("undid-shout", state.language)
    return replace(state, ledger=replace(ledger, revision=ledger.revision + 1)), [Say(words), Reply(words)]


def _wait_for_objections(state: State, made: Claim) -> Step:
    return replace(state, claim=made), [Later(TIME_TO_OBJECT, Unopposed(made), after_speech=True)]


def _moved(state: State, event: Move) -> Ledger:
    ledger = state.ledger
    match event:
        case NewGame(setup) if ledger.game and ledger.game.match == Match(setup):
            return ledger
        case NewGame(setup, revision):
            _require(revision == ledger.revision)
            return ledger.starting(setup, with_newest=state.current is not None)
        case EndGame(revision):
            _require(not ledger.game or revision == ledger.revision)
            return ledger.ending()
        case BringBack(revision):
            return ledger.resuming() if ledger.ended and revision == ledger.revision else ledger
        case Undo(revision):  # two people who tap at once take back one step
            return ledger.step_undone() if _playing(ledger).events and revision == ledger.revision else ledger
        case Unmark(roll, player):
            return ledger.scoring(_playing(ledger).unmark(roll, player), ledger.find(roll))
        case Recount(player, halves):
            return ledger.scoring(_playing(ledger).recount(player, halves))
    return _score(ledger, event)


def _score(ledger: Ledger, event: Mark | Nobody, said: Call | None = None) -> Ledger:
    match, roll = _playing(ledger), ledger.find(event.roll)
    played = match.rounds.get(event.roll)  # it may be older than the rolls that are kept
    outcome = played.outcome if played else roll.outcome() if roll and ledger.can_score(roll) else None
    if not outcome or (isinstance(event, Mark) and event.call != outcome.call):
        raise Stale
    _require(not roll or not (roll.shouters or ledger.double_of(roll)))  # a question comes first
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
                said=said,
            )
    except GrannyError:
        raise Stale from None
    return ledger.scoring(after)


def _playing(ledger: Ledger) -> Match:
    if not ledger.game:
        raise Stale
    return ledger.game.match


def _require(condition: bool) -> None:
    if not condition:
        raise Stale
