"""One lock over everything that the page shows, and a way to wait for the next change."""

from __future__ import annotations

import asyncio
import secrets
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial


class Changes:
    def __init__(self) -> None:
        self.lock = threading.RLock()
        self.run = secrets.token_hex(4)  # tells a page that the server was restarted
        self.version = 0
        self.warnings: dict[str, str] = {}  # as in Refusal: a code and its detail
        self._closed = False
        self._waiting: set[Callable[[], object]] = set()

    @contextmanager
    def making(self) -> Iterator[None]:
        with self.lock:
            try:
                yield
            finally:
                self.made()

    def made(self) -> None:
        with self.lock:
            self.version += 1
            for wake in self._waiting.copy():
                with suppress(RuntimeError):  # its listener has just stopped
                    wake()

    def warn(self, code: str, detail: str) -> None:
        with self.making():
            self.warnings[code] = detail

    def clear(self, code: str) -> None:
        with self.making():
            self.warnings.pop(code, None)

    def close(self) -> None:
        """Let every waiting page go, or the server could not stop."""
        with self.making():
            self._closed = True

    async def wait(self, after: int, seconds: float) -> None:
        changed = asyncio.Event()
        wake = partial(asyncio.get_running_loop().call_soon_threadsafe, changed.set)
        self._waiting.add(wake)
        try:
            if self.version == after and not self._closed:
                with suppress(TimeoutError):
                    await asyncio.wait_for(changed.wait(), seconds)
        finally:
            self._waiting.discard(wake)
