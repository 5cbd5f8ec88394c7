"""A camera that a browser runs, on a phone or on this computer. It sends its frames to us."""

from __future__ import annotations

import threading
import time
from collections.abc import Iterator

from granny_cv.capture.frames import Frame, OnTrouble, as_shown
from granny_cv.capture.held_photo import Image
from granny_cv.errors import Message

PHONE, BROWSER = "page:phone", "page:browser"  # as sources
PUSHED = (PHONE, BROWSER)
LONGEST_SILENCE = 3.0  # seconds
_STEP = 0.1


class PushedSource:
    """A still table sends no pictures, only word that it is still. Silence is never taken for stillness."""

    live = True

    def __init__(self, name: str, mirror: bool, on_trouble: OnTrouble) -> None:
        self.name = name
        self._mirror = mirror
        self._on_trouble = on_trouble
        self._image: Image | None = None
        self._heard = self._start = time.monotonic()
        self._news, self._stopped = threading.Event(), threading.Event()

    def push(self, image: Image | None) -> bool:
        """With None, the last picture still holds. Gives False if there is none, and one must be sent."""
        if image is not None:
            self._image = as_shown(image, self._mirror)
        if self._image is None:
            return False
        self._heard = time.monotonic()
        self._news.set()
        return True

    def __iter__(self) -> Iterator[Frame]:
        is_lost = False
        while not self._stopped.is_set():
            if self._news.wait(_STEP):
                self._news.clear()
                if is_lost:
                    is_lost = False
                    self._on_trouble(None)
                if (image := self._image) is not None:
                    yield Frame(image, self._heard - self._start)
            elif self._image is not None and time.monotonic() - self._heard > LONGEST_SILENCE:
                self._image, is_lost = None, True
                self._on_trouble(Message("phone-silent" if self.name == PHONE else "browser-silent"))

    def stop(self) -> None:
        self._stopped.set()
