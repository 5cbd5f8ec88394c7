"""A frame that comes twice is no second look: the stream may have stalled with a piece in the air."""

from __future__ import annotations

import math
from collections import deque

import numpy as np

_LONGEST_STALL = 3.0  # seconds
_LOOKS_WEIGHED = 5


class Repeats:
    """A virtual camera, or a codec, repeats a still picture. So only a source with noise is suspected."""

    def __init__(self) -> None:
        self._glimpse = b""
        self._changed_at = self._looked_at = -math.inf
        self._is_moving = False
        self._had_noise: deque[bool] = deque(maxlen=_LOOKS_WEIGHED)  # at the last looks at a still table

    def is_stalled(self, image: np.ndarray, time: float) -> bool:
        """Call it with every frame."""
        if (glimpse := image[::16, ::16].tobytes()) != self._glimpse:
            self._glimpse, self._changed_at = glimpse, time
        is_repeated = time - _LONGEST_STALL < self._changed_at <= self._looked_at
        return is_repeated and self._is_moving and 2 * sum(self._had_noise) > len(self._had_noise)

    def looked(self, time: float, still: bool) -> None:
        if still:
            self._had_noise.append(self._changed_at > self._looked_at)
        self._looked_at, self._is_moving = time, not still
