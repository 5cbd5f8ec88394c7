"""What a reading holds, and how the places of its pieces compare with another's."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from granny_cv.game.verdict import Status, judge
from granny_cv.reading import UNCLEAR, Piece, Reading
from granny_cv.vision.registration import mapped

_MOVED = 0.5  # radii; a piece at rest may rock by less
_TOUCHING = 2.6  # radii between the middles of neighbours


def is_whole_roll(reading: Reading) -> bool:
    """Every piece is there and is made out, if only as standing on its edge."""
    return len(reading.pieces) == reading.expected and all(p.label != UNCLEAR for p in reading.pieces)


def on_edge(reading: Reading) -> bool:
    return judge(reading).status is Status.REROLL


def can_be_counted(reading: Reading) -> bool:
    return is_whole_roll(reading) and not on_edge(reading)


def most_there(reading: Reading) -> bool:
    return 2 * len(reading.pieces) > reading.expected


def is_empty(reading: Reading) -> bool:
    """A token or two may pass for pieces, and a few more for things that cannot be named."""
    is_nameless = all(piece.label == UNCLEAR for piece in reading.pieces)
    return 4 * len(reading.pieces) <= reading.expected or (is_nameless and not most_there(reading))


def is_huddled(reading: Reading) -> bool:
    """Most pieces touch a neighbour."""
    pieces = reading.pieces
    touching = [
        one for one in pieces if any(other is not one and _apart(one, other) < _TOUCHING for other in pieces)
    ]
    return 4 * len(touching) > 3 * len(pieces)


def carried(reading: Reading, homography: np.ndarray, width: int, height: int) -> Reading:
    """The reading as it lies in a picture of that size, now that the camera has moved."""
    middles, rims = (
        mapped(homography, [(p.x + out * p.radius, p.y) for p in reading.pieces]) for out in (0, 1)
    )
    pieces = tuple(
        replace(piece, x=x, y=y, radius=math.dist((x, y), rim) or piece.radius)
        for piece, (x, y), rim in zip(reading.pieces, middles.tolist(), rims, strict=True)
    )
    return replace(reading, pieces=pieces, spares=(), width=width, height=height)


def moved(pieces: Sequence[Piece], others: Sequence[Piece]) -> list[Piece]:
    """The pieces that lie where none of the others does."""
    return [one for one in pieces if all(_apart(one, other) > _MOVED for other in others)]


def faces(pieces: Sequence[Piece]) -> Counter[str]:
    return Counter(piece.label for piece in pieces)


def displaced(pieces: Sequence[Piece], before: Sequence[Piece]) -> list[Piece]:
    """The pieces that have moved among the others. A shift of the cloth or the camera displaces none."""
    elsewhere = moved(pieces, before)
    if len(elsewhere) < 2 or len(pieces) != len(before):
        return elsewhere
    right = sum(now.x - then.x for now, then in zip(pieces, before, strict=True)) / len(pieces)
    down = sum(now.y - then.y for now, then in zip(pieces, before, strict=True)) / len(pieces)
    shifted = [replace(piece, x=piece.x + right, y=piece.y + down) for piece in before]
    return min(elsewhere, moved(pieces, shifted), key=len)


def _apart(one: Piece, other: Piece) -> float:
    return math.hypot(one.x - other.x, one.y - other.y) / one.radius
