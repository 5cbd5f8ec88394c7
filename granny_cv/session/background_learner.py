"""Runs a Learner in a thread of its own, so that no reading waits for a profile to be saved."""

from __future__ import annotations

import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import TypeVar

from granny_cv.storage.learner import Learner

T = TypeVar("T")


class BackgroundLearner:
    """Anybody may read `learner.reader`. `on_done` is told whether a job that nobody waited for worked."""

    def __init__(self, learner: Learner, on_done: Callable[[bool], object]) -> None:
        self.learner = learner
        self._on_done = on_done
        self._jobs = ThreadPoolExecutor(1, "learner")

    def call(self, job: Callable[[Learner], T]) -> T:
        return self._jobs.submit(job, self.learner).result()

    def call_soon(self, job: Callable[[Learner], object]) -> None:
        with suppress(RuntimeError):  # it has been closed
            self._jobs.submit(self._do, job)

    def close(self) -> None:
        """Finish learning, and try once more to save."""
        self.call_soon(Learner.save)
        self._jobs.shutdown()

    def wait(self) -> None:
        self.call(lambda _: None)

    def _do(self, job: Callable[[Learner], object]) -> None:
        try:
            job(self.learner)
        except Exception:
            logging.exception("Learning failed")
            self._on_done(False)
        else:
            self._on_done(True)
