"""Asking always gets an answer: at once, when the pieces rest, or when a doubt has been settled."""

from __future__ import annotations

from dataclasses import replace

from granny_cv.game.rolls import Roll, Shouter
from granny_cv.game.verdict import Status
from granny_cv.language.catalogue import phrase
from granny_cv.referee import counting, events, shouts
from granny_cv.referee.calls import tell
from granny_cv.referee.effects import Effect, Later, Reply, Say, Step
from granny_cv.referee.moves import objection
from granny_cv.referee.state import Press, Stale, State

_BETWEEN_CHECKS = 1.0  # seconds
# A press that was kept for longer would give the next roll away.
_CHECKS_OF_A_CALM_TABLE, _MOST_CHECKS = 3, 12


def handle(state: State, event: events.Asking) -> Step:
    match event:
        case events.Reveal(roll, revision):
            return _answer(state, state.roll(roll, revision))
        case events.TimeUp(countdown):
            rolls = state.ledger.rolls
            if countdown != state.countdown or not rolls or rolls[0].revealed or state.shows_recap:
                return state, []
            return _answer(replace(state, countdown=countdown + 1), rolls[0])
        case events.Ask():
            return _ask(state, ())
        case events.Score(player, right):
            return _score(state, Shouter(player, right))
        case events.Counted():
            return _counted(state, event)
        case events.StillAsking(ticket, times):
            press = state.press
            return _go_on_waiting(state, press, times) if press and press.ticket == ticket else (state, [])


def answer_in_place_of(state: State, roll: Roll, effects: list[Effect]) -> Step:
    """The answer takes the place of what was already going to be said of that roll."""
    state, answer = _answer(state, roll)
    return state, answer + [one for one in effects if not (isinstance(one, Say) and one.roll)]


def roll_to_mark(state: State) -> Roll | None:
    """The roll on show or, with None, the next: that may have come, or the one on show is done with."""
    roll = state.on_show
    if not roll or roll.now.repeated:
        return None
    if state.picked:
        return roll
    if not roll.revealed:
        return state.current
    is_unseen = state.newest_place in ("unseen", "earlier")
    is_done_with = (is_unseen and state.ledger.is_paid(roll)) or not state.ledger.can_score(roll)
    may_be_next = state.is_stirred or (state.table == "partial" and state.ledger.is_paid(roll))
    return None if may_be_next or (is_done_with and not state.current) else roll


def whose_count(state: State, roll: Roll) -> int | None:
    """When taking turns, the player who is to enter a count for this hidden roll."""
    game = state.ledger.game
    if not game or not game.match.setup.take_turns or state.was_asked(roll) or not state.is_ready(roll):
        return None
    player = state.ledger.turn(roll)
    return None if objection(state, roll, player) else player


def _score(state: State, shouter: Shouter) -> Step:
    roll = roll_to_mark(state)
    if words := objection(state, roll, shouter.player):
        return state, [Reply(words)]
    if roll and roll.revealed and roll.outcome():
        roll = replace(roll, shouters=shouts.joined(roll.shouters, [shouter]))
        return shouts.go_on(state.updating(roll), roll)
    return _answer(state, roll, shouter) if roll and (state.picked or roll.asked) else _ask(state, (shouter,))


def _counted(state: State, event: events.Counted) -> Step:
    roll = state.roll(event.roll, event.revision)
    if roll.revealed:
        return counting.explain(state, roll, event.said)
    if (player := whose_count(state, roll)) is None:
        raise Stale
    return _answer(state, roll, Shouter(player, said=event.said))


def _ask(state: State, shouters: tuple[Shouter, ...]) -> Step:
    press = Press(state.tickets + 1, shouts.joined(state.press.shouters if state.press else (), shouters))
    return _go_on_waiting(replace(state, tickets=press.ticket, press=press), press, 0)


def _go_on_waiting(state: State, press: Press, times: int) -> Step:
    is_blind, is_calm = state.table == "out-of-sight", state.stir == "none" and not state.is_stirred
    gives_up = is_blind or times >= (_CHECKS_OF_A_CALM_TABLE if is_calm else _MOST_CHECKS)
    if roll := _roll_meant(state, gives_up):
        return _answer(state, roll)
    if gives_up:
        words = phrase(_why_there_is_no_roll(state), state.language)
        return replace(state, press=None), [Say(words), Reply(words)]
    effects: list[Effect] = [Later(_BETWEEN_CHECKS, events.StillAsking(press.ticket, times + 1))]
    if not times:
        effects.append(Say(phrase("one-moment", state.language), aloud=False))
    elif state.stir == "hand" and not (press.hand_named or state.blurred):
        # Not at once: a thrower's hand leaves by itself.
        press = replace(press, hand_named=True)
        effects.append(Say(phrase("hand-in-way", state.language)))
    return replace(state, press=press), effects


def _why_there_is_no_roll(state: State) -> str:
    if state.table == "out-of-sight":
        return "cannot-see"
    if state.blurred:
        return "all-blurred"
    if state.table == "partial":
        return "only-some"
    return "none-in-area" if state.policy.has_play_area else "no-new-roll"


def _roll_meant(state: State, gives_up: bool) -> Roll | None:
    if roll := state.current:
        if roll.revealed and state.is_stirred:
            return None
        is_settled = roll.outcome() and (state.newest_place == "table" or not roll.revealed)
        return roll if is_settled or gives_up or state.stir == "none" else None
    kept = replace(state, picked=None).on_show
    if not kept or kept.revealed or kept.now.repeated or state.table == "partial":
        return None
    return kept if gives_up or (state.table == "bare" and state.stir == "none") else None


def _answer(state: State, roll: Roll, *shouters: Shouter) -> Step:
    if state.press and roll.id == state.ledger.rolls[0].id:
        shouters, state = (*state.press.shouters, *shouters), replace(state, press=None)
    if roll.verdict.status is Status.REROLL or roll.now.repeated:  # its race is still to come
        return tell(state, roll)
    objections = {one: objection(state, roll, one.player) for one in shouters}
    allowed = (one for one in shouters if not objections[one])
    roll = replace(roll, asked=True, shouters=shouts.joined(roll.shouters, allowed))
    state, told = tell(state.updating(roll), roll)
    state, paid = shouts.go_on(state, state.roll(roll.id))
    return state, [*told, *paid, *(Reply(words) for words in objections.values() if words)]
