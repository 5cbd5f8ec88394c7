"""Turns the chosen camera's frames into the referee's events, or into advice on the view."""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from granny_cv.capture.frames import Frame
from granny_cv.capture.pushed import PHONE
from granny_cv.reading import Area, Doubt
from granny_cv.referee.events import Event, TableIs
from granny_cv.referee.table_watch import TableWatch
from granny_cv.session.background_learner import BackgroundLearner
from granny_cv.session.feed import Feed
from granny_cv.session.main_loop import Job, MainLoop
from granny_cv.tracking.tracker import Tracker
from granny_cv.vision.quality import advise

Task = Literal["play", "test", "demo", "advise", "show"]
_ADVICE_EVERY = 1.5  # seconds
_LONGEST_QUEUE = 1.5  # seconds


@dataclass(frozen=True)
class Assignment:
    source: str | None
    mirror: bool
    area: Area | None
    task: Task
    learner: BackgroundLearner


@dataclass
class _Shift:
    """One assignment at work. What a finished shift still has to tell is dropped."""

    assignment: Assignment
    feed: Feed
    watch: TableWatch | None
    advised_at: float = -_ADVICE_EVERY
    has_read: bool = False


class CameraLoop:
    """Its public parts are the main loop's. Frames are read, and models run, in the feed's thread."""

    def __init__(
        self, loop: MainLoop, send: Callable[[Event], object], on_advice: Callable[[], object]
    ) -> None:
        self.feed: Feed | None = None
        self.advice: list[Doubt] | None = None
        self._loop = loop
        self._send = send
        self._on_advice = on_advice
        self._assignment: Assignment | None = None
        self._shift: _Shift | None = None
        self._waiting: list[tuple[float, Job]] = []  # since when, by time.monotonic

    def assign(self, new: Assignment) -> None:
        old, self._assignment = self._assignment, new
        if new == old:
            return
        self._shift = self.advice = None
        self._send(TableIs("out-of-sight"))
        is_new_feed = not old or (old.source, old.mirror) != (new.source, new.mirror)
        if is_new_feed:
            self.close()
            once = new.task == "demo"
            self.feed = Feed(new.source, new.mirror, self._see, self._notice, once) if new.source else None
        if self.feed:
            self._shift = _Shift(new, self.feed, _watch(new))
            if is_new_feed:
                self.feed.start()

    def after_a_look(self, job: Job, patience: float) -> None:
        """Do it, in its turn, once the referee has heard of a later frame, or after `patience` seconds."""
        shift, now = self._shift, time.monotonic()
        is_looking = (
            shift and shift.watch and not (shift.feed.trouble or shift.feed.paused or shift.feed.ended)
        )
        self._waiting = [*self._waiting, (now, job)]
        if is_looking and (patience or len(self._waiting) > 1):
            self._loop.call_later(patience or _LONGEST_QUEUE, lambda: self._release(now))
        else:
            self._release(now)

    def note_roll(self) -> None:
        if not (shift := self._shift):
            return
        shift.has_read, shift.advised_at = True, -_ADVICE_EVERY
        if shift.assignment.task == "demo":
            shift.feed.pause()  # leave time to count
        elif shift.assignment.task == "play":
            self._take_advice(shift, None)

    def close(self, wait: float = 0) -> None:
        self._shift = None
        if self.feed:
            self.feed.close(wait)

    def _see(self, feed: Feed, frame: Frame) -> None:
        shift = self._shift
        if not shift or shift.feed is not feed or feed.trouble:
            return
        if shift.watch:
            shift.watch.tracker.reader = shift.assignment.learner.learner.reader  # it may have learned since
            began, waiting = time.monotonic(), bool(self._waiting)
            self._pass_on(shift, shift.watch.see(frame.image, frame.time, at_once=waiting))
            if waiting:
                self._loop.call_soon(lambda: self._release(began) if shift is self._shift else None)
        if _wants_advice(shift) and frame.time - shift.advised_at >= _ADVICE_EVERY:
            shift.advised_at, advice = frame.time, advise(frame.image)
            self._loop.call_soon(lambda: self._take_advice(shift, advice))

    def _release(self, until: float) -> None:
        due = [job for since, job in self._waiting if since <= until]
        self._waiting = self._waiting[len(due) :]
        for job in due:
            job()

    def _notice(self, feed: Feed) -> None:
        if (shift := self._shift) and shift.feed is feed and shift.watch and feed.trouble:
            self._pass_on(shift, shift.watch.lose_sight())
        self._loop.call_soon(lambda: None)  # the camera's status is part of the snapshot

    def _pass_on(self, shift: _Shift, events: list[Event]) -> None:
        def send() -> None:
            for event in events if shift is self._shift else ():
                self._send(event)

        if events:
            self._loop.call_soon(send)

    def _take_advice(self, shift: _Shift, advice: list[Doubt] | None) -> None:
        if shift is self._shift and advice != self.advice:
            self.advice = advice
            self._on_advice()


def _wants_advice(shift: _Shift) -> bool:
    """Before a phone's first roll too, since whoever has just stood it up is looking at it."""
    task, is_aiming = shift.assignment.task, shift.feed.name == PHONE and not shift.has_read
    return task == "advise" or (task == "test" and shift.has_read) or (task == "play" and is_aiming)


def _watch(assignment: Assignment) -> TableWatch | None:
    if assignment.task in ("advise", "show"):
        return None
    return TableWatch(Tracker(assignment.learner.learner.reader, assignment.area))
