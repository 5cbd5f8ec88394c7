"""Which page may send frames, and how fast."""

from __future__ import annotations

import threading
import time

from granny_cv.capture.pushed import LONGEST_SILENCE
from granny_cv.session.refusal import Refusal

LARGEST_FRAME, MOST_FRAME_PIXELS = 2_000_000, 1920 * 1920
_PER_SECOND, _BURST = 20.0, 10.0


class Senders:
    """Two phones must not take turns frame by frame, so the first keeps the camera until it falls silent."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._holder: str | None = None
        self._heard, self._allowance = 0.0, _BURST

    def admit(self, sender: str) -> None:
        with self._lock:
            silence = time.monotonic() - self._heard
            if sender != self._holder and silence < LONGEST_SILENCE:
                raise Refusal("another-sender")
            if (allowance := min(_BURST, self._allowance + silence * _PER_SECOND)) < 1:
                raise Refusal("too-frequent")
            self._holder, self._heard, self._allowance = sender, time.monotonic(), allowance - 1
