"""The one thread that may change a session: an event loop, which also keeps its timers."""

from __future__ import annotations

import asyncio
import logging
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from typing import TypeVar

T = TypeVar("T")
Job = Callable[[], object]


class MainLoop:
    """It does jobs one by one, in the order given, and calls `after_each_job` after each."""

    def __init__(self, on_failure: Job) -> None:
        self.after_each_job: Job = lambda: None
        self._on_failure = on_failure
        self._loop = asyncio.SelectorEventLoop()
        self._thread = threading.Thread(target=self._loop.run_forever, name="main-loop", daemon=True)
        self._closing, self._is_closed = threading.Lock(), False
        self._thread.start()

    def call(self, job: Callable[[], T]) -> T:
        """Wait for its result, or its exception. Never call this from a job."""
        outcome: Future[T] = Future()

        def run() -> None:
            try:
                outcome.set_result(self._do(job))
            except Exception as error:
                outcome.set_exception(error)

        self._post(run)
        return outcome.result()

    def call_soon(self, job: Job) -> None:
        """Returns at once. A failure is logged and shown."""
        with suppress(RuntimeError):
            self._post(lambda: self._do_unwatched(job))

    def call_later(self, seconds: float, job: Job) -> None:
        with suppress(RuntimeError):
            self._post(lambda: self._loop.call_later(seconds, self._do_unwatched, job))

    def close(self) -> None:
        """After the jobs that are waiting. Timers are dropped."""
        with self._closing:
            self._is_closed = True
            self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def _post(self, job: Job) -> None:
        with self._closing:
            if self._is_closed:
                raise RuntimeError("the session is over")
            self._loop.call_soon_threadsafe(job)

    def _do(self, job: Callable[[], T]) -> T:
        try:
            return job()
        finally:
            self.after_each_job()

    def _do_unwatched(self, job: Job) -> None:
        try:
            self._do(job)
        except Exception:
            logging.exception("A background job failed")
            self._do(self._on_failure)
