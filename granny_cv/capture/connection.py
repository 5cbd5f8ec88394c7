"""One attempt at a live camera. It has a thread of its own, since any call to a driver may hang."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass

import cv2

from granny_cv.capture.frames import Capture
from granny_cv.errors import GrannyError

_FAILED_READS = 10  # some drivers fail a few reads as they start


@dataclass(frozen=True, eq=False)
class Shot:
    image: cv2.typing.MatLike
    taken: float  # by time.monotonic


class Connection:
    """Drains the camera and keeps only the newest picture, so that a slow reader never lags."""

    def __init__(self, open_capture: Callable[[], Capture]) -> None:
        self.opened = False
        self.delivered = 0
        self.error: GrannyError | None = None
        self.ended = False
        self._last_sign_of_life = time.monotonic()
        self._newest: Shot | None = None
        self._changed = threading.Condition()
        self._abandoned = threading.Event()
        self._thread = threading.Thread(target=self._run, args=[open_capture], name="camera", daemon=True)
        self._thread.start()

    @property
    def silent_for(self) -> float:
        return time.monotonic() - self._last_sign_of_life

    def wait(self, seconds: float) -> bool:
        """Whether there is a picture to take, after waiting a little for one."""
        with self._changed:
            self._changed.wait_for(lambda: self._newest or self.ended, seconds)
            return self._newest is not None

    def take(self) -> Shot | None:
        with self._changed:
            shot, self._newest = self._newest, None
            return shot

    def abandon(self, wait: float) -> None:
        """The thread lets go of the camera when its present call returns, if it ever does."""
        self._abandoned.set()
        self._thread.join(wait)

    def _run(self, open_capture: Callable[[], Capture]) -> None:
        try:
            capture = open_capture()
            self._last_sign_of_life, self.opened = time.monotonic(), True
            try:
                self._drain(capture)
            finally:
                capture.release()
        except GrannyError as error:
            self.error = error
        except cv2.error:
            pass  # to the user, this is a camera that gives no pictures
        finally:
            with self._changed:
                self.ended = True
                self._changed.notify_all()

    def _drain(self, capture: Capture) -> None:
        failures = 0
        while failures < _FAILED_READS and not self._abandoned.is_set():
            worked, image = capture.read()
            if not worked or image is None or not image.size:
                failures += 1
                self._abandoned.wait(0.05)
                continue
            failures = 0
            with self._changed:
                self._last_sign_of_life = time.monotonic()
                self._newest = Shot(image, self._last_sign_of_life)
                self.delivered += 1
                self._changed.notify_all()
