"""A video file: every frame, on the file's own clock, as fast as it decodes."""

from __future__ import annotations

from collections.abc import Iterator

import cv2

from granny_cv.capture.addresses import is_address
from granny_cv.capture.frames import Frame, OnTrouble, as_shown
from granny_cv.errors import GrannyError, Message

_USUAL_RATE = 30.0
_GAP, _BETWEEN_HELD, _LONGEST_HOLD = 0.6, 0.1, 6.0  # seconds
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
        has_ffmpeg = cv2.videoio_registry.hasBackend(cv2.CAP_FFMPEG)  # else the system's own reader may do
        if not self._capture.open(self._location, *((cv2.CAP_FFMPEG, _TIME_OUTS) if has_ffmpeg else ())):
            require_ffmpeg(self.name)
            if is_address(self._location):
                raise GrannyError("stream-unread", name=self.name)
            raise GrannyError("not-a-video", name=self.name)
        self._capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)

    def __iter__(self) -> Iterator[Frame]:
        rate = self._capture.get(cv2.CAP_PROP_FPS)
        step = 1 / (rate if 0 < rate <= 1000 else _USUAL_RATE)
        across, down = (self._capture.get(side) for side in (cv2.CAP_PROP_SAR_NUM, cv2.CAP_PROP_SAR_DEN))
        stretch = across / down if across > 0 and down > 0 and 1 / 4 <= across / down <= 4 else 1
        is_turned = self._capture.get(cv2.CAP_PROP_ORIENTATION_META) % 180 == 90
        count, time, last, is_sparse = 0, 0.0, None, False
        while not self._stopped:
            worked, image = self._capture.read()
            if not worked:
                yield from _held(last, time + _LONGEST_HOLD) if last and is_sparse else ()
                self._check_whole(count, time, step)
                return
            stamp = self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
            if count:
                time = stamp if stamp > time else time + step  # bare streams carry no stamps
            count += 1
            if last and time - last.time > _GAP:
                is_sparse = True
                yield from _held(last, time)
            if stretch != 1:
                image = cv2.resize(
                    image, None, fx=1 if is_turned else stretch, fy=stretch if is_turned else 1
                )
            last = Frame(as_shown(image, self._mirror), time)
            yield last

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


def require_ffmpeg(name: str) -> None:
    """OpenCV's wheels for Intel Macs and for Windows on ARM have none."""
    if not cv2.videoio_registry.hasBackend(cv2.CAP_FFMPEG):
        raise GrannyError("no-ffmpeg", name=name)


def _held(frame: Frame, until: float) -> Iterator[Frame]:
    """A screen recorder stores a frame only when the picture changes. A player shows it until the next."""
    for step in range(1, int(min(until - frame.time, _LONGEST_HOLD) / _BETWEEN_HELD)):
        yield Frame(frame.image, frame.time + step * _BETWEEN_HELD)
