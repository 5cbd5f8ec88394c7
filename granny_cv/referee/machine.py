"""The one way in: `apply`."""

from __future__ import annotations

from dataclasses import replace

from granny_cv.game.buzzes import Buzz
from granny_cv.game.ledger import Ledger
from granny_cv.game.match import Match
from granny_cv.language.game_lines import change_line
from granny_cv.referee import asking, buzzers, corrections, counting, events, sightings
from granny_cv.referee.calls import restart_countdown
from granny_cv.referee.effects import Effect, Learn, Save, Say, Step
from granny_cv.referee.moves import let_stand, move
from granny_cv.referee.state import Claim, State


def apply(state: State, event: events.Event) -> Step:
    """Raises Stale for an event that no longer fits. One that has already been applied changes nothing."""
    after, effects = _handle(state, event)
    if isinstance(event, events.Practise):
        return after, effects
    old, new = state.ledger, after.ledger
    # A mark tells its own payout, and after a recount the tokens are already right.
    is_said = isinstance(event, events.NewGame | events.Mark | events.Nobody | events.Recount)
    if old.game and new.game and old.ended == new.ended and not is_said:
        then, now = (_as_paid(game.match, state.claim, after.claim) for game in (old.game, new.game))
        effects.append(Say(change_line(then, now, after.language)))
    after, effects = _follow_up(state, event, after, effects)
    new = after.ledger
    effects = _in_one_breath(effects) + _lessons(old, new)
    if any(isinstance(one, Say) for one in effects) and not isinstance(
        event, events.CountAloud | events.CountOn
    ):
        after = replace(after, counting=None)
    if after.swap and not _still_contradicts(after):
        after = replace(after, swap=None)
    if new != old and after.parked is None and (new.game or new.ended):
        effects.append(Save(new))
    return after, effects


def _handle(state: State, event: events.Event) -> Step:
    match event:
        case events.Seen():
            return sightings.see(state, event)
        case events.TableIs():
            return sightings.follow_table(state, event)
        case events.Stirring(now, blurred):
            return replace(state, stir=now, blurred=blurred), []
        case events.Reveal() | events.Ask() | events.StillAsking() | events.TimeUp():
            return asking.handle(state, event)
        case events.Unopposed():
            return let_stand(state, event)
        case events.CountAloud():
            return counting.start(state, event)
        case events.CountOn():
            return counting.go_on(state, event)
        case Buzz():
            return buzzers.buzz(state, event)
        case events.BuzzLapses():
            return buzzers.lapse(state, event), []
        case events.Configure():
            return _configure(state, event)
        case events.Practise(on):
            return _practise(state, on), []
        case events.LaidOut(reading):
            return replace(state, laid_out=(*state.laid_out[-3:], reading)), []
        case events.Choose():
            return corrections.choose(state, event)
        case events.Contradicted():
            return corrections.offer_swap(state, event)
        case events.AnswerSwap():
            return corrections.answer_swap(state, event)
    return corrections.change(state, event) if isinstance(event, events.Change) else move(state, event)


def _as_paid(match: Match, *claims: Claim | None) -> Match:
    """No tokens have moved yet for a claim that is open."""
    for claim in filter(None, claims):
        match = match.unmark(claim.roll, claim.player)
    return match


def _follow_up(before: State, event: events.Event, state: State, effects: list[Effect]) -> Step:
    if isinstance(event, events.Answer):
        return asking.after_an_answer(state, state.roll(event.roll), effects)
    old, new = ([roll.versions[0] for roll in one.ledger.rolls[:1]] for one in (before, state))
    if isinstance(event, events.Seen) and old != new:
        return asking.after_landing(buzzers.after_landing(state), effects)
    return state, effects


def _configure(state: State, event: events.Configure) -> Step:
    """New rules reach the roll on show, unless it has been paid. A new policy takes effect at once."""
    before, state = state, replace(state, rules=event.rules, language=event.language, policy=event.policy)
    before, state = (replace(one, inventory=event.inventory) for one in (before, state))
    if state == before or not state.ledger.rolls:
        return state, []
    roll = state.ledger.rolls[0]
    if not state.ledger.is_paid(roll):
        roll = replace(roll, rules=event.rules)
    state, timer = restart_countdown(state.updating(roll), roll)
    return state, [timer] if timer else []


def _practise(state: State, on: bool) -> State:
    if not on and state.parked is None:
        return state
    real = state.ledger if state.parked is None else state.parked
    return State(
        Ledger() if on else real,
        state.rules,
        state.language,
        state.policy,
        parked=real if on else None,
        laid_out=state.laid_out,
        test_roll=state.ledger.rolls[0].seen if state.ledger.rolls and not on else None,
        countdown=state.countdown + 1,
        inventory=state.inventory,
        tickets=state.tickets,
    )


def _in_one_breath(effects: list[Effect]) -> list[Effect]:
    """A new phrase cuts off one that waits its turn, and a screen shows only the last."""
    said = [one for one in effects if isinstance(one, Say) and one.text]
    said = [one for one in said if one.aloud] or said
    rest: list[Effect] = [one for one in effects if not isinstance(one, Say)]
    if not said:
        return rest
    roll = next((one.roll for one in said if one.roll), None)
    sentences = tuple(sentence for one in said for sentence in one.sentences or [one.text])
    cues = tuple(cue for one in said for cue in one.cues)
    return [Say(" ".join(sentences), said[0].aloud, roll, sentences, said[0].language, cues), *rest]


def _lessons(old: Ledger, new: Ledger) -> list[Effect]:
    """The profile holds the lessons of each roll as it now stands."""
    pairs = [(before.now.lessons, roll.now.lessons) for roll in new.rolls if (before := old.find(roll.id))]
    withdrawn = tuple(lesson for before, now in pairs for lesson in before if lesson not in now)
    added = tuple(lesson for before, now in pairs for lesson in now if lesson not in before)
    return [Learn(withdrawn, added)] if withdrawn or added else []


def _still_contradicts(state: State) -> bool:
    assert state.swap
    roll = state.ledger.find(state.swap.roll)
    return bool(roll and any(lesson.label in state.swap.names for lesson in roll.now.lessons))
