"""What every source of moving pictures has in common."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Protocol

import cv2
import numpy as np
from numpy.typing import NDArray

from granny_cv.errors import Message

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


def as_shown(image: cv2.typing.MatLike, mirror: bool) -> NDArray[np.uint8]:
    return np.asarray(cv2.flip(image, 1) if mirror else image, dtype=np.uint8)
