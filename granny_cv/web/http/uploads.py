"""Takes in request bodies, with a joint bound on memory and on how long a silent sender is waited for."""

from __future__ import annotations

import asyncio
import threading
import time
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, suppress

from starlette.requests import ClientDisconnect, Request

from granny_cv.session.refusal import Refusal

LARGEST_PHOTO = 40_000_000  # bytes
LONGEST_SIDE = 2000  # pixels. As good as a 1080p webcam, and a phone's JPEG decodes quickly at half size
_HELD_AT_ONCE = 2
_LONGEST_SILENCE, _LONGEST_UPLOAD = 20.0, 180.0  # seconds
_STEP = 0.1


class Uploads:
    """The two listeners have an event loop each, so its locks are those of threads."""

    def __init__(self, is_closing: Callable[[], bool]) -> None:
        # A decoded photo is many times its file's size, and each thread would keep the memory that it used.
        self.decoder = ThreadPoolExecutor(1, "photos")
        self._places = threading.BoundedSemaphore(_HELD_AT_ONCE)
        self._is_closing = is_closing

    @asynccontextmanager
    async def held(self, request: Request) -> AsyncIterator[bytes]:
        """A large body. While it waits for a place it stays with the sender."""
        while not self._places.acquire(blocking=False):
            if self._is_closing():
                raise Refusal("timed-out")
            await asyncio.sleep(_STEP)
        try:
            yield await self.body(request)
        finally:
            self._places.release()

    async def body(self, request: Request, media_type: str = "") -> bytes:
        # A form on another site cannot send these types, whatever its browser does about Origin.
        if not request.headers.get("content-type", "").startswith(media_type):
            raise Refusal("bad-request")
        parts: list[bytes] = []
        began = heard = time.monotonic()
        while (now := time.monotonic()) - heard < _LONGEST_SILENCE and now - began < _LONGEST_UPLOAD:
            if self._is_closing():
                break
            with suppress(TimeoutError):
                async with asyncio.timeout(_STEP):
                    message = await request.receive()
                if message["type"] == "http.disconnect":
                    raise ClientDisconnect
                parts.append(message.get("body", b""))
                heard = time.monotonic()
                if not message.get("more_body"):
                    return b"".join(parts)
        raise Refusal("timed-out")
