"""Pieces were seen or entered. They are a roll with its own total, unless they surely are a known one.

A roll that may be an earlier one over again is that one's `twin`, and is not paid until the players say.
"""

from __future__ import annotations

from dataclasses import replace

from granny_cv.game.decoding import decode
from granny_cv.game.rolls import Roll, Version
from granny_cv.game.verdict import Status
from granny_cv.language.catalogue import phrase
from granny_cv.reading import UNCLEAR
from granny_cv.referee import same_roll, shouts
from granny_cv.referee.calls import call, message, tell, tell_of_nudge
from granny_cv.referee.effects import Effect, Report, Say, Step
from granny_cv.referee.events import Seen, TableIs
from granny_cv.referee.resemblance import has_changed, mostly_in_place, same_pattern, with_known_faces
from granny_cv.referee.same_roll import Sameness
from granny_cv.referee.state import State
from granny_cv.tracking.layouts import carried, displaced, faces
from granny_cv.tracking.observations import Passage


def see(state: State, event: Seen) -> Step:
    if state.ledger.find(event.id):
        return state, []
    seen = replace(event.version, reading=decode(event.version.reading, state.rules))
    passage = _passage(state, event)
    if seen.origin == "camera":
        state = _with_the_camera_moved(state, event)
        for layout in state.laid_out:
            if _by_camera(state, layout, seen, passage) == "same":
                return replace(state, watched=layout.id, looked_away=False), []
    sameness, roll = _likeliest(state, seen, passage)
    if roll and sameness == "same":
        return _see_again(*_judged_afresh(state, roll, seen), seen)
    if roll and passage in ("in-view", "handled"):  # likelier moved than thrown, so it is not called as new
        seen = replace(seen, cause="nudge")
    return new_roll(replace(state, came_by=passage), event.id, seen, twin=roll.id if roll else None)


def new_roll(state: State, roll_id: str, seen: Version, twin: str | None = None) -> Step:
    replies: list[Effect] = []
    if state.ledger.rolls and not twin:
        state, replies = shouts.let_all_stand(state, state.ledger.rolls[0])
    by_hand = seen.origin == "hand"  # whoever entered it knows it already
    reading = None if by_hand else seen.reading
    roll = Roll(roll_id, state.ledger.count + 1, state.rules, (seen,), reading, revealed=by_hand, twin=twin)
    place = "table" if seen.origin == "camera" else seen.origin
    state = replace(state, ledger=state.ledger.adding(roll), newest_place=place, in_view=None, picked=None)
    if seen.origin == "camera":
        state = replace(state, watched=roll.id, looked_away=False, laid_out=())
    else:
        state = state.showing(roll)
    state, effects = call(state, roll)
    return state, effects + replies


def follow_table(state: State, event: TableIs) -> Step:
    place, was = state.newest_place, state.table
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
    state = replace(state, newest_place=place, looked_away=state.looked_away and event.now != "bare")
    is_picked_up = place == "gone" and event.now == "bare" != was
    return state, shouts.last_chance(state.ledger.rolls[0]) if is_picked_up else []


def _passage(state: State, event: Seen) -> Passage:
    if event.version.origin != "camera" or state.looked_away:
        return "unwatched"
    # The tracker has begun afresh, and has shown the referee a table without pieces since.
    return "lost" if event.between.passage == "unwatched" else event.between.passage


def _likeliest(state: State, seen: Version, passage: Passage) -> tuple[Sameness, Roll | None]:
    """The known roll that these pieces are, or else one that they may be."""
    rolls, reading = state.ledger.rolls, seen.reading
    judged: list[tuple[Sameness, Roll]]
    if seen.origin == "photo":
        judged = [(same_roll.by_photo(roll, reading, state.place(roll)), roll) for roll in rolls]
    elif seen.origin == "hand":
        is_paid = state.ledger.is_paid
        judged = [(same_roll.by_hand(one, reading, state.place(one), is_paid(one)), one) for one in rolls[:1]]
    else:
        may_lie_there = (roll for roll in rolls if roll is rolls[0] or roll.id == state.watched)
        judged = [(_by_camera(state, roll, seen, passage), roll) for roll in may_lie_there]
    found = (one for wanted in ("same", "doubt") for one in judged if one[0] == wanted)
    return next(found, ("new", None))


def _by_camera(state: State, roll: Roll, seen: Version, passage: Passage) -> Sameness:
    """The passage is of the pieces that were seen last. Of others it says only whether they have gone."""
    if roll.id != state.watched:
        passage = "lost" if passage in ("bare", "lost", "thrown") else "unwatched"
    elif passage == "unwatched" and state.ledger.find(roll.id) and state.place(roll) == "gone":
        passage = "lost"
    return same_roll.by_camera(roll, seen.reading, passage)


def _with_the_camera_moved(state: State, event: Seen) -> State:
    roll, now = state.ledger.find(state.watched or ""), event.version.reading
    if event.between.camera is None or not roll or not roll.seen:
        return state
    return state.updating(replace(roll, seen=carried(roll.seen, event.between.camera, now.width, now.height)))


