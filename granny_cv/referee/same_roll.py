"""Are these pieces still that roll? It decides who is paid and what is called out, and never a total."""

from __future__ import annotations

from typing import Literal

from granny_cv.game.rolls import Roll
from granny_cv.game.verdict import Status
from granny_cv.reading import Reading
from granny_cv.referee.resemblance import faces_apart, mostly_in_place, same_pattern
from granny_cv.referee.state import Place
from granny_cv.tracking.layouts import is_whole_roll
from granny_cv.tracking.observations import Passage

Sameness = Literal["same", "doubt", "new"]
_KNOCKED_OVER = 2  # pieces at most, for it to be the same roll


def by_camera(roll: Roll, reading: Reading, passage: Passage) -> Sameness:
    """`passage` is what the camera saw since that roll lay at rest."""
    apart = _faces_apart(roll, reading)
    if _lies_as_it_did(roll, reading, may_have_shifted=True):
        # No throw lands where the last one did, so a table that looked bare in between is worth a question.
        return "same" if passage != "bare" else "new" if apart else "doubt"
    is_alike = not apart and is_whole_roll(reading) and is_whole_roll(roll.now.reading)
    match passage:
        case "bare" | "lost" | "thrown":
            return "new"
        case "in-view":
            return "same" if apart <= _KNOCKED_OVER else "doubt"
        case "handled" if is_alike or (not apart and not roll.outcome()):
            return "same"
        case "handled":
            return "doubt" if apart <= 1 else "new"
        case "unwatched" if is_alike and not roll.seen:  # it was entered by hand, so it has no places
            return "same"
    return "new" if apart or roll.now.repeated else "doubt"


def by_photo(roll: Roll, reading: Reading, place: Place) -> Sameness:
    """A photo can mend a roll that has no total. Otherwise it is a roll of its own."""
    is_newest = place != "earlier"
    if roll.now.repeated:
        return "new"
    if is_newest and place != "gone" and roll.verdict.status is Status.REROLL:
        return "same"  # it asked for this photo
    if _lies_as_it_did(roll, reading, may_have_shifted=is_newest):
        return "same" if is_newest and not roll.outcome() else "doubt"
    may_lie_there = place in ("table", "unseen", "hand")
    return "doubt" if may_lie_there and not _faces_apart(roll, reading) else "new"


def by_hand(roll: Roll, reading: Reading, place: Place, is_paid: bool) -> Sameness:
    """Whoever enters a roll means the one that lies under the camera, or the one that has no total."""
    apart = _faces_apart(roll, reading)
    if roll.now.repeated or place in ("earlier", "gone"):
        return "new"
    if place == "table":
        return "doubt" if is_paid and apart else "same"
    if not roll.outcome():
        return "same" if apart <= 1 else "new"
    return "doubt" if place == "unseen" and not apart else "new"


def _lies_as_it_did(roll: Roll, reading: Reading, may_have_shifted: bool) -> bool:
    views = [roll.seen, roll.now.reading if roll.now.origin != "hand" else None]
    return any(
        (may_have_shifted and mostly_in_place(view, reading))
        or (faces_apart(view, reading) <= _KNOCKED_OVER and same_pattern(view, reading))
        for view in dict.fromkeys(filter(None, views))
    )


def _faces_apart(roll: Roll, reading: Reading) -> int:
    """From the roll as the players have it or, where they have corrected it, as the camera read it."""
    apart = faces_apart(roll.now.reading, reading)
    return 0 if roll.seen and is_whole_roll(roll.seen) and not faces_apart(roll.seen, reading) else apart
