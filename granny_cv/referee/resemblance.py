"""How two readings compare: by the places of their pieces, by their pattern, and by their faces."""

from __future__ import annotations

import math
from collections import Counter
from dataclasses import replace

from granny_cv.game.faces import WHOLE
from granny_cv.reading import UNCLEAR, Piece, Reading
from granny_cv.tracking.layouts import displaced, faces, moved
from granny_cv.tracking.throws import Throw

_JOLT = 1.2  # radii that a bump of the table may scatter its pieces by


def faces_apart(one: Reading, other: Reading) -> int:
    """The fewest pieces that must have turned over. One that is unclear or missing may show anything."""

    def named(reading: Reading) -> Counter[str]:
        return faces([piece for piece in reading.pieces if piece.label != UNCLEAR])

    ours, theirs = named(one), named(other)
    return max(0, (ours | theirs).total() - max(one.expected, ours.total(), theirs.total()))


def mostly_in_place(before: Reading, reading: Reading) -> bool:
    """From the same spot, a piece or two may have been nudged, rerolled or hidden."""
    old = _at_the_size_of(reading, before)
    elsewhere = displaced(reading.pieces, old)
    turned = [piece for piece in reading.pieces if piece not in elsewhere and _is_turned(piece, old)]
    stayed = len(reading.pieces) - len(elsewhere) - len(turned)
    return 2 * stayed > max(min(len(reading.pieces), len(old)), reading.expected / 2)


def same_pattern(before: Reading, reading: Reading) -> bool:
    """From any side, in a mirror, or after a bump. The reader may name the faces otherwise this time."""
    if before.pieces == reading.pieces or _is_jolted(before, reading):
        return True
    places = Throw.of(replace(before, pieces=tuple(replace(one, label=UNCLEAR) for one in before.pieces)), "")
    mirrored = replace(reading, pieces=tuple(replace(one, x=reading.width - one.x) for one in reading.pieces))
    return places.is_in(reading) or places.is_in(mirrored)


def has_changed(before: Reading, reading: Reading) -> bool:
    """Of one throw. A doubt that comes or goes is no change, though it be whether a thing is a piece."""
    old = _at_the_size_of(reading, before)
    came = moved(reading.pieces, [*old, *before.spares])
    if not came and not moved(old, [*reading.pieces, *reading.spares]):
        return any(_is_turned(piece, old) for piece in reading.pieces)
    is_shifted = len(old) == len(reading.pieces) and not displaced(reading.pieces, old)
    return not (is_shifted or same_pattern(before, reading)) or faces_apart(before, reading) > 0


def with_known_faces(before: Reading, reading: Reading) -> Reading:
    """A piece that is in doubt, and has not moved, still shows what it was known to, if that is a guess."""
    earlier = _at_the_size_of(reading, before)

    def known(piece: Piece) -> Piece:
        is_new_picture = piece.guesses[:1] == (UNCLEAR,)
        for old in earlier:
            may_be = old.label in piece.guesses or (is_new_picture and old.label != WHOLE)
            if may_be and not moved([piece], [old]):
                return piece.named(old.label)
        return piece

    return replace(reading, pieces=tuple(map(known, reading.pieces)))


def _is_jolted(before: Reading, reading: Reading) -> bool:
    old, new = _at_the_size_of(reading, before), reading.pieces
    if not new or faces(old) != faces(new):
        return False
    right, down = (
        (sum(getattr(one, axis) for one in new) - sum(getattr(one, axis) for one in old)) / len(new)
        for axis in "xy"
    )
    return all(
        any(
            one.label == other.label
            and math.hypot(one.x - other.x - right, one.y - other.y - down) < _JOLT * one.radius
            for other in old
        )
        for one in new
    )


def _is_turned(piece: Piece, before: list[Piece]) -> bool:
    there = [old.label for old in before if not moved([piece], [old])]
    return bool(there) and piece.label != UNCLEAR and not {piece.label, UNCLEAR} & set(there)


def _at_the_size_of(reading: Reading, before: Reading) -> list[Piece]:
    scale = reading.width / before.width
    return [
        replace(one, x=one.x * scale, y=one.y * scale, radius=one.radius * scale) for one in before.pieces
    ]
