"""Why: count a revealed roll aloud, a line at a time."""

from __future__ import annotations

from dataclasses import replace

from granny_cv.game.faces import PICTURES
from granny_cv.game.rolls import Roll
from granny_cv.game.rounds import Call
from granny_cv.language.catalogue import phrase
from granny_cv.language.narration import Line, narrate, seconds_to_read
from granny_cv.language.slips import explain_count
from granny_cv.referee.effects import Effect, Later, Reply, Say, Step
from granny_cv.referee.events import CountAloud, CountOn, CountStep
from granny_cv.referee.state import OLD_PLACES, Counting, Stale, State

_NOT_BEGUN = -1
_BEFORE_EXPLAINING = 1.0  # seconds


def start(state: State, event: CountAloud) -> Step:
    if not event.on:
        return replace(state, counting=None), []
    roll = state.roll(event.roll, event.revision)
    if not roll.revealed or not roll.outcome():
        raise Stale
    place = state.place(roll)
    warning = phrase(place, state.language) if place in OLD_PLACES else ""
    if state.policy.speaks_doubts:  # with no screen to light the pieces on, it is one speech
        lines = (line.text for line in narrate(roll.verdict, state.language))
        return state, [Say(" ".join((warning, *lines)).strip())]
    if state.counting and state.counting.roll == roll.id:
        return state, []
    ticket = state.tickets + 1
    state = replace(state.showing(roll), tickets=ticket, counting=Counting(ticket, roll.id, roll.revision))
    state, effects = _say(state)
    return state, [Say(warning), *effects]


def explain(state: State, roll: Roll, said: Call) -> Step:
    """Somebody has counted otherwise."""
    if not (outcome := roll.outcome()):
        raise Stale
    if said == outcome.call:
        words = phrase("counted-right", state.language)
        return state, [Say(words), Reply(words)]
    return _say(_explaining(state, roll, said, line=0))


def after_the_payout(state: State, roll: Roll, said: Call) -> Step:
    """A count that was entered for a turn is told to be right, or explained once the voice is free."""
    if (outcome := roll.outcome()) and said == outcome.call:
        return state, [Say(phrase("counted-right", state.language))]
    state = _explaining(state, roll, said, line=_NOT_BEGUN)
    return state, [Later(_BEFORE_EXPLAINING, CountOn(state.tickets), after_speech=True)]


def step(state: State, event: CountStep) -> Step:
    roll = state.roll(event.roll)
    if not roll.revealed or not roll.outcome():
        raise Stale
    if (
        state.counting
        and state.counting.roll == roll.id
        and not (state.counting.waits and state.counting.said is not None)
    ):
        line = max(0, state.counting.line + event.by)
    else:
        line = 0 if event.by > 0 else len(narrate(roll.verdict, state.language)) - 1
    ticket = state.tickets + 1  # so the timer of a count that was running does nothing
    counting = Counting(ticket, roll.id, roll.revision, line, waits=True)
    return _say(replace(state.showing(roll), tickets=ticket, counting=counting))


def go_on(state: State, event: CountOn) -> Step:
    if not state.counting or state.counting.ticket != event.ticket:
        return state, []
    return _say(replace(state, counting=replace(state.counting, line=state.counting.line + 1)))


def line_now(state: State) -> Line | None:
    counting = state.counting
    roll = counting and state.ledger.find(counting.roll)
    if not counting or not roll or roll.revision != counting.revision:
        return None
    lines = explain_count(counting.said, roll.verdict, state.language)
    return lines[counting.line] if counting.line in range(len(lines)) else None


def _explaining(state: State, roll: Roll, said: Call, line: int) -> State:
    """A slip stays on the screen, so that the child can look at the piece."""
    ticket, is_slip = state.tickets + 1, len(explain_count(said, roll.verdict, state.language)) == 1
    counting = Counting(ticket, roll.id, roll.revision, line, waits=is_slip, said=said)
    return replace(state.showing(roll), tickets=ticket, counting=counting)


def _say(state: State) -> Step:
    if not state.counting or not (line := line_now(state)):
        return replace(state, counting=None), []
    pieces = state.roll(state.counting.roll).now.reading.pieces
    cues = tuple(pieces[at].label for at in line.pieces[-1:] if pieces[at].label in PICTURES)
    pause = Later(seconds_to_read(line.text), CountOn(state.counting.ticket), after_speech=True)
    effects: list[Effect] = [Say(line.text, cues=cues)]
    return state, effects if state.counting.waits else [*effects, pause]
