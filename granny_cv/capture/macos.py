"""What OpenCV does not tell of a Mac's cameras. PyObjC comes with the camera enumerator there."""

from __future__ import annotations

import time
from importlib import import_module
from typing import Literal

_STATUS: dict[int, Literal["asking", "refused", "given"]] = {
    0: "asking",
    1: "refused",
    2: "refused",
    3: "given",
}


def permission() -> Literal["asking", "refused", "given"]:
    media = import_module("AVFoundation")
    return _STATUS[media.AVCaptureDevice.authorizationStatusForMediaType_(media.AVMediaTypeVideo)]


def idle(seconds: float) -> None:
    """Wait on the main thread. A camera that is plugged in later is listed only while its run loop turns."""
    foundation, until = import_module("Foundation"), time.monotonic() + seconds
    foundation.NSRunLoop.currentRunLoop().runUntilDate_(
        foundation.NSDate.dateWithTimeIntervalSinceNow_(seconds)
    )
    time.sleep(max(0, until - time.monotonic()))  # with nothing to wait on, the loop returns at once
