"""What has been done to the pieces since they last lay at rest."""

from __future__ import annotations

import math
from typing import Literal

import numpy as np

from granny_cv.capture.motion import changes
from granny_cv.reading import Reading
from granny_cv.tracking import hands
from granny_cv.tracking.camera import Motion
from granny_cv.tracking.layouts import carried, displaced, most_there, strays
from granny_cv.tracking.observations import Between, Passage

Presence = Literal["in-place", "covered", "gone"]

_BRIEFLY_COVERED, _LONG_ENOUGH_BARE = 1.5, 0.4  # seconds


class Handling:
    """Follows the pieces of one rest. `reading` is kept up with the camera."""

    def __init__(self, reading: Reading, thumbnail: np.ndarray, time: float) -> None:
        self.reading, self.seen_in_place = reading, time
        self.presence: Presence = "in-place"
        self._thumbnail, self._latest = thumbnail, reading
        self._camera: np.ndarray | None = None
        self._was_lost = self._was_touched = self._was_empty = self._was_bare = False
        self._empty_since = math.inf

    @property
    def between(self) -> Between:
        passage: Passage = "handled" if self._was_touched else "flew"
        if self._was_touched and self._was_empty:
            passage = "scooped"
        return Between("bare" if self._was_bare else passage if self._was_lost else "in-view", self._camera)

    def carry(self, homography: np.ndarray, image: np.ndarray) -> None:
        size = image.shape[1], image.shape[0]
        self.reading, self._latest = (carried(one, homography, *size) for one in (self.reading, self._latest))
        self._camera = homography if self._camera is None else homography @ self._camera

    def follow(self, reading: Reading, motion: Motion, thumbnail: np.ndarray, time: float) -> None:
        gone = strays(self.reading.pieces, reading.pieces, 0.5)
        is_in_place = 2 * len(gone) < len(self.reading.pieces)
        is_under_hand = (
            not is_in_place
            and thumbnail.shape == self._thumbnail.shape
            and hands.resting_at(changes(self._thumbnail, thumbnail), reading, gone)
        )
        if is_in_place:
            self.presence, self.seen_in_place = "in-place", time
        elif self.presence != "gone":
            is_brief = time - self.seen_in_place <= _BRIEFLY_COVERED
            self.presence = "covered" if is_brief and is_under_hand else "gone"
        self._follow_passage(reading, motion, is_under_hand, time)

    def _follow_passage(self, reading: Reading, motion: Motion, is_under_hand: bool, time: float) -> None:
        has_jumped = most_there(reading) and 2 * len(displaced(reading.pieces, self._latest.pieces)) >= len(
            reading.pieces
        )
        # In the look that shows a new layout, what has changed may be the new pieces and their shadows.
        if not has_jumped and not motion.sweeping:
            self._was_touched |= is_under_hand or hands.moving_at(motion.changed, self._latest)
        self._was_lost |= has_jumped or not most_there(reading)
        if most_there(reading):
            self._latest = reading
        is_empty = 4 * len(reading.pieces) <= reading.expected and not is_under_hand
        self._empty_since = min(self._empty_since, time) if is_empty else math.inf
        self._was_empty |= is_empty
        self._was_bare |= is_empty and (motion.still or time - self._empty_since >= _LONG_ENOUGH_BARE)
