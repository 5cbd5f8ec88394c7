"""Frames in, the referee's events out."""

from __future__ import annotations

import uuid

import numpy as np

from granny_cv.capture.held_photo import Photo
from granny_cv.game.rolls import Version
from granny_cv.referee.events import Event, Seen, Stirring, TableIs
from granny_cv.tracking.watcher import Watcher

_OUT_OF_SIGHT = TableIs("out-of-sight")


class TableWatch:
    def __init__(self, watcher: Watcher) -> None:
        self.watcher = watcher
        self._table = _OUT_OF_SIGHT
        self._stir = Stirring("none")
        self._was_blind = self._was_shaky = False

    def see(self, image: np.ndarray, time: float) -> list[Event]:
        watcher, known = self.watcher, self.watcher.no_news
        events: list[Event] = [_OUT_OF_SIGHT] if self._was_blind else []
        if self._was_blind:
            self._was_blind, self._table = False, _OUT_OF_SIGHT
            watcher.lose_sight()
        news = watcher.feed(image, time)
        if settled := news or (watcher.no_news if watcher.no_news is not known else None):
            seen = Version(settled.reading, "camera", settled.kind, Photo(settled.image))
            throw = settled.throw.id if settled.throw else None
            events.append(Seen(new_id(), seen, throw, bool(news), watcher.rested_for))
        table = TableIs("as-told" if watcher.current else "bare" if watcher.bare else "cleared")
        if events or table != self._table:
            events.append(table)
        stir = Stirring(
            "hand" if watcher.hindered else "settling" if watcher.settling else "none", watcher.blurred
        )
        if events or stir != self._stir:
            events.append(stir)
        self._table, self._stir = table, stir
        if watcher.shaky and not self._was_shaky:
            events.append(TableIs("shaky"))
        self._was_shaky = watcher.shaky
        return events

    def lose_sight(self) -> list[Event]:
        """The camera has failed. Any thread may say so."""
        self._was_blind = True
        return [_OUT_OF_SIGHT]


def new_id() -> str:
    return uuid.uuid4().hex[:12]
