"""Jobs and timers that keep a video's own time, so that a file is refereed as if it were live."""

from __future__ import annotations

import queue

from granny_cv.session.main_loop import Job


class FrameClock:
    """Any thread may `call_soon`. Jobs run in the thread that calls `advance`."""

    def __init__(self) -> None:
        self._time = 0.0
        self._jobs: queue.SimpleQueue[Job] = queue.SimpleQueue()
        self._timers: list[tuple[float, Job]] = []

    def call_soon(self, job: Job) -> None:
        self._jobs.put(job)

    def call_later(self, seconds: float, job: Job) -> None:
        self._timers.append((self._time + seconds, job))

    def advance(self, time: float) -> None:
        self._time, timers = time, self._timers
        self._timers = [timer for timer in timers if timer[0] > time]
        for due, job in timers:
            if due <= time:
                job()
        self.catch_up()

    def catch_up(self) -> None:
        while not self._jobs.empty():
            self._jobs.get()()
