"""A video file: every frame, on the file's own clock, as fast as it decodes."""

from __future__ import annotations

from collections.abc import Iterator

import cv2

from granny_cv.capture.addresses import is_address
from granny_cv.capture.frames import Frame, OnTrouble, as_shown
from granny_cv.errors import GrannyError, Message

_USUAL_RATE = 30.0
_TIME_OUTS = [cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, 10_000, cv2.CAP_PROP_READ_TIMEOUT_MSEC, 10_000]


class VideoFile:
    live = False

    def __init__(self, location: str, name: str, mirror: bool, on_trouble: OnTrouble) -> None:
        self.name = name
        self._location = location
        self._mirror = mirror
        self._on_trouble = on_trouble
        self._capture = cv2.VideoCapture()
        self._stopped = False

    def start(self) -> None:
        if not self._capture.open(self._location, cv2.CAP_FFMPEG, _TIME_OUTS):
            if is_address(self._location):
                raise GrannyError("stream-unread", name=self.name)
            raise GrannyError("not-a-video", name=self.name)
        self._capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)

    def __iter__(self) -> Iterator[Frame]:
        rate = self._capture.get(cv2.CAP_PROP_FPS)
        step = 1 / (rate if 0 < rate <= 1000 else _USUAL_RATE)
        count, time = 0, 0.0
        while not self._stopped:
            worked, image = self._capture.read()
            if not worked:
                self._check_whole(count, time, step)
                return
            stamp = self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
            if count:
                time = stamp if stamp > time else time + step  # bare streams carry no stamps
            count += 1
            yield Frame(as_shown(image, self._mirror), time)

    def stop(self) -> None:
        self._stopped = True

    def close(self) -> None:
        self._capture.release()

    def _check_whole(self, count: int, time: float, step: float) -> None:
        if not count:
            raise GrannyError("video-codec", name=self.name)
        if count == 1:
            raise GrannyError("video-is-photo", name=self.name)
        # The stated count is often a little out, so only a large shortfall means anything.
        stated = self._capture.get(cv2.CAP_PROP_FRAME_COUNT)
        if count < 0.8 * stated < 1e7 and time + 1 < 0.8 * stated * step:
            self._on_trouble(Message("video-cut-off", name=self.name, time=time))
