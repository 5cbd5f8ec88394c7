"""A webcam or a stream: always the newest frame, through stalls, freezes and unplugging."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from granny_cv.capture.connection import Connection, Shot
from granny_cv.capture.frames import Capture, Frame, OnTrouble, as_shown
from granny_cv.errors import GrannyError, Message

_BLACK = 12  # no pixel brighter than this
_STEP = 0.1  # waits are cut into steps, so that Ctrl-C and `stop` are noticed
_PROOF = 3  # pictures from a new connection before we say that it works


@dataclass(frozen=True)
class Patience:
    """Seconds that each kind of fault is given."""

    slow_open: float = 3  # then we say that we are still waiting
    open: float = 90
    stream: float = 5  # to connect, and between pictures
    first_frame: float = 10
    stall: float = 4
    black: float = 3
    frozen: float = 10
    first_retry: float = 0.25
    longest_retry: float = 4


class LiveSource:
    live = True

    def __init__(
        self,
        open_capture: Callable[[], Capture],
        name: str,
        remedy: Message,
        mirror: bool,
        on_trouble: OnTrouble,
        patience: Patience,
    ) -> None:
        self.name = name
        self._open_capture = open_capture
        self._remedy = remedy
        self._mirror = mirror
        self._on_trouble = on_trouble
        self._patience = patience
        self._trouble: Message | None = None
        self._stopped = threading.Event()
        self._connection = Connection(open_capture)
        self._start = self._lit_at = self._changed_at = time.monotonic()
        self._glimpse = b""
        self._freezes = 0

    def start(self) -> None:
        """Wait for the first picture. A camera that never worked is an error; later faults are mended."""
        while not self._connection.wait(_STEP):
            if fault := self._fault():
                raise GrannyError(fault)
            if self._connection.silent_for > self._patience.slow_open:
                self._report(Message("camera-slow", name=self.name))
        self._start = self._lit_at = time.monotonic()
        self._report(None)

    def __iter__(self) -> Iterator[Frame]:
        pause = self._patience.first_retry
        while not self._stopped.is_set():
            self._connection.wait(_STEP)
            if shot := self._connection.take():
                if self._is_worth_reading(shot):
                    yield Frame(as_shown(shot.image, self._mirror), max(0.0, shot.taken - self._start))
                fault = self._freeze(shot) or self._blankness(shot)
            else:
                fault = self._fault()
            if fault:
                if self._connection.delivered >= _PROOF:
                    pause = self._patience.first_retry
                self._report(fault)
                self._reconnect(pause)
                pause = min(2 * pause, self._patience.longest_retry)

    def stop(self) -> None:
        self._stopped.set()

    def close(self) -> None:
        self.stop()
        self._connection.abandon(wait=1)

    def _fault(self) -> Message | None:
        connection, patience = self._connection, self._patience
        if connection.error:
            return connection.error.message
        if not connection.opened:
            hung = connection.ended or connection.silent_for > patience.open
            return Message("camera-silent", name=self.name, remedy=self._remedy) if hung else None
        if not connection.delivered:
            blank = connection.ended or connection.silent_for > patience.first_frame
            return Message("camera-no-picture", name=self.name, remedy=self._remedy) if blank else None
        if connection.ended or connection.silent_for > patience.stall:
            return Message("camera-stopped", name=self.name, remedy=self._remedy)
        return None

    def _is_worth_reading(self, shot: Shot) -> bool:
        """Black frames are held back: the table would seem cleared, and its roll new once they end."""
        glimpse = np.asarray(shot.image[::12, ::12], np.uint8)
        if glimpse.max() <= _BLACK:
            self._changed_at = shot.taken
            if shot.taken - self._lit_at > self._patience.black:
                self._report(Message("camera-black", name=self.name))
            return False
        self._lit_at = shot.taken
        if (pixels := glimpse.tobytes()) != self._glimpse:
            self._glimpse, self._changed_at, self._freezes = pixels, shot.taken, 0
        if not self._freezes and self._connection.delivered >= _PROOF:
            self._report(None)
        return True

    def _freeze(self, shot: Shot) -> Message | None:
        """A real sensor never gives the same picture twice. A virtual one may, so it is retried ever less."""
        if shot.taken - self._changed_at <= self._patience.frozen * 2**self._freezes:
            return None
        self._freezes += 1
        return Message("camera-frozen", name=self.name, remedy=self._remedy)

    def _blankness(self, shot: Shot) -> Message | None:
        """DirectShow opens a camera that is busy, and gives blank frames until it is opened again."""
        return self._trouble if shot.taken - self._lit_at > 2 * self._patience.black else None

    def _reconnect(self, pause: float) -> None:
        self._connection.abandon(wait=0.5)
        if not self._stopped.wait(pause):
            self._connection = Connection(self._open_capture)
            self._lit_at = self._changed_at = time.monotonic()

    def _report(self, trouble: Message | None) -> None:
        if trouble != self._trouble:
            self._trouble = trouble
            self._on_trouble(trouble)
