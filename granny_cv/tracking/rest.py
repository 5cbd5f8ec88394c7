"""A stretch of time in which no piece has moved, and when it has lasted long enough to speak."""

from __future__ import annotations

import math
from dataclasses import dataclass, field

from granny_cv.reading import Reading
from granny_cv.tracking.layouts import can_be_counted, faces, moved, on_edge

# Seconds. The worse the news, the longer it waits, in case it goes away by itself.
FOR_TOTAL = 0.25
_FOR_EDGE = 0.5
_FOR_PROMPT = 1.3
_AT_MOST = 4.0  # a hand or a blur that stays so long is there to stay


@dataclass
class Rest:
    first: Reading
    since: float
    held_at: float = (
        -math.inf
    )  # a hand was moving at the pieces, or the picture was too blurred to be sure of
    hidden_at: float = -math.inf  # a hand may have been lying over some
    stirred_at: float = -math.inf
    readings: list[Reading] = field(default_factory=list)
    over: bool = False  # all has been said that can be

    def ended_by(self, now: Reading) -> bool:
        """One piece that comes or goes is the reader's flicker. One that comes back elsewhere has moved.

        A token that is now taken for a piece, and now not, has lain there all along.
        """
        pairs = (now, self.first), (self.first, now)
        came, went = (len(moved(a.pieces, (*b.pieces, *b.spares))) for a, b in pairs)
        return came + went > 1

    def agreed(self) -> bool:
        """Whether two recent looks named every piece, and none gainsaid them."""
        rolls = [faces(reading.pieces) for reading in self.readings if can_be_counted(reading)]
        edges = sum(on_edge(reading) for reading in self.readings)
        return len(rolls) >= 2 + edges and all(other == rolls[0] for other in rolls)

    def ready_with(self, reading: Reading, time: float) -> bool:
        self.readings = [*self.readings[-5:], reading]
        rested = time - self.since
        patient = rested < _AT_MOST
        held = patient and self.held_at == time
        if can_be_counted(reading):
            ready = rested >= FOR_TOTAL and not held and self.agreed()
        elif on_edge(reading):
            steady = len(self.readings) >= 3 and all(map(on_edge, self.readings[-3:]))
            ready = rested >= _FOR_EDGE and not held and steady
        else:
            clear = time - max(self.since, self.held_at, self.hidden_at)
            ready = not patient or (clear >= _FOR_PROMPT and time - self.stirred_at >= _FOR_PROMPT / 2)
        self.over = ready or rested > _AT_MOST + 1
        return ready
