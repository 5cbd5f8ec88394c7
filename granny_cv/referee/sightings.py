"""Pieces were seen or entered: a new roll, or more about a known one. One throw is only ever one roll."""

from __future__ import annotations

from dataclasses import replace

from granny_cv.game.decoding import decode
from granny_cv.game.rolls import Roll, Version
from granny_cv.game.verdict import Status
from granny_cv.language.catalogue import phrase
from granny_cv.reading import UNCLEAR
from granny_cv.referee.calls import call, message, tell, tell_of_nudge
from granny_cv.referee.effects import Effect, Report, Say, Step
from granny_cv.referee.events import Seen, TableIs
from granny_cv.referee.resemblance import mostly_in_place, with_known_faces
from granny_cv.referee.state import State
from granny_cv.referee.which_throw import Identity, Known, which_throw
from granny_cv.tracking.layouts import carried, displaced, faces


def see(state: State, event: Seen) -> Step:
    if state.ledger.find(event.id):
        return state, []
    seen = replace(event.version, reading=decode(event.version.reading, state.rules))
    is_camera = seen.origin == "camera"
    passage = event.between.passage if is_camera and not state.looked_away else "unwatched"
    if is_camera:
        state = _with_the_camera_moved(state, event)
        layouts = [Known(one, "table", one.id == state.watched) for one in state.laid_out]
        layout = which_throw(layouts, seen, passage)
        if layout.roll and layout.answer != "unsure":
            return replace(state, watched=layout.roll.id, looked_away=False), []
    identity = which_throw(_known(state), seen, passage)
    if not identity.roll:
        return new_roll(replace(state, was_found_lying=passage == "unwatched"), event.id, seen)
    if is_camera and state.was_found_lying and (earlier := _misjudged(state, identity.roll, seen)):
        state, identity = replace(state, ledger=replace(state.ledger, rolls=state.ledger.rolls[1:])), earlier
    return _see_again(state, identity, seen)


def new_roll(state: State, roll_id: str, seen: Version) -> Step:
    by_hand = seen.origin == "hand"  # whoever entered it knows it already
    reading = None if by_hand else seen.reading
    roll = Roll(roll_id, state.ledger.count + 1, state.rules, (seen,), reading, revealed=by_hand)
    place = "table" if seen.origin == "camera" else seen.origin
    state = replace(state, ledger=state.ledger.adding(roll), newest_place=place, in_view=None, picked=None)
    if seen.origin == "camera":
        state = replace(state, watched=roll.id, looked_away=False, laid_out=())
    return call(state, roll)


def follow_table(state: State, event: TableIs) -> Step:
    place = state.newest_place
    if event.now == "shaky":
        return state, [Say(phrase("hold-still", state.language))]
    state = replace(state, table=event.now)
    if event.now == "out-of-sight":
        return replace(
            state, stir="none", looked_away=True, newest_place="unseen" if place == "table" else place
        ), []
    if event.now in ("in-place", "covered"):
        is_back = place == "gone" and not state.looked_away and state.watched == state.ledger.rolls[0].id
        return replace(state, newest_place="table" if is_back else place), []
    if place == "table" or (event.now == "bare" and place == "unseen"):
        place = "gone"
    return replace(state, newest_place=place, looked_away=state.looked_away and event.now != "bare"), []


def _known(state: State) -> list[Known]:
    ledger = state.ledger
    return [
        Known(roll, state.place(roll), roll.id == state.watched, ledger.is_paid(roll))
        for roll in ledger.rolls
    ]


def _with_the_camera_moved(state: State, event: Seen) -> State:
    roll, now = state.ledger.find(state.watched or ""), event.version.reading
    if event.between.camera is None or not roll or not roll.seen:
        return state
    return state.updating(replace(roll, seen=carried(roll.seen, event.between.camera, now.width, now.height)))


def _misjudged(state: State, roll: Roll, seen: Version) -> Identity | None:
    """A camera that has just come back may need a moment to make out the roll that still lies there."""
    newest, *earlier = _known(state)
    if roll is not newest.roll or roll.outcome() or roll.revealed or roll.revision:
        return None
    identity = which_throw(earlier[:1], seen, "unwatched")
    return identity if identity.answer in ("same", "changed") else None


