"""The one thread that may change what the page shows. Everybody else reads its snapshots."""

from __future__ import annotations

import asyncio
import logging
import secrets
import threading
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, TypeVar

from granny_cv.capture.held_photo import Photo

T = TypeVar("T")
LONGEST_WAIT = 20  # seconds that a request for news is held


@dataclass(frozen=True)
class Snapshot:
    view: Mapping[str, Any] = field(default_factory=dict)
    photos: Mapping[str, Photo] = field(default_factory=dict)  # by URL
    happenings: tuple[Mapping[str, Any], ...] = ()
    version: int = 0


class Owner:
    """It does jobs one by one, in the order given, and publishes a snapshot after each."""

    def __init__(self, describe: Callable[[], Snapshot], on_failure: Callable[[], object]) -> None:
        self.run = secrets.token_hex(4)  # tells a page that the server was restarted
        self.snapshot = Snapshot()
        self.closing = False
        self._describe = describe
        self._on_failure = on_failure
        self._jobs = ThreadPoolExecutor(1, "owner")
        self._waiting: set[Callable[[], object]] = set()

    def ask(self, job: Callable[[], T]) -> T:
        """Wait for its result, or its exception. Never call this from a job."""
        return self._jobs.submit(self._do, job).result()

    def tell(self, job: Callable[[], object]) -> None:
        """Returns at once. A failure is logged and shown."""
        with suppress(RuntimeError):  # it has been closed
            self._jobs.submit(self._do, partial(self._guarded, job))

    def tell_later(self, seconds: float, job: Callable[[], object]) -> None:
        timer = threading.Timer(seconds, self.tell, [job])
        timer.daemon = True
        timer.start()

    def refresh(self) -> None:
        """Something that is not the owner's has changed, and pages should ask again."""
        self.ask(lambda: self._publish(self.snapshot))

    def let_pages_go(self) -> None:
        self.closing = True
        self._wake_pages()

    def close(self) -> None:
        self._jobs.shutdown()

    async def wait(self, after: int, seconds: float) -> None:
        """Until there is a newer snapshot than that version."""
        changed = asyncio.Event()
        wake = partial(asyncio.get_running_loop().call_soon_threadsafe, changed.set)
        self._waiting.add(wake)
        try:
            if self.snapshot.version == after and not self.closing:
                with suppress(TimeoutError):
                    await asyncio.wait_for(changed.wait(), seconds)
        finally:
            self._waiting.discard(wake)

    def _guarded(self, job: Callable[[], object]) -> None:
        try:
            job()
        except Exception:
            logging.exception("A background job failed")
            self._on_failure()

    def _do(self, job: Callable[[], T]) -> T:
        try:
            return job()
        finally:
            if (
                now := self._describe()
            ).view != self.snapshot.view or now.happenings != self.snapshot.happenings:
                self._publish(now)

    def _publish(self, snapshot: Snapshot) -> None:
        self.snapshot = replace(snapshot, version=self.snapshot.version + 1)
        self._wake_pages()

    def _wake_pages(self) -> None:
        for wake in self._waiting.copy():
            with suppress(RuntimeError):  # its listener has just stopped
                wake()
