"""One way in for webcams, streams and video files.

with open_source("rolls.mp4") as frames:
    for frame in frames:
        ...
"""

from __future__ import annotations

import errno
import os
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import cv2

from granny_cv.capture.addresses import SCHEMES, hide_passwords, is_address, public_address
from granny_cv.capture.cameras import NoCameraError, ask_permission, find_camera, open_camera
from granny_cv.capture.frames import Capture, OnTrouble, Source
from granny_cv.capture.http_camera import HttpCamera
from granny_cv.capture.live import LiveSource, Patience
from granny_cv.capture.pushed import PUSHED
from granny_cv.capture.video import VideoFile, require_ffmpeg
from granny_cv.errors import GrannyError, Message
from granny_cv.files import file_error

_RECORDINGS = (".mp4", ".m4v", ".mov", ".avi", ".mkv", ".webm")
_CAMERA_REMEDY = Message("camera-remedy")
_STREAM_REMEDY = Message("stream-remedy")


@contextmanager
def open_source(
    source: str | int | Path | None = None,
    *,
    mirror: bool = False,
    on_trouble: OnTrouble | None = None,
    patience: Patience | None = None,
) -> Iterator[Source]:
    """Open a camera (by number or name; None is the first), a stream address or a video file.

    Raises GrannyError if it gives no picture at all. After that a live source reconnects by itself, and
    tells `on_trouble` of each fault, and with None of its end. `stop()` ends the frames from any thread.
    """
    text = "" if source is None else str(source)
    with closing(_choose(text, mirror, on_trouble or (lambda _: None), patience or Patience())) as frames:
        frames.start()
        yield frames


def _choose(text: str, mirror: bool, on_trouble: OnTrouble, patience: Patience) -> LiveSource | VideoFile:
    if any(letter == "\0" or "\ud800" <= letter <= "\udfff" for letter in text):  # these crash OpenCV
        raise GrannyError("source-not-text")
    if text in PUSHED:
        raise GrannyError("camera-of-the-page")
    if is_address(text.strip()):
        return _stream(text.strip(), mirror, on_trouble, patience)
    if os.path.isfile(text) and not text.isdecimal():
        if not os.access(text, os.R_OK):
            raise file_error("read", Path(text), PermissionError(errno.EACCES, ""))
        # An absolute path, or FFmpeg would take "12:30.mp4" for a protocol.
        return VideoFile(os.path.abspath(text), text, mirror, on_trouble)
    if os.path.isdir(text) and not text.isdecimal():
        raise GrannyError("source-is-folder", path=text)
    try:
        camera = find_camera(text.strip())
    except NoCameraError:
        if " <" not in text and not text.startswith("/dev/") and ("/" in text or Path(text).suffix):
            raise GrannyError("no-such-source", path=hide_passwords(text)) from None
        raise
    ask_permission()
    return LiveSource(
        lambda: open_camera(find_camera(camera.source)),
        camera.name,
        _CAMERA_REMEDY,
        mirror,
        on_trouble,
        patience,
    )


def _stream(address: str, mirror: bool, on_trouble: OnTrouble, patience: Patience) -> LiveSource | VideoFile:
    scheme, _, rest = address.partition("://")
    if scheme.lower() not in SCHEMES:
        raise GrannyError("stream-scheme", scheme=scheme)
    address, name = f"{scheme.lower()}://{rest}", public_address(address)
    # Taken as live, a recording would race by and start over.
    if address.startswith("http") and address.lower().endswith(_RECORDINGS):
        return VideoFile(address, name, mirror, on_trouble)

    def connect() -> Capture:
        if address.startswith("http"):
            if (camera := HttpCamera(address, name, patience.stream)).gives_pictures:
                return camera
            camera.release()
        require_ffmpeg(name)
        limit = round(patience.stream * 1000)
        time_outs = [cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, limit, cv2.CAP_PROP_READ_TIMEOUT_MSEC, limit]
        began = time.monotonic()
        capture = cv2.VideoCapture(address, cv2.CAP_FFMPEG, time_outs)
        if capture.isOpened():
            return capture
        if time.monotonic() - began >= patience.stream:
            raise GrannyError("camera-silent", name=name, remedy=_STREAM_REMEDY)
        raise GrannyError("stream-no-video", name=name)

    return LiveSource(connect, name, _STREAM_REMEDY, mirror, on_trouble, patience)
