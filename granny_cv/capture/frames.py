"""What every source of moving pictures has in common."""

from __future__ import annotations

import io
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Protocol

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import JpegImagePlugin

from granny_cv.capture.held_photo import Image
from granny_cv.errors import Message

MOST_FRAME_BYTES, _MOST_FRAME_PIXELS = 12_000_000, 20_000_000
# Called with one line that names a fault and its remedy, and with None once the fault is over.
OnTrouble = Callable[[Message | None], None]


@dataclass(frozen=True, eq=False)
class Frame:
    image: NDArray[np.uint8] = field(repr=False)  # height x width x 3, BGR
    time: float  # seconds from the source's start


class Source(Protocol):
    name: str  # safe to show
    live: bool

    def __iter__(self) -> Iterator[Frame]: ...

    def stop(self) -> None:
        """End the frames. Any thread may call this."""


class Capture(Protocol):
    """The part of cv2.VideoCapture that a live camera needs."""

    def read(self) -> tuple[bool, cv2.typing.MatLike | None]: ...

    def release(self) -> None: ...


def decode_frame(jpeg: bytes, most_pixels: int = _MOST_FRAME_PIXELS) -> Image | None:
    """None for anything but a JPEG of a sensible size."""
    try:
        width, height = JpegImagePlugin.JpegImageFile(io.BytesIO(jpeg)).size
    except (SyntaxError, OSError, ValueError):
        return None
    is_sensible = min(width, height) >= 16 and width * height <= most_pixels
    image = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR) if is_sensible else None
    return None if image is None else np.asarray(image, np.uint8)


def as_shown(image: cv2.typing.MatLike, mirror: bool) -> NDArray[np.uint8]:
    return np.asarray(cv2.flip(image, 1) if mirror else image, dtype=np.uint8)
