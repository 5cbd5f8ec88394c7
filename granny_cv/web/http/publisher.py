"""Publishes a snapshot of the session after each change. Requests read only that."""

from __future__ import annotations

import asyncio
import secrets
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from granny_cv.capture.held_photo import Photo
from granny_cv.session.play import Session
from granny_cv.session.public_events import Json
from granny_cv.web.views.page import View, page_view, photos_in_view

LONGEST_WAIT = 20  # seconds that a request for news is held


@dataclass(frozen=True)
class Snapshot:
    view: View
    photos: Mapping[str, Photo]  # by URL
    events: tuple[Json, ...]
    version: int


class Publisher:
    def __init__(self, session: Session) -> None:
        self.run = secrets.token_hex(4)
        self.closing = False
        self._session = session
        self._waiting: set[Callable[[], object]] = set()
        self.snapshot = session.loop.call(lambda: self._taken(1))
        session.loop.after_each_job = self._publish

    def refresh(self) -> None:
        """Something that is not the session's has changed, and pages should ask again."""
        self._session.loop.call(partial(self._publish, even_unchanged=True))

    def let_pages_go(self) -> None:
        self.closing = True
        self._wake_pages()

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

    def _taken(self, version: int) -> Snapshot:
        session = self._session
        return Snapshot(page_view(session), photos_in_view(session), tuple(session.events), version)

    def _publish(self, even_unchanged: bool = False) -> None:
        before, now = self.snapshot, self._taken(self.snapshot.version + 1)
        if even_unchanged or (now.view, now.events) != (before.view, before.events):
            self.snapshot = now
            self._wake_pages()

    def _wake_pages(self) -> None:
        for wake in self._waiting.copy():
            with suppress(RuntimeError):  # its listener has just stopped
                wake()