def _judged_afresh(state: State, roll: Roll, seen: Version) -> tuple[State, Roll]:
    """A first look that made out too little may have passed for a new roll. A clearer one takes that back."""
    newest, *earlier = state.ledger.rolls
    is_untouched = not (roll.outcome() or roll.revealed or roll.revision or roll.shouters)
    if seen.origin != "camera" or roll is not newest or not earlier or not is_untouched:
        return state, roll
    may_have_stayed = state.came_by == "unwatched" or roll.twin == earlier[0].id
    if may_have_stayed and same_roll.by_camera(earlier[0], seen.reading, state.came_by) == "same":
        return replace(state, ledger=state.ledger.without(roll), picked=None), earlier[0]
    return state, roll


def _see_again(state: State, roll: Roll, seen: Version) -> Step:
    is_newest = roll.id == state.ledger.rolls[0].id
    if seen.origin == "camera":
        state = replace(state, watched=roll.id, looked_away=False)
        if is_newest:
            state = replace(state, newest_place="table", in_view=None)
    elif is_newest and state.newest_place != "table":
        state = replace(state, newest_place=seen.origin)
    if seen.origin == "hand":
        return _entered_again(state, roll, seen)
    is_changed = not roll.seen or has_changed(roll.seen, seen.reading)
    if roll.outcome() or roll.now.repeated:
        return _stands(state, roll, seen, is_changed)
    return _may_be_mended(state, roll, seen, is_changed)


def _stands(state: State, roll: Roll, seen: Version, is_changed: bool) -> Step:
    """A roll stays on show as it fell, with its total. What lies there now is a rival, with its own."""
    if is_changed and roll.now.origin == "camera":
        seen = replace(seen, reading=decode(with_known_faces(roll.now.reading, seen.reading), roll.rules))
    before, is_dealt_with = roll.seen, _same_faces(roll, seen)
    is_in_place = bool(before and mostly_in_place(before, seen.reading))
    is_in_doubt = is_changed and is_in_place and _a_doubtful_piece_moved(roll, seen)
    is_news = is_in_doubt or (roll.outcome(seen) is not None and not is_dealt_with)
    may_be_split = roll.rival is not None and not roll.nudged
    if is_dealt_with and roll.nudged and not roll.outcome(roll.nudged):  # that piece is clear again
        roll = replace(roll, rival=None)
    if is_in_doubt or roll.outcome(seen) or not is_in_place:
        roll = replace(roll, seen=seen.reading)
    if is_news:
        differs = roll.outcome(seen) != roll.outcome()
        roll = replace(roll, rival=replace(seen, cause="nudge") if differs else None)
    is_elsewhere = not is_in_place and not (before and same_pattern(before, seen.reading))
    if (is_elsewhere or may_be_split) and not roll.nudged:  # so that the players can call it a new roll
        roll = replace(roll, rival=seen)
    state = state.updating(roll)
    effects: list[Effect] = tell_of_nudge(state, roll) if is_news else []
    if is_elsewhere and not roll.nudged:
        effects.append(Say(phrase("seen-again", state.language, number=roll.number), aloud=False))
    elif is_news and not is_in_doubt and is_changed and roll.revealed:
        effects.append(Report(roll, roll.nudged or replace(seen, cause="nudge")))
    return state, effects


def _a_doubtful_piece_moved(roll: Roll, seen: Version) -> bool:
    pieces = seen.reading.pieces
    if not roll.seen or roll.now.repeated or len(pieces) != seen.reading.expected:
        return False
    return any(piece.label == UNCLEAR for piece in displaced(pieces, roll.seen.pieces))


def _may_be_mended(state: State, roll: Roll, seen: Version, is_changed: bool) -> Step:
    """A roll with no total gives way to a change, doubtful or not, and to a view that is clear at last."""
    in_view, before = seen.reading.pieces, roll.seen.pieces if roll.seen else ()
    is_in_hand = len(in_view) < min(len(before), seen.reading.expected) and not displaced(in_view, before)
    is_clearer = roll.outcome(seen) is not None and not _same_faces(roll, seen)
    if seen.origin == "photo" or is_clearer or (is_changed and not is_in_hand):
        mended = replace(roll.rerolled(seen), seen=seen.reading)
        if not is_changed:  # nothing was thrown again, so whoever has asked or shouted still has
            mended = replace(mended, asked=roll.asked, shouters=roll.shouters)
        return call(state.updating(mended), mended)
    if is_in_hand and roll.id == state.ledger.rolls[0].id and roll.verdict.status is Status.REROLL:
        state = replace(state, in_view=len(in_view))
        return state, [Say(message(state, roll), aloud=False)]
    return state, []


def _same_faces(roll: Roll, seen: Version) -> bool:
    """As when it was last seen, so whatever the players made of that holds."""
    return roll.seen is not None and faces(roll.seen.pieces) == faces(seen.reading.pieces)


def _entered_again(state: State, roll: Roll, seen: Version) -> Step:
    if roll.verdict.status is Status.REROLL:
        roll = roll.rerolled(seen)
    elif faces(seen.reading.pieces) != faces(roll.now.reading.pieces):
        roll = roll.changed_to(replace(seen, cause="correction", lessons=roll.now.lessons))
    return tell(state.updating(roll), roll)
