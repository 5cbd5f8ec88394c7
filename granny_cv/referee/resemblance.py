"""How far two readings look like one throw: by places, pattern, and the chances of their faces."""

from __future__ import annotations

import math
from collections import defaultdict
from dataclasses import replace
from statistics import median

from granny_cv.game.faces import HALF, WHOLE
from granny_cv.reading import EDGE, IGNORE, UNCLEAR, Piece, Reading
from granny_cv.tracking.layouts import displaced, faces, strays
from granny_cv.tracking.throws import Throw

_HOW_OFTEN = {WHOLE: 0.5, HALF: 0.25, EDGE: 0.02}  # a thrown piece shows this
_A_PICTURE = 1 / 16
_TURNED_OVER = 5e-4  # the chance that a piece shows something else, with no throw
_UNMOVED = 0.25  # radii
_TOUCHING = 2.6  # radii between the middles of neighbours
_MOST_WEIGHED = 12  # pieces; the work doubles with each


def mostly_in_place(before: Reading, reading: Reading) -> bool:
    """From the same spot, a piece or two may have been nudged, rerolled or hidden."""
    old = _at_the_size_of(reading, before)
    moved = displaced(reading.pieces, old)
    turned = [piece for piece in reading.pieces if piece not in moved and _is_turned(piece, old)]
    stayed = len(reading.pieces) - len(moved) - len(turned)
    return 2 * stayed > max(min(len(reading.pieces), len(old)), reading.expected / 2)


def same_pattern(before: Reading, reading: Reading, or_mirrored: bool = False) -> bool:
    """From any side. The faces are left out: the reader may have learned since, or be in doubt this time."""
    if before.pieces == reading.pieces:
        return True
    places = Throw.of(replace(before, pieces=tuple(replace(one, label=UNCLEAR) for one in before.pieces)), "")
    mirrored = replace(reading, pieces=tuple(replace(one, x=reading.width - one.x) for one in reading.pieces))
    return places.is_in(reading) or (or_mirrored and places.is_in(mirrored))


def has_changed(before: Reading, reading: Reading) -> bool:
    """Of one throw. A doubt that comes or goes is no change, though it be whether a thing is a piece."""
    old = _at_the_size_of(reading, before)
    came = strays(reading.pieces, [*old, *before.spares], 0.5)
    if not came and not strays(old, [*reading.pieces, *reading.spares], 0.5):
        return any(_is_turned(piece, old) for piece in reading.pieces)
    is_jolted = len(old) == len(reading.pieces) and not displaced(reading.pieces, old)
    if not is_jolted and not same_pattern(before, reading, or_mirrored=True):
        return True
    named = [piece for piece in reading.pieces if piece.label != UNCLEAR]
    return (faces(named) - faces(old)).total() > faces(old)[UNCLEAR]


def with_known_faces(before: Reading, reading: Reading) -> Reading:
    """A piece that is in doubt, and has not moved, still shows what it was known to, if that is a guess."""
    earlier = _at_the_size_of(reading, before)

    def known(piece: Piece) -> Piece:
        is_new_picture = piece.guesses[:1] == (UNCLEAR,)
        for old in earlier:
            may_be = old.label in piece.guesses or (is_new_picture and old.label != WHOLE)
            if may_be and not strays([piece], [old], _UNMOVED):
                return piece.named(old.label)
        return piece

    return replace(reading, pieces=tuple(map(known, reading.pieces)))


def huddling(reading: Reading) -> bool:
    pieces = reading.pieces
    if len(pieces) < 3:
        return False
    gaps = (
        min(math.dist((one.x, one.y), (other.x, other.y)) for other in pieces if other is not one)
        for one in pieces
    )
    return median(gaps) < _TOUCHING * median(piece.radius for piece in pieces)


def odds_by_faces(before: Reading, reading: Reading) -> float:
    """How much likelier these faces are as the same pieces, in any order, than as a new throw.

    It is the mean, over every pairing, of the product of the pairs' likelihood ratios. A piece that is
    missing from one reading says nothing either way.
    """
    few, many = sorted((before.pieces, reading.pieces), key=len)
    many = many[:_MOST_WEIGHED]
    ways = {0: 1.0}  # by the set of pieces that are paired so far
    for piece in few[: len(many)]:
        ratios, longer = [_ratio(piece, other) for other in many], defaultdict[int, float](float)
        for taken, weight in ways.items():
            for at, ratio in enumerate(ratios):
                if not taken >> at & 1:
                    longer[taken | 1 << at] += weight * ratio / (len(many) - taken.bit_count())
        ways = longer
    return sum(ways.values())


def _ratio(one: Piece, other: Piece) -> float:
    ours, theirs = _chances(one), _chances(other)
    if not ours or not theirs:
        return 1.0
    same = sum(
        chance * theirs.get(face, 0) / _HOW_OFTEN.get(face, _A_PICTURE) for face, chance in ours.items()
    )
    unnamed = 1 - sum(ours.values()) * sum(theirs.values())
    return same + max(unnamed, _TURNED_OVER)


def _chances(piece: Piece) -> dict[str, float]:
    """Of each face, given that it is a piece. What is short of one is a face that cannot be named."""
    if piece.label != UNCLEAR:
        return {piece.label: 1.0}
    chances = {
        face: chance for face, chance in (piece.evidence.chances if piece.evidence else ()) if face != IGNORE
    }
    total = sum(chances.values())
    return {face: chance / total for face, chance in chances.items() if face != UNCLEAR and chance}


def _is_turned(piece: Piece, before: list[Piece]) -> bool:
    there = [old.label for old in before if not strays([piece], [old], 0.5)]
    return bool(there) and piece.label != UNCLEAR and not {piece.label, UNCLEAR} & set(there)


def _at_the_size_of(reading: Reading, before: Reading) -> list[Piece]:
    scale = reading.width / before.width
    return [
        replace(one, x=one.x * scale, y=one.y * scale, radius=one.radius * scale) for one in before.pieces
    ]
