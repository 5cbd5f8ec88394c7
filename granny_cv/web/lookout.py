"""Watches the table through the chosen camera, and tells of each roll."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Literal

from granny_cv.capture.frames import Frame
from granny_cv.reading import Area, Doubt
from granny_cv.vision.profile import Sample
from granny_cv.vision.quality import advise
from granny_cv.vision.reader import Reader
from granny_cv.watcher import Settled, Watcher
from granny_cv.web.changes import Changes
from granny_cv.web.feed import Feed

Task = Literal["watch", "advise", "show"]
_ADVICE_EVERY = 1.5  # seconds


class Lookout:
    """Its methods are called, and all callbacks but `on_learned` made, with the lock held.

    No model runs under the lock.
    """

    def __init__(
        self,
        changes: Changes,
        reader: Callable[[], Reader],
        on_settled: Callable[[Settled], None],
        on_current: Callable[[bool], None],
        on_learned: Callable[[Sequence[Sample]], None],
    ) -> None:
        self.feed: Feed | None = None
        self.advice: list[Doubt] | None = None
        self._changes = changes
        self._reader = reader
        self._on_settled = on_settled
        self._on_current = on_current
        self._on_learned = on_learned
        self._task: Task = "show"
        self._area: Area | None = None
        self._watcher: Watcher | None = None
        self._current = False
        self._advised_at = -_ADVICE_EVERY

    def look_through(self, source: str | None, mirror: bool = False) -> None:
        if self.feed:
            self.feed.close()
        self.feed = Feed(source, mirror, self._see, self._feed_changed) if source else None
        self._start_over()
        if self.feed:
            self.feed.start()

    def assign(self, task: Task, area: Area | None) -> None:
        if (task, area) != (self._task, self._area):
            self._task, self._area = task, area
            self._start_over()

    def _start_over(self) -> None:
        self._watcher = (
            Watcher(self._reader(), self._area, self._on_learned) if self._task == "watch" else None
        )
        self.advice, self._advised_at = None, -_ADVICE_EVERY
        self._set_current(False)

    def _see(self, feed: Feed, frame: Frame) -> None:
        with self._changes.lock:
            if feed is not self.feed:
                return
            watcher, task = self._watcher, self._task
        if watcher:
            watcher.reader = self._reader()  # a correction may have replaced it
            settled = watcher.feed(frame.image, frame.time)
            with self._changes.lock:
                if watcher is not self._watcher:
                    return
                if settled:
                    with self._changes.making():
                        self._on_settled(settled)
                self._set_current(watcher.current and not feed.trouble, anew=bool(settled))
        elif task == "advise" and frame.time - self._advised_at >= _ADVICE_EVERY:
            self._advised_at = frame.time
            if (advice := advise(frame.image)) != self.advice:
                with self._changes.making():
                    self.advice = advice

    def _feed_changed(self, feed: Feed) -> None:
        with self._changes.making():
            if feed is self.feed and feed.trouble:
                self._set_current(False)

    def _set_current(self, current: bool, anew: bool = False) -> None:
        if anew or current != self._current:
            with self._changes.making():
                self._current = current
                self._on_current(current)