def _see_again(state: State, identity: Identity, seen: Version) -> Step:
    roll = identity.roll
    assert roll
    is_newest = roll.id == state.ledger.rolls[0].id
    if seen.origin == "camera":
        state = replace(state, watched=roll.id, looked_away=False)
        if is_newest:
            state = replace(state, newest_place="table", in_view=None)
    elif is_newest and state.newest_place != "table":
        state = replace(state, newest_place=seen.origin)
    if seen.origin == "hand":
        return _entered_again(state, roll, seen, identity.answer == "unsure")
    if roll.outcome() or roll.now.repeated:
        return _stands(state, roll, seen, identity)
    return _may_be_mended(state, roll, seen, identity)


def _stands(state: State, roll: Roll, seen: Version, identity: Identity) -> Step:
    """A roll that has had its total keeps it. What lies there now is a rival, for the players to choose."""
    if identity.answer == "changed" and seen.origin == roll.now.origin == "camera":
        seen = replace(seen, reading=decode(with_known_faces(roll.now.reading, seen.reading), roll.rules))
    is_unsure, is_dealt_with = identity.answer == "unsure", _same_faces(roll, seen)
    was_asked = roll.rival is not None and not roll.nudged
    is_in_doubt = identity.answer == "changed" and _a_doubtful_piece_moved(roll, seen)
    is_news = is_in_doubt or (roll.outcome(seen) is not None and not is_dealt_with)
    if is_dealt_with and roll.nudged and not roll.outcome(roll.nudged):  # that piece is clear again
        roll = replace(roll, rival=None)
    if is_in_doubt or roll.outcome(seen) or not (roll.seen and mostly_in_place(roll.seen, seen.reading)):
        roll = replace(roll, seen=seen.reading)
    if is_news:
        differs = roll.outcome(seen) != roll.outcome()
        roll = replace(roll, rival=replace(seen, cause="nudge") if differs else None)
    if (is_unsure or was_asked) and not roll.nudged:
        roll = replace(roll, rival=seen)
    state = state.updating(roll)
    if seen.origin == "photo":
        return call(state, roll)
    effects: list[Effect] = tell_of_nudge(state, roll) if is_news else []
    if is_unsure and not roll.nudged:
        effects.append(Say(phrase("seen-again", state.language, number=roll.number), aloud=False))
    elif is_news and not is_in_doubt and identity.answer != "same" and roll.revealed:
        effects.append(Report(roll, roll.nudged or replace(seen, cause="nudge")))
    return state, effects


def _a_doubtful_piece_moved(roll: Roll, seen: Version) -> bool:
    if not roll.seen or roll.now.repeated or len(seen.reading.pieces) != seen.reading.expected:
        return False
    moved = displaced(seen.reading.pieces, roll.seen.pieces)
    return mostly_in_place(roll.seen, seen.reading) and any(piece.label == UNCLEAR for piece in moved)


def _may_be_mended(state: State, roll: Roll, seen: Version, identity: Identity) -> Step:
    """A roll with no total gives way to a change, doubtful or not, and to a view that is clear at last."""
    in_view, before = seen.reading.pieces, roll.seen.pieces if roll.seen else ()
    is_in_hand = len(in_view) < min(len(before), seen.reading.expected) and not displaced(in_view, before)
    is_clearer = roll.outcome(seen) is not None and not _same_faces(roll, seen)
    if seen.origin == "photo" or is_clearer or (identity.answer != "same" and not is_in_hand):
        roll = replace(roll.rerolled(seen), seen=seen.reading)
        return call(state.updating(roll), roll)
    if is_in_hand and roll.id == state.ledger.rolls[0].id and roll.verdict.status is Status.REROLL:
        state = replace(state, in_view=len(in_view))
        return state, [Say(message(state, roll), aloud=False)]
    return state, []


def _same_faces(roll: Roll, seen: Version) -> bool:
    """As when it was last seen, so whatever the players made of that holds."""
    return roll.seen is not None and faces(roll.seen.pieces) == faces(seen.reading.pieces)


def _entered_again(state: State, roll: Roll, seen: Version, is_unsure: bool) -> Step:
    if faces(seen.reading.pieces) == faces(roll.now.reading.pieces):
        roll = replace(roll, rival=seen if is_unsure else roll.rival)
    elif state.ledger.is_paid(roll) or (is_unsure and roll.outcome()):
        roll = replace(roll, rival=seen)
    elif roll.verdict.status is Status.REROLL:
        roll = roll.rerolled(seen)
    else:
        roll = roll.changed_to(replace(seen, cause="correction", lessons=roll.now.lessons))
    return tell(state.updating(roll), roll)
