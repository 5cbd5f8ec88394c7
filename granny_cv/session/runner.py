"""Gives the referee its events, and carries out its effects."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from functools import partial
from typing import Protocol

from granny_cv.errors import Message
from granny_cv.referee import effects
from granny_cv.referee.events import Contradicted, Event
from granny_cv.referee.machine import apply
from granny_cv.referee.state import State
from granny_cv.session.background_learner import BackgroundLearner
from granny_cv.session.main_loop import Job
from granny_cv.storage.folder import all_or_nothing
from granny_cv.storage.learner import Learner, Revision

_BETWEEN_LISTENS = 0.1  # seconds
Output = effects.Say | effects.Reply | effects.Report | effects.Save


class Scheduler(Protocol):
    def call_soon(self, job: Job) -> None: ...

    def call_later(self, seconds: float, job: Job) -> None: ...


class Audience(Protocol):
    """The page, or the terminal."""

    @property
    def is_speaking(self) -> bool: ...

    def present(self, before: State, outputs: Sequence[Output]) -> None:
        """After each event, with the state that it found."""

    def excuse(self, reasons: Sequence[Message]) -> None:
        """Why the latest lessons did not take. There are none if they did."""


class Runner:
    def __init__(
        self, state: State, scheduler: Scheduler, audience: Audience, learner: Callable[[], BackgroundLearner]
    ) -> None:
        self.state = state
        self._scheduler, self._audience, self._learner = scheduler, audience, learner

    def send(self, event: Event) -> None:
        before = self.state
        self.state, wanted = apply(before, event)
        teaches = any(isinstance(effect, effects.Learn | effects.SwapNames) for effect in wanted)
        with all_or_nothing() if teaches else nullcontext():  # the game and the set are saved as one
            self._carry_out(before, wanted)

    def _carry_out(self, before: State, wanted: Sequence[effects.Effect]) -> None:
        outputs = list[Output]()
        for effect in wanted:
            match effect:
                case effects.Later(seconds):
                    self._scheduler.call_later(seconds, partial(self._send_when_due, effect))
                case effects.Learn():
                    self._learner().revise(effect.withdrawn, effect.new, self._take_revision)
                case effects.SwapNames(names):
                    self._learner().change(partial(Learner.swap_names, one=names[0], other=names[1]))
                case _:
                    outputs.append(effect)
        self._audience.present(before, outputs)

    def _send_when_due(self, later: effects.Later) -> None:
        if later.after_speech and self._audience.is_speaking:
            self._scheduler.call_later(_BETWEEN_LISTENS, partial(self._send_when_due, later))
        else:
            self.send(later.event)

    def _take_revision(self, revision: Revision) -> None:
        if revision.contradiction:
            self._scheduler.call_soon(partial(self.send, Contradicted(*revision.contradiction)))
        self._scheduler.call_soon(partial(self._audience.excuse, revision.excuses))
