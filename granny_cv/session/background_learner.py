"""Saves a Learner's changes at once, and fits its reader to them in a thread of its own."""

from __future__ import annotations

import logging
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import TypeVar

from granny_cv.game.rolls import Lesson
from granny_cv.storage.learner import Learner, Revision

T = TypeVar("T")


class BackgroundLearner:
    """Anybody may read `learner.reader`. `on_done` is told whether a job that nobody waited for worked."""

    def __init__(self, learner: Learner, on_done: Callable[[bool], object]) -> None:
        self.learner = learner
        self._on_done = on_done
        self._jobs = ThreadPoolExecutor(1, "learner")

    def change(self, edit: Callable[[Learner], object]) -> None:
        """It is on disk when this returns. The reader follows."""
        edit(self.learner)
        self.call_soon(Learner.study)

    def revise(
        self, withdrawn: Sequence[Lesson], new: Sequence[Lesson], then: Callable[[Revision], object]
    ) -> None:
        """The same for a roll's lessons. `then` is called in the learner's thread."""

        def teach(learner: Learner) -> None:
            taught = learner.teach(withdrawn, new)
            self.call_soon(lambda _: then(learner.review(taught)))

        self._do(teach)

    def call(self, job: Callable[[Learner], T]) -> T:
        return self._jobs.submit(job, self.learner).result()

    def call_soon(self, job: Callable[[Learner], object]) -> None:
        with suppress(RuntimeError):  # it has been closed
            self._jobs.submit(self._do, job, Learner.study, Learner.draw_sheet)

    def close(self) -> None:
        """Finish learning, and try once more to save."""
        self.wait()
        self.change(Learner.save)
        self._jobs.shutdown()

    def wait(self) -> None:
        self.call(lambda _: None)

    def _do(self, *jobs: Callable[[Learner], object]) -> None:
        try:
            for job in jobs:
                job(self.learner)
        except Exception:
            logging.exception("Learning failed")
            self._on_done(False)
        else:
            self._on_done(True)
