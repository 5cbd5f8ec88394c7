"""Keep the roll that was last told, and say what a later reading adds to it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

import numpy as np

from granny_cv.capture.motion import changes
from granny_cv.reading import EDGE, Reading
from granny_cv.tracking import hands
from granny_cv.tracking.layouts import displaced, faces, named, on_edge, strays
from granny_cv.tracking.throws import Throw

Kind = Literal["roll", "reroll", "nudge"]
_BRIEFLY_COVERED = 1.5  # seconds


@dataclass
class Told:
    """`reading` is kept up with the camera, and with harmless shifts of the pieces."""

    reading: Reading
    throw: Throw
    thumbnail: np.ndarray  # of the table when it was told
    seen_in_place: float
    on_table: bool = True
    covered: bool = False

    def follow(self, reading: Reading, thumbnail: np.ndarray, time: float) -> None:
        gone = strays(self.reading.pieces, reading.pieces, 0.5)
        self.covered = 2 * len(gone) >= len(self.reading.pieces) and not self.throw.is_in(reading)
        if not self.covered:
            self.on_table, self.seen_in_place = True, time
        elif self.on_table:
            briefly = (
                time - self.seen_in_place <= _BRIEFLY_COVERED and thumbnail.shape == self.thumbnail.shape
            )
            self.on_table = briefly and hands.resting_at(changes(self.thumbnail, thumbnail), reading, gone)

    def news(self, reading: Reading) -> Kind | None:
        moved = [] if self.throw.is_in(reading) else displaced(reading.pieces, self.reading.pieces)
        if 2 * len(moved) >= reading.expected:
            return "roll"
        if named(self.reading):
            return "nudge" if named(reading) and faces(reading.pieces) != faces(self.reading.pieces) else None
        on_edge_anew = on_edge(reading) and any(piece.label == EDGE for piece in moved)
        return "reroll" if named(reading) or on_edge_anew else None
