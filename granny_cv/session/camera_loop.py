"""Turns the chosen camera's frames into the referee's events, or into advice on the view."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

from granny_cv.capture.frames import Frame
from granny_cv.capture.pushed import PHONE
from granny_cv.reading import Area, Doubt
from granny_cv.referee.events import Event, Seen, TableIs
from granny_cv.referee.table_watch import TableWatch
from granny_cv.session.background_learner import Tutor
from granny_cv.session.feed import Feed
from granny_cv.session.main_loop import Owner
from granny_cv.tracking.watcher import Watcher
from granny_cv.vision.quality import advise

Task = Literal["play", "test", "demo", "advise", "show"]
_ADVICE_EVERY = 1.5  # seconds


@dataclass(frozen=True)
class Assignment:
    source: str | None
    mirror: bool
    area: Area | None
    task: Task
    tutor: Tutor


@dataclass
class _Shift:
    """One assignment at work. What a finished shift still has to tell is dropped."""

    assignment: Assignment
    feed: Feed
    watch: TableWatch | None
    advised_at: float = -_ADVICE_EVERY
    has_read: bool = False


class CameraLoop:
    """Its public parts are the owner's. Frames are read, and models run, in the feed's thread."""

    def __init__(
        self, owner: Owner, send: Callable[[Event], object], on_advice: Callable[[], object]
    ) -> None:
        self.feed: Feed | None = None
        self.advice: list[Doubt] | None = None
        self._owner = owner
        self._send = send
        self._on_advice = on_advice
        self._assignment: Assignment | None = None
        self._shift: _Shift | None = None

    def assign(self, new: Assignment) -> None:
        old, self._assignment = self._assignment, new
        if new == old:
            return
        self._shift = self.advice = None
        self._send(TableIs("out-of-sight"))
        is_new_feed = not old or replace(old, area=new.area, task=new.task) != new
        if is_new_feed:
            self.close()
            once = new.task == "demo"
            self.feed = Feed(new.source, new.mirror, self._see, self._notice, once) if new.source else None
        if self.feed:
            self._shift = _Shift(new, self.feed, _watch(new))
            if is_new_feed:
                self.feed.start()

    def close(self, wait: float = 0) -> None:
        self._shift = None
        if self.feed:
            self.feed.close(wait)

    def _see(self, feed: Feed, frame: Frame) -> None:
        shift = self._shift
        if not shift or shift.feed is not feed or feed.trouble:
            return
        if shift.watch:
            shift.watch.watcher.reader = shift.assignment.tutor.learner.reader  # it may have learned since
            events = shift.watch.see(frame.image, frame.time)
            if any(isinstance(event, Seen) and event.is_news for event in events):
                shift.has_read, shift.advised_at = True, -_ADVICE_EVERY
                if shift.assignment.task == "demo":
                    feed.pause()  # leave time to count
                elif shift.assignment.task == "play":
                    self._owner.tell(lambda: self._take_advice(shift, None))
            self._pass_on(shift, events)
        if _wants_advice(shift) and frame.time - shift.advised_at >= _ADVICE_EVERY:
            shift.advised_at, advice = frame.time, advise(frame.image)
            self._owner.tell(lambda: self._take_advice(shift, advice))

    def _notice(self, feed: Feed) -> None:
        if (shift := self._shift) and shift.feed is feed and shift.watch and feed.trouble:
            self._pass_on(shift, shift.watch.lose_sight())
        self._owner.tell(lambda: None)  # the camera's status is part of the snapshot

    def _pass_on(self, shift: _Shift, events: list[Event]) -> None:
        def send() -> None:
            for event in events if shift is self._shift else ():
                self._send(event)

        if events:
            self._owner.tell(send)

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
    return TableWatch(Watcher(assignment.tutor.learner.reader, assignment.area))
