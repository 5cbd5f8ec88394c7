"""One good picture from a live camera."""

from __future__ import annotations

from collections.abc import Iterable

import cv2
import numpy as np
from numpy.typing import NDArray

from granny_cv.capture.frames import Frame
from granny_cv.errors import GrannyError

_STEADY_SECONDS = 0.6
_LONGEST_WAIT = 6.0
_DRIFT = 2.0  # grey levels over the whole picture: exposure still settling
_MOTION = 20.0  # grey levels in any one part: a hand


def steady_picture(frames: Iterable[Frame]) -> NDArray[np.uint8]:
    """The first picture after exposure has settled and hands have left, or the latest if they never do."""
    began = since = None
    anchor = np.zeros(0, np.float32)
    for frame in frames:
        small = cv2.resize(frame.image, (32, 18), interpolation=cv2.INTER_AREA).mean(axis=2, dtype=np.float32)
        began = frame.time if began is None else began
        if since is None or abs((small - anchor).mean()) > _DRIFT or np.abs(small - anchor).max() > _MOTION:
            anchor, since = small, frame.time
        if frame.time - since >= _STEADY_SECONDS or frame.time - began >= _LONGEST_WAIT:
            return frame.image
    raise GrannyError("no-steady-picture")
