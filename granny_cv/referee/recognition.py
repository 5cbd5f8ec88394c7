"""Which known roll some pieces are, when the watcher cannot say. Each test here is of one kind of trace."""

from __future__ import annotations

from dataclasses import replace

from granny_cv.game.rolls import Roll, Version
from granny_cv.game.verdict import Status
from granny_cv.reading import UNCLEAR, Reading
from granny_cv.referee.state import State
from granny_cv.tracking.layouts import faces, strays
from granny_cv.tracking.throws import Throw


def recognise(state: State, seen: Version) -> tuple[Roll, bool] | None:
    """The roll, and whether that is certain. If it is not, the players may overrule it."""
    if not state.ledger.rolls:
        return None
    newest, place, reading = state.ledger.rolls[0], state.newest_place, seen.reading
    is_open = not newest.now.repeated and place != "gone"
    if seen.origin == "hand":
        if is_open and place == "table":
            return newest, True
        could_be = place == "unseen" or (place != "earlier" and not state.ledger.is_paid(newest))
        return (newest, False) if is_open and could_be and _same_faces(newest, reading) else None
    if seen.origin == "photo":
        if known := next((roll for roll in state.ledger.rolls if lies_as(roll, reading)), None):
            return known, False
        is_reroll = place != "earlier" and newest.verdict.status is Status.REROLL
        by_faces = place in ("table", "unseen", "hand") and _same_faces(newest, reading)
        return (
            (newest, False)
            if is_open and (is_reroll or by_faces or _mostly_in_place(newest, reading))
            else None
        )
    if not state.looked_away:
        return (newest, True) if place == "photo" and lies_as(newest, reading) else None
    for roll in state.ledger.rolls:  # back to the camera's own last
        if lies_as(roll, reading) or (roll is newest and _mostly_in_place(roll, reading)):
            return roll, True
        if roll.throw:
            break
    by_faces = newest.throw is None and _same_faces(newest, reading)
    return (newest, False) if is_open and by_faces else None


def lies_as(roll: Roll, reading: Reading) -> bool:
    """As it was last seen or as the players corrected it, from any side, and in a flipped picture too."""
    shown = [roll.seen, roll.now.reading if roll.now.origin != "hand" else None]
    return any(same_pattern(known, view) for known in shown if known for view in (reading, _flipped(reading)))


def same_pattern(known: Reading, reading: Reading) -> bool:
    """The faces are left out: the reader may have learned since, or be in doubt this time."""
    places = tuple(replace(piece, label=UNCLEAR) for piece in known.pieces)
    return known.pieces == reading.pieces or Throw.of(replace(known, pieces=places), "known").is_in(reading)


def _mostly_in_place(roll: Roll, reading: Reading) -> bool:
    """From the same spot, a piece or two may have been nudged, rerolled or hidden."""
    if not roll.seen:
        return False
    scale = reading.width / roll.seen.width
    before = [replace(piece, x=piece.x * scale, y=piece.y * scale) for piece in roll.seen.pieces]
    stayed = [
        piece
        for piece in reading.pieces
        if not strays([piece], [old for old in before if piece.label in (old.label, UNCLEAR)], 0.5)
    ]
    return 2 * len(stayed) > reading.expected


def _same_faces(roll: Roll, reading: Reading) -> bool:
    """One piece may be unclear or unseen."""
    named = faces([piece for piece in reading.pieces if piece.label != UNCLEAR])
    return named <= faces(roll.now.reading.pieces) and named.total() >= reading.expected - 1


def _flipped(reading: Reading) -> Reading:
    return replace(reading, pieces=tuple(replace(one, x=reading.width - one.x) for one in reading.pieces))
