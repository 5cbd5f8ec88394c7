"""Asking always gets an answer: at once, when the pieces rest, or when a doubt has been settled."""

from __future__ import annotations

from dataclasses import replace

from granny_cv.game.rolls import Roll
from granny_cv.game.verdict import Status
from granny_cv.language.catalogue import phrase
from granny_cv.referee import events
from granny_cv.referee.calls import tell
from granny_cv.referee.effects import Effect, Later, Reply, Say, Step
from granny_cv.referee.moves import claim, objection
from granny_cv.referee.state import Press, Shouter, State

_BETWEEN_CHECKS = 1.0  # seconds
# A press that was kept for longer would give the next roll away.
_CHECKS_OF_A_CALM_TABLE, _MOST_CHECKS = 3, 12


def handle(state: State, event: events.Asking) -> Step:
    match event:
        case events.Reveal(roll, revision):
            return _answer(state, state.roll(roll, revision))
        case events.TimeUp(countdown):
            rolls = state.ledger.rolls
            if countdown != state.countdown or not rolls or rolls[0].revealed:
                return state, []
            return _answer(replace(state, countdown=countdown + 1), rolls[0])
        case events.Ask():
            return _ask(state, ())
        case events.Score(player, right):
            return _score(state, Shouter(player, right))
        case events.StillAsking(ticket, times):
            press = state.press
            is_waiting = press and press.ticket == ticket and not press.roll
            return _go_on_waiting(state, press, times) if press and is_waiting else (state, [])


def after_landing(state: State, effects: list[Effect]) -> Step:
    """A press that waited is answered. One about the roll before, or before a reroll, is over."""
    if not state.press or state.press.roll:
        return replace(state, press=None), effects
    return _answer_once(state, state.ledger.rolls[0], effects)


def after_an_answer(state: State, roll: Roll, effects: list[Effect]) -> Step:
    return _answer_once(state, roll, effects) if state.was_asked(roll) else (state, effects)


def _score(state: State, shouter: Shouter) -> Step:
    roll = _roll_to_mark(state)
    if words := objection(state, roll, shouter.player):
        return state, [Reply(words)]
    if roll and roll.revealed and roll.outcome():
        return claim(state, roll, shouter)
    if roll and state.picked:
        return _answer(replace(state, press=_pressed(state, roll, (shouter,), roll.id)), roll)
    return _ask(state, (shouter,))


def _roll_to_mark(state: State) -> Roll | None:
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
    return None if state.is_stirred or (is_done_with and not state.current) else roll


def _ask(state: State, shouters: tuple[Shouter, ...]) -> Step:
    press = _pressed(state, state.current, shouters)
    return _go_on_waiting(replace(state, tickets=press.ticket, press=press), press, 0)


def _pressed(
    state: State, roll: Roll | None, shouters: tuple[Shouter, ...], about: str | None = None
) -> Press:
    """Those who have already shouted for that roll stand, and more make a tie."""
    before = state.press.shouters if state.press and state.press.roll in (None, roll and roll.id) else ()
    named = {one.player for one in shouters}
    kept = (one for one in before if one.player not in named and not (named and None in (one.player, *named)))
    return Press(state.tickets + 1, (*kept, *shouters), about)


def _go_on_waiting(state: State, press: Press, times: int) -> Step:
    is_blind, is_calm = state.table == "out-of-sight", state.stir == "none" and not state.is_stirred
    gives_up = is_blind or times >= (_CHECKS_OF_A_CALM_TABLE if is_calm else _MOST_CHECKS)
    if roll := _roll_meant(state, gives_up):
        return _answer(state, roll)
    if gives_up:
        key = "cannot-see" if is_blind else "all-blurred" if state.blurred else "no-new-roll"
        words = phrase(key, state.language)
        if key == "no-new-roll" and state.policy.has_play_area:
            words = phrase("none-in-area", state.language)
        return replace(state, press=None), [Say(words), Reply(words)]
    effects: list[Effect] = [Later(_BETWEEN_CHECKS, events.StillAsking(press.ticket, times + 1))]
    if not times:
        effects.append(Say(phrase("one-moment", state.language), aloud=False))
    elif state.stir == "hand" and not (press.hand_named or state.blurred):
        # Not at once: a thrower's hand leaves by itself.
        press = replace(press, hand_named=True)
        effects.append(Say(phrase("hand-in-way", state.language)))
    return replace(state, press=replace(press, roll=None)), effects


def _roll_meant(state: State, gives_up: bool) -> Roll | None:
    if roll := state.current:
        if roll.revealed and state.is_stirred:
            return None
        is_settled = roll.outcome() and (state.newest_place == "table" or not roll.revealed)
        return roll if is_settled or gives_up or state.stir == "none" else None
    kept = state.ledger.rolls[0] if state.on_show else None
    if not kept or kept.revealed or kept.now.repeated:
        return None
    return kept if gives_up or (state.table == "bare" and state.stir == "none") else None


def _answer_once(state: State, roll: Roll, effects: list[Effect]) -> Step:
    """It takes the place of what was already going to be said of that roll."""
    state, answer = _answer(state, roll)
    return state, answer + [one for one in effects if not (isinstance(one, Say) and one.roll)]


def _answer(state: State, roll: Roll) -> Step:
    press = state.press
    if press and (press.roll != roll.id if press.roll else roll.id != state.ledger.rolls[0].id):
        return tell(state, roll) if not state.question(roll) else _answer(replace(state, press=None), roll)
    if not roll.outcome():
        is_over = roll.verdict.status is Status.REROLL or roll.now.repeated
        return tell(replace(state, press=None if is_over else replace(press or Press(0), roll=roll.id)), roll)
    state, effects = tell(replace(state, press=None), roll)
    for shouter in press.shouters if press else ():
        state, more = claim(state, state.roll(roll.id), shouter)
        effects += more
    return state, effects
