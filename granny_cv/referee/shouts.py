"""Shouts wait on their roll until it has a total, is surely a new round, and somebody has checked them."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from granny_cv.game.rolls import Roll, Shouter
from granny_cv.language.catalogue import phrase
from granny_cv.language.game_lines import call_in_words, did_they_say
from granny_cv.referee import counting
from granny_cv.referee.effects import Effect, Later, Say, Step
from granny_cv.referee.events import Judge, Unanswered
from granny_cv.referee.moves import TIME_TO_OBJECT, claim
from granny_cv.referee.state import Stale, State


def joined(before: Iterable[Shouter], more: Iterable[Shouter]) -> tuple[Shouter, ...]:
    """More make a tie, and the one who was named last comes last. "Nobody" takes the place of them all."""
    shouters = tuple(before)
    for new in more:
        others = (one for one in shouters if new.player is not None and one.player not in (None, new.player))
        shouters = (*others, new)
    return shouters


def go_on(state: State, roll: Roll) -> Step:
    """Ask what must still be asked before they are paid, or else pay them."""
    outcome = roll.outcome()
    if not (roll.shouters and outcome and roll.revealed and state.ledger.game):
        return state, []
    if state.ledger.double_of(roll):
        return state, [Say(phrase("ask-new-roll", state.language))]
    if not roll.unchecked:
        return _pay(state, roll)
    setup, call = state.ledger.game.match.setup, call_in_words(outcome.call, state.language)
    question = Say(did_they_say(setup, roll.unchecked, call, state.language))
    return state, [question, *(last_chance(roll) if len(roll.shouters) > 1 else ())]


def judge(state: State, event: Judge) -> Step:
    roll = state.roll(event.roll)
    verdicts: dict[int | None, bool] = {one: one in event.right for one in (*event.right, *event.wrong)}
    if not verdicts.keys() <= {one.player for one in roll.shouters}:
        raise Stale
    shouters = (
        Shouter(one.player, verdicts[one.player]) if one.player in verdicts else one for one in roll.shouters
    )
    roll = replace(roll, shouters=tuple(shouters))
    if not roll.outcome():  # a question about a piece comes first
        return state.updating(roll), [Say(phrase("noted", state.language), aloud=False)]
    state, effects = go_on(state.updating(roll), roll)
    return replace(state, claim=None), effects


def last_chance(roll: Roll) -> list[Effect]:
    """After a tie, or once the pieces are picked up, a shout that nobody objects to counts as right."""
    timer = Later(TIME_TO_OBJECT, Unanswered(roll.id, roll.shouters), after_speech=True)
    return [timer] if roll.unchecked else []


def time_is_up(state: State, event: Unanswered) -> Step:
    roll = state.ledger.find(event.roll)
    if not roll or roll.shouters != event.shouters:
        return state, []
    return (state, last_chance(roll)) if state.counting else let_all_stand(state, roll)


def let_all_stand(state: State, roll: Roll) -> Step:
    if not (roll.shouters and roll.outcome() and roll.revealed) or state.ledger.double_of(roll):
        return state, []
    state, effects = _pay(state, roll)
    return replace(state, claim=None), effects


def _pay(state: State, roll: Roll) -> Step:
    shouters, roll = roll.shouters, replace(roll, shouters=())
    state, effects = state.updating(roll), list[Effect]()
    for shouter in shouters:
        state, more = claim(state, roll, shouter)
        effects += more
        if shouter.said is not None:
            state, more = counting.after_the_payout(state, roll, shouter.said)
            effects += more
    return state, effects
