"""The players overrule the reader."""

from __future__ import annotations

from dataclasses import replace

from granny_cv.game.rolls import Roll, Version
from granny_cv.language.catalogue import phrase
from granny_cv.language.phrases import face_name
from granny_cv.reading import IGNORE
from granny_cv.referee import same_roll, shouts
from granny_cv.referee.calls import call, tell
from granny_cv.referee.effects import Effect, Say, Step, SwapNames
from granny_cv.referee.events import (
    Add,
    Answer,
    AnswerSwap,
    Change,
    Choose,
    Contradicted,
    IsNewRoll,
    Remove,
    Rename,
    Repeat,
)
from granny_cv.referee.sightings import new_roll
from granny_cv.referee.state import Stale, State, SwapOffer

_MOST_PIECES = 64


def change(state: State, event: Change) -> Step:
    roll = state.roll(event.roll, event.revision)
    now, reading = roll.now, roll.now.reading
    match event:
        case Answer(label=label):
            if not (question := state.question(roll)) or label not in question.answers:
                raise Stale
            return _changed(state, roll.changed_to(now.answering(question.piece, label, roll.rules)))
        case Rename(piece=index) | Remove(piece=index) if index not in range(len(reading.pieces)):
            raise Stale
        case Rename(piece=index, label=label):
            if reading.pieces[index].label == label and now.cause == "correction":
                return state, []
            return _changed(state, roll.changed_to(now.answering(reading.pieces[index], label, roll.rules)))
        case Remove(piece=index):
            return _changed(state, roll.changed_to(now.answering(reading.pieces[index], IGNORE, roll.rules)))
        case Add(label=label, at=at):
            is_outside = at and not (-1 <= at[0] <= reading.width + 1 and -1 <= at[1] <= reading.height + 1)
            if is_outside or len(reading.pieces) >= _MOST_PIECES:
                raise Stale
            return _changed(state, roll.changed_to(now.adding(label, at, roll.rules)))
        case Repeat():
            return (
                (state, []) if now.repeated else _changed(state, roll.changed_to(replace(now, repeated=True)))
            )
    return _changed(state, roll.change_undone()) if len(roll.versions) > 1 else (state, [])


def choose(state: State, event: Choose) -> Step:
    roll = state.roll(event.roll)
    rival, roll = roll.rival, replace(roll, rival=None)
    if not rival:
        return state, []
    if event.keep == "after":
        return _changed(state, roll.changed_to(replace(rival, lessons=roll.now.lessons)))
    if event.keep == "before":
        return state.updating(roll), []
    return _split(state, roll, rival)


def settle_twins(state: State, event: IsNewRoll) -> Step:
    roll = state.roll(event.roll)
    if not (double := state.ledger.double_of(roll)):
        return state, []
    if not event.is_new:
        return _merge(state, roll, double)
    state = state.updating(replace(max(roll, double, key=lambda one: one.number), twin=None))
    state, earlier = shouts.let_all_stand(state, state.roll(double.id))
    state, effects = shouts.go_on(state, state.roll(roll.id))
    return state, earlier + effects


def weigh_twins_again(before: State, state: State, roll: Roll) -> Step | None:
    """Once its pieces are all named, the camera's doubt whether it is a new roll may need no question."""
    old, twin = before.ledger.find(roll.id), state.ledger.find(roll.twin or "")
    is_named_now = old and not old.outcome() and roll.outcome() and roll.now.origin == "camera"
    if not (is_named_now and twin and roll.id == state.ledger.rolls[0].id and not state.ledger.is_paid(roll)):
        return None
    match same_roll.by_camera(twin, roll.now.reading, state.came_by):
        case "new":
            state, effects = shouts.let_all_stand(state, twin)
            return state.updating(replace(roll, twin=None)), effects
        case "same" if twin.revealed:
            return _merge(state, roll, twin)
    return None


def offer_swap(state: State, event: Contradicted) -> Step:
    roll = next((roll for roll in state.ledger.rolls if event.lesson in roll.now.lessons), None)
    if not roll:
        return state, []
    return replace(state, swap=SwapOffer(roll.id, (event.taught_as, event.lesson.label))), []


def answer_swap(state: State, event: AnswerSwap) -> Step:
    offer, state = state.swap, replace(state, swap=None)
    if not offer or not event.swap:
        return state, []
    one, other = (face_name(name, state.language) for name in offer.names)
    effects: list[Effect] = [
        SwapNames(offer.names),
        Say(phrase("swapped", state.language, one=one, other=other)),
    ]
    roll = state.roll(offer.roll)
    mended = roll.now.with_names_swapped(*offer.names)
    if _labels(mended) == _labels(roll.now):
        return state, effects
    state, said = _changed(state, roll.changed_to(mended))
    return state, [*effects, *said]


def _labels(version: Version) -> list[str]:
    return [piece.label for piece in version.reading.pieces]


def _changed(state: State, roll: Roll) -> Step:
    state = state.updating(roll).showing(roll)
    return call(state, state.roll(roll.id))


def _merge(state: State, roll: Roll, double: Roll) -> Step:
    """The later sight becomes a rival, so that the players can still choose it, or part the two again."""
    if roll.number > double.number:
        between = [one for one in state.ledger.twins_of(roll) if one.number > double.number]
        double = replace(double, seen=roll.seen or double.seen, rival=replace(roll.now, cause="roll"))
        state = state.updating(double)
    else:
        between = []
    ledger, place = state.ledger, state.newest_place
    for one in (roll, *between):
        ledger = ledger.without(ledger.find(one.id) or one)
    if ledger.rolls[0].id not in (double.id, state.ledger.rolls[0].id):
        place = "earlier"
    watched = double.id if state.watched == roll.id else state.watched
    state = replace(state, ledger=ledger, newest_place=place, watched=watched)
    state, effects = tell(state, state.roll(double.id))
    return state, [Say(phrase("seen-again", state.language, number=double.number)), *effects]


def _split(state: State, roll: Roll, rival: Version) -> Step:
    """The rival becomes the newest roll, and lies wherever the roll was taken to."""
    place = state.newest_place if roll.id == state.ledger.rolls[0].id else "gone"
    first = roll.versions[0]
    roll = replace(roll, seen=None if first.origin == "hand" else first.reading)
    roll_id = f"{roll.id[:12]}-{state.ledger.count + 1}"
    after, effects = new_roll(state.updating(roll), roll_id, replace(rival, cause="roll"))
    if rival.origin == "camera":
        after = replace(after, newest_place=place, looked_away=state.looked_away)
    return after, effects
