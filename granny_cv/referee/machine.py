"""The one way in: `apply`."""

from __future__ import annotations

from dataclasses import replace

from granny_cv.game.buzzes import Buzz
from granny_cv.game.ledger import Ledger
from granny_cv.game.rolls import Roll, Version
from granny_cv.language.catalogue import phrase
from granny_cv.reading import Reading
from granny_cv.referee import asking, buzzers, corrections, counting, events, keys, payouts, shouts, sightings
from granny_cv.referee.calls import restart_countdown
from granny_cv.referee.effects import Effect, Learn, Reply, Save, Say, Step
from granny_cv.referee.moves import let_stand, move
from granny_cv.referee.prompts import open_prompt
from granny_cv.referee.state import Stale, State

_KEPT_LAYOUTS = 4


def apply(state: State, event: events.Event) -> Step:
    """Raises Stale for an event that no longer fits. One that has already been applied changes nothing."""
    if isinstance(event, events.Key):
        return _press(state, event)
    if isinstance(event, events.Decide):
        prompt = open_prompt(state)
        if not prompt or prompt.id != event.prompt or not (meant := prompt.yes if event.yes else prompt.no):
            raise Stale
        return apply(state, meant)
    if isinstance(event, events.Rehearse):
        closed, paid = payouts.announce(state, event, replace(state, claim=None))
        return _rehearse(closed, event.on), paid
    after, effects = _follow_up(state, event, *_handle(state, event))
    after, paid = payouts.announce(state, event, after)
    # A count that waits has no voice for a payout to cut off.
    interruptions = effects if after.counting and after.counting.waits else effects + paid
    old, new = state.ledger, after.ledger
    effects = _in_one_breath(effects + paid) + _lessons(old, new)
    if after.counting == state.counting and any(isinstance(one, Say) for one in interruptions):
        after = replace(after, counting=None)
    if after.swap and not _still_contradicts(after):
        after = replace(after, swap=None)
    if new != old and after.parked is None:
        effects.append(Save(new))
    return after, effects


def _press(state: State, key: events.Key) -> Step:
    """No press goes unanswered."""
    meant = keys.meaning(state, key)
    if isinstance(meant, Reply):
        return state, [meant]
    after, effects = apply(state, meant)
    return after, effects if effects or after != state else [Reply(phrase("already-so", state.language))]


def _handle(state: State, event: events.Event) -> Step:
    match event:
        case events.Seen():
            return sightings.see(state, event)
        case events.TableIs():
            return sightings.follow_table(state, event)
        case events.Stirring(now, blurred):
            return replace(state, stir=now, blurred=blurred), []
        case events.Judge():
            return shouts.judge(state, event)
        case events.Unanswered():
            return shouts.time_is_up(state, event)
        case events.IsNewRoll():
            return corrections.settle_twins(state, event)
        case events.ShowRecap():
            return replace(state, recap_at=state.ledger.revision, picked=None, counting=None, claim=None), []
        case events.Unopposed():
            return let_stand(state, event)
        case events.CountAloud():
            return counting.start(state, event)
        case events.CountStep():
            return counting.step(state, event)
        case events.CountOn():
            return counting.go_on(state, event)
        case Buzz():
            return buzzers.buzz(state, event)
        case events.BuzzLapses():
            return buzzers.lapse(state, event)
        case events.Configure():
            return _configure(state, event)
        case events.Show(roll):
            after = state.showing(state.roll(roll)) if roll else replace(state, picked=None)
            return replace(after, counting=state.counting if after == state else None), []
        case events.LaidOut(reading):
            return _with_layout(state, reading), []
        case events.Choose():
            return corrections.choose(state, event)
        case events.Contradicted():
            return corrections.offer_swap(state, event)
        case events.AnswerSwap():
            return corrections.answer_swap(state, event)
    if isinstance(event, events.Asking):
        return asking.handle(state, event)
    if isinstance(event, events.Change):
        return corrections.change(state, event)
    assert isinstance(event, events.Move)
    return move(state, event)


def _follow_up(before: State, event: events.Event, state: State, effects: list[Effect]) -> Step:
    """Whoever has asked for a total gets it, as soon as whatever held it back is out of the way."""
    if not isinstance(event, events.Change | events.Seen) or not state.ledger.rolls:
        return state, effects
    roll = state.ledger.rolls[0] if isinstance(event, events.Seen) else state.roll(event.roll)
    if weighed := corrections.weigh_twins_again(before, state, roll):
        state, more = weighed
        if not state.ledger.find(roll.id):
            return replace(state, press=None), more
        roll, effects = state.roll(roll.id), effects + more
    old = before.ledger.find(roll.id)
    if isinstance(event, events.Change):
        is_wanted = state.was_asked(roll) or (isinstance(event, events.Add) and roll.outcome() is not None)
        is_due = is_wanted and old is not None and roll.revision != old.revision and not roll.now.repeated
    elif not old or old.versions[0] != roll.versions[0]:  # it has landed
        state, is_due = buzzers.after_landing(state), roll.asked or state.press is not None
    else:
        is_due = roll.revealed and not old.revealed
    return asking.answer_in_place_of(state, roll, effects) if is_due else (state, effects)


def _configure(state: State, event: events.Configure) -> Step:
    """New rules reach the newest roll, unless its total is out. A new policy takes effect at once."""
    before, state = state, replace(state, rules=event.rules, language=event.language, policy=event.policy)
    if state == before or not state.ledger.rolls:
        return state, []
    roll = state.ledger.rolls[0]
    if not roll.revealed:
        roll = replace(roll, rules=event.rules)
    state, timer = restart_countdown(state.updating(roll), roll)
    return state, [timer] if timer else []


def _rehearse(state: State, on: bool) -> State:
    if not on and state.parked is None:
        return state
    real = state.ledger if state.parked is None else state.parked
    laid_out = tuple(one for one in state.laid_out if not one.number)  # not an earlier test roll
    if not on:
        laid_out = (*state.ledger.rolls[:1], *laid_out)
    return State(
        Ledger() if on else real,
        state.rules,
        state.language,
        state.policy,
        parked=real if on else None,
        laid_out=laid_out,
        countdown=state.countdown + 1,
        tickets=state.tickets,
    )


def _with_layout(state: State, reading: Reading) -> State:
    layout = Roll(f"layout-{state.tickets}", 0, state.rules, (Version(reading),), reading)
    return replace(state, laid_out=(layout, *state.laid_out)[:_KEPT_LAYOUTS], tickets=state.tickets + 1)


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
    words = Say(" ".join(sentences), said[0].aloud, roll, sentences, said[0].language, cues)
    return [replace(words, must_be_heard=any(one.must_be_heard for one in said)), *rest]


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
