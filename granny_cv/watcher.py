"""Follow a table through a video, and give each roll once: the referee, with no game and no voice."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from granny_cv.game.rolls import Cause, Version
from granny_cv.reading import Area, Reading
from granny_cv.referee.effects import Report
from granny_cv.referee.events import Seen
from granny_cv.referee.machine import apply
from granny_cv.referee.state import Policy, State
from granny_cv.referee.table_watch import new_id
from granny_cv.tracking.throws import Throw
from granny_cv.tracking.tracker import Tracker
from granny_cv.vision.reader import Reader

__all__ = ["Settled", "Throw", "Watcher"]


@dataclass(frozen=True, eq=False)
class Settled:
    """`kind` is "roll" for a new roll, "reroll" when a roll with no total has been changed,
    and "nudge" when one that had a total was disturbed and now reads otherwise."""

    reading: Reading
    image: np.ndarray
    time: float
    kind: Cause
    throw: Throw


class Watcher:
    def __init__(self, reader: Reader, area: Area | None = None) -> None:
        self.tracker = Tracker(reader, area)
        self._state = State(policy=Policy(reveal_after=0, speaks_doubts=True))
        self._throw = ""

    def feed(self, image: np.ndarray, time: float) -> Settled | None:
        """Call it with every frame, and the frame's time in seconds."""
        if not (sighting := self.tracker.feed(image, time)):
            return None
        self._state, effects = apply(self._state, Seen(new_id(), Version(sighting.reading), sighting.between))
        if not (reports := [one for one in effects if isinstance(one, Report)]):
            return None
        roll, kind = reports[0].roll, reports[0].version.cause
        self._throw = roll.id if kind == "roll" or not self._throw else self._throw
        return Settled(sighting.reading, sighting.image, time, kind, Throw.of(sighting.reading, self._throw))
