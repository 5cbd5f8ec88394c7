"""Frames in, the referee's events out."""

from __future__ import annotations

import uuid

import numpy as np

from granny_cv.capture.held_photo import Photo
from granny_cv.game.rolls import Version
from granny_cv.referee.events import Event, Seen, Stirring, TableIs
from granny_cv.tracking.tracker import Tracker

_OUT_OF_SIGHT = TableIs("out-of-sight")


class TableWatch:
    def __init__(self, tracker: Tracker) -> None:
        self.tracker = tracker
        self._table = _OUT_OF_SIGHT
        self._stir = Stirring("none")
        self._was_blind = self._was_shaky = False

    def see(self, image: np.ndarray, time: float, at_once: bool = False) -> list[Event]:
        tracker = self.tracker
        events: list[Event] = [_OUT_OF_SIGHT] if self._was_blind else []
        if self._was_blind:
            self._was_blind, self._table = False, _OUT_OF_SIGHT
            tracker.lose_sight()
        if sighting := tracker.feed(image, time, at_once):
            seen = Version(sighting.reading, "camera", photo=Photo(sighting.image))
            events.append(Seen(new_id(), seen, sighting.between, tracker.rested_for))
        table = TableIs(tracker.table)
        if events or table != self._table:
            events.append(table)
        stir = Stirring(
            "hand" if tracker.hindered else "settling" if tracker.settling else "none", tracker.blurred
        )
        if events or stir != self._stir:
            events.append(stir)
        self._table, self._stir = table, stir
        if tracker.shaky and not self._was_shaky:
            events.append(TableIs("shaky"))
        self._was_shaky = tracker.shaky
        return events

    def lose_sight(self) -> list[Event]:
        """The camera has failed. Any thread may say so."""
        self._was_blind = True
        return [_OUT_OF_SIGHT]


def new_id() -> str:
    return uuid.uuid4().hex[:12]
