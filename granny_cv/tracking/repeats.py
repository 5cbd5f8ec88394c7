"""A frame that comes twice is no second look: the stream may have stalled with a piece in the air."""

from __future__ import annotations

import math

import numpy as np

_LONGEST_STALL = 3.0  # seconds


class Repeats:
    """Only a source that shows noise is suspected. A virtual camera, or a codec, repeats a still picture."""

    def __init__(self) -> None:
        self._glimpse = b""
        self._changed_at = self._looked_at = -math.inf
        self._has_noise = self._is_moving = False

    def is_stalled(self, image: np.ndarray, time: float) -> bool:
        """Call it with every frame."""
        if (glimpse := image[::4, ::4].tobytes()) != self._glimpse:
            self._glimpse, self._changed_at = glimpse, time
        self._has_noise &= time - self._changed_at < _LONGEST_STALL
        return self._has_noise and self._is_moving and self._changed_at <= self._looked_at

    def looked(self, time: float, still: bool) -> None:
        self._has_noise |= still and self._changed_at > self._looked_at
        self._looked_at, self._is_moving = time, not still
