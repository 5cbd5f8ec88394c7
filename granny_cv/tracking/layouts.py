"""What a reading holds, and how the places of its pieces compare with another's."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from granny_cv.reading import EDGE, UNCLEAR, Piece, Reading
from granny_cv.vision.registration import mapped


def named(reading: Reading) -> bool:
    return len(reading.pieces) == reading.expected and all(
        p.label not in (EDGE, UNCLEAR) for p in reading.pieces
    )


def on_edge(reading: Reading) -> bool:
    return len(reading.pieces) == reading.expected and any(piece.label == EDGE for piece in reading.pieces)


def most_there(reading: Reading) -> bool:
    return 2 * len(reading.pieces) > reading.expected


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


def strays(pieces: Sequence[Piece], others: Sequence[Piece], reach: float) -> list[Piece]:
    """The pieces that have none of the others within `reach` radii."""
    return [one for one in pieces if all(_apart(one, other) > reach for other in others)]


def faces(pieces: Sequence[Piece]) -> Counter[str]:
    return Counter(piece.label for piece in pieces)


def displaced(pieces: Sequence[Piece], before: Sequence[Piece]) -> list[Piece]:
    """The pieces that lie where none did before. A bump of the table or the camera displaces none."""
    moved = strays(pieces, before, 0.5)
    if len(moved) < 2 or len(pieces) != len(before):
        return moved
    right = sum(now.x - then.x for now, then in zip(pieces, before, strict=True)) / len(pieces)
    down = sum(now.y - then.y for now, then in zip(pieces, before, strict=True)) / len(pieces)
    shifted = [replace(piece, x=piece.x + right, y=piece.y + down) for piece in before]
    jolted = faces(pieces) == faces(before) and all(
        any(one.label == other.label and _apart(one, other) < 1.2 for other in shifted) for one in pieces
    )
    return [] if jolted else min(moved, strays(pieces, shifted, 0.5), key=len)


def _apart(one: Piece, other: Piece) -> float:
    return math.hypot(one.x - other.x, one.y - other.y) / one.radius
