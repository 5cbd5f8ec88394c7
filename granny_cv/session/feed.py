"""One camera or video, read in a thread of its own until it is closed."""

from __future__ import annotations

import logging
import threading
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import Literal

from granny_cv.capture.addresses import hide_passwords, is_address, public_address
from granny_cv.capture.frames import Frame, Source
from granny_cv.capture.held_photo import Image
from granny_cv.capture.pushed import PUSHED, PushedSource
from granny_cv.capture.sources import open_source
from granny_cv.errors import GrannyError, Message

_RETRY = 3.0  # seconds between tries at a camera that will not open


class Feed:
    """A video file plays at its own speed, round and round unless `once`, and can be paused."""

    def __init__(
        self,
        source: str,
        mirror: bool,
        on_frame: Callable[[Feed, Frame], None],
        on_change: Callable[[Feed], None],
        once: bool = False,
    ) -> None:
        self.name = (
            public_address(source) if is_address(source) else hide_passwords(source.partition(" <")[0])
        )
        self.image: Image | None = None
        self.trouble: Message | None = None
        self.ended = False
        self.pushed = PushedSource(source, mirror, self._report) if source in PUSHED else None
        self._once = once
        self._source = source
        self._mirror = mirror
        self._on_frame = on_frame
        self._on_change = on_change
        self._time = 0.0
        self._frames: Source | None = None
        self._closed = threading.Event()
        self._playing = threading.Event()
        self._playing.set()
        self._thread = threading.Thread(target=self._run, name="feed", daemon=True)

    @property
    def status(self) -> Literal["opening", "live", "trouble"]:
        return "trouble" if self.trouble else "opening" if self.image is None else "live"

    @property
    def paused(self) -> bool:
        return not self._playing.is_set()

    def start(self) -> None:
        self._thread.start()

    def pause(self) -> None:
        self._playing.clear()

    def resume(self) -> None:
        self._playing.set()

    def close(self, wait: float = 0) -> None:
        self._closed.set()
        self._playing.set()
        if self._frames:
            self._frames.stop()
        self._thread.join(wait)

    def _run(self) -> None:
        while not self._closed.is_set():
            try:
                with self._open() as frames:
                    self._frames, self.name = frames, frames.name
                    self._read(frames)
                if self._once:
                    self.ended = True
                    self._on_change(self)
                    return
            except GrannyError as error:
                self._report(error.message)
                self._closed.wait(_RETRY)
            except Exception:  # a dead thread would leave an old roll on show as the current one
                logging.exception("Reading the picture failed")
                self._report(Message("reading-failed"))
                self._closed.wait(_RETRY)

    def _open(self) -> AbstractContextManager[Source]:
        if self.pushed:
            return nullcontext(self.pushed)
        return open_source(self._source, mirror=self._mirror, on_trouble=self._report)

    def _read(self, frames: Source) -> None:
        if self._closed.is_set():
            return
        offset, began = self._time, time.monotonic()  # time never runs backwards, however often we reopen
        for count, frame in enumerate(frames):
            if not frames.live:
                if self.paused:
                    self._playing.wait()
                    began = time.monotonic() - frame.time
                self._closed.wait(began + frame.time - time.monotonic())
            if self._closed.is_set():
                return
            self.image, self._time = frame.image, offset + frame.time
            if not count:
                self._report(None)
            self._on_frame(self, Frame(frame.image, self._time))

    def _report(self, trouble: Message | None) -> None:
        self.trouble = trouble
        self._on_change(self)
