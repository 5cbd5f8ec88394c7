"""Pieces were seen or entered: a new roll, or more about a known one. One throw is only ever one roll."""

from __future__ import annotations

from dataclasses import replace

from granny_cv.game.decoding import decode
from granny_cv.game.rolls import Roll, Version
from granny_cv.game.verdict import Status
from granny_cv.language.catalogue import phrase
from granny_cv.referee.calls import call, message, tell, tell_of_nudge
from granny_cv.referee.effects import Report, Say, Step
from granny_cv.referee.events import Seen, TableIs
from granny_cv.referee.recognition import lies_as, recognise, same_pattern
from granny_cv.referee.state import State
from granny_cv.tracking.layouts import faces


def see(state: State, event: Seen) -> Step:
    reading = decode(event.version.reading, state.rules)
    event = replace(event, version=replace(event.version, reading=reading))
    seen, rolls = event.version, state.ledger.rolls
    if state.ledger.find(event.id):
        return state, []
    known = next((roll for roll in rolls if event.throw and roll.throw == event.throw), None)
    if known and known is rolls[0] and rolls[1:] and _was_a_bad_view_of(rolls[1], known, seen):
        state, known = replace(state, ledger=replace(state.ledger, rolls=rolls[1:])), rolls[1]
    if known:
        return _see_again(state, known, event, certain=True)
    if event.throw and (
        event.throw == state.practice_throw or any(same_pattern(one, seen.reading) for one in state.practice)
    ):
        return replace(state, practice_throw=event.throw, looked_away=False), []
    if not event.is_news:
        return state, []
    if recognised := recognise(state, seen):
        return _see_again(state, recognised[0], event, certain=recognised[1])
    return new_roll(state, event.id, seen, event.throw)


def new_roll(state: State, roll_id: str, seen: Version, throw: str | None) -> Step:
    by_hand = seen.origin == "hand"  # whoever entered it knows it already
    roll = Roll(
        roll_id,
        state.ledger.count + 1,
        state.rules,
        (seen,),
        None if by_hand else seen.reading,
        throw,
        revealed=by_hand,
    )
    place = "table" if seen.origin == "camera" else seen.origin
    state = replace(state, ledger=state.ledger.adding(roll), newest_place=place, in_view=None)
    if throw:
        state = replace(state, looked_away=False, laid_out=(), test_roll=None)
    return call(state, roll)


def follow_table(state: State, event: TableIs) -> Step:
    place, rolls = state.newest_place, state.ledger.rolls
    if event.now == "shaky":
        return state, [Say(phrase("hold-still", state.language))]
    state = replace(state, table=event.now)
    if event.now == "out-of-sight":
        return replace(
            state, stir="none", looked_away=True, newest_place="unseen" if place == "table" else place
        ), []
    if event.now == "as-told":
        is_back = (
            place == "gone" and not state.looked_away and not state.practice_throw and bool(rolls[0].throw)
        )
        return replace(state, newest_place="table" if is_back else place), []
    if place == "table" or (event.now == "bare" and place == "unseen"):
        place = "gone"
    return replace(state, newest_place=place, looked_away=state.looked_away and event.now != "bare"), []


def _was_a_bad_view_of(earlier: Roll, roll: Roll, seen: Version) -> bool:
    """A camera that has just come back may need a moment to make out the roll that still lies there."""
    return (
        not roll.outcome()
        and not roll.revealed
        and len(roll.versions) == 1
        and lies_as(earlier, seen.reading)
    )


def _see_again(state: State, roll: Roll, event: Seen, certain: bool) -> Step:
    seen, last = event.version, roll.seen
    is_newest = roll.id == state.ledger.rolls[0].id
    if seen.origin == "camera":
        roll = replace(roll, throw=event.throw)
        state = replace(state, looked_away=False, practice_throw=None)
        if is_newest:
            state = replace(state, newest_place="table", in_view=None)
    elif is_newest and state.newest_place != "table":
        state = replace(state, newest_place=seen.origin)
    if seen.origin == "hand":
        return _entered_again(state, roll, seen, certain)

    same_faces = last is not None and faces(last.pieces) == faces(seen.reading.pieces)
    if roll.outcome() or roll.now.repeated:
        if roll.outcome(seen):
            roll = replace(roll, seen=seen.reading)
            if not same_faces:  # else the players have already dealt with this reading
                differs = roll.outcome(seen) != roll.outcome()
                roll = replace(roll, rival=replace(seen, cause="nudge") if differs else None)
        if not certain and not roll.nudged:
            roll = replace(roll, rival=seen)
        state = state.updating(roll)
        if seen.origin == "photo":
            return call(state, roll)
        is_nudge = event.is_news and seen.cause == "nudge" and roll.revealed
        report = [Report(roll, roll.nudged or seen)] if is_nudge else []
        return state, [*(() if same_faces else tell_of_nudge(state, roll)), *report]

    is_unmoved = same_faces and last is not None and same_pattern(last, seen.reading)
    is_rerolled = not is_unmoved and (roll.outcome(seen) or (event.is_news and seen.cause == "reroll"))
    if is_rerolled or seen.origin == "photo":
        roll = replace(roll.rerolled(seen), seen=seen.reading)
        return call(state.updating(roll), roll)
    state = state.updating(roll)
    if (
        is_newest
        and roll.verdict.status is Status.REROLL
        and len(seen.reading.pieces) < seen.reading.expected
    ):
        state = replace(state, in_view=len(seen.reading.pieces))
        return state, [Say(message(state, roll), aloud=False)]
    return state, []


def _entered_again(state: State, roll: Roll, seen: Version, certain: bool) -> Step:
    if faces(seen.reading.pieces) == faces(roll.now.reading.pieces):
        roll = replace(roll, rival=roll.rival if certain else seen)
    elif state.ledger.is_paid(roll):
        roll = replace(roll, rival=seen)
    elif roll.verdict.status is Status.REROLL:
        roll = roll.rerolled(seen)
    else:
        roll = roll.changed_to(replace(seen, cause="correction", lessons=roll.now.lessons))
    return tell(state.updating(roll), roll)
