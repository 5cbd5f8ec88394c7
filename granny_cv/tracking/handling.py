"""What has been done to the pieces since they last lay at rest."""

from __future__ import annotations

import math
from collections import deque
from typing import Literal

import numpy as np

from granny_cv.capture.motion import changes
from granny_cv.reading import Reading
from granny_cv.tracking import hands
from granny_cv.tracking.camera import Motion
from granny_cv.tracking.layouts import carried, displaced, is_empty, most_there, moved
from granny_cv.tracking.observations import Between
from granny_cv.tracking.passage import Look, passage_of
from granny_cv.vision.quality import all_blurred

Presence = Literal["in-place", "covered", "gone"]

_BRIEFLY_COVERED = 1.5  # seconds
_KEPT_LOOKS = 100


class Handling:
    """Follows the pieces of one rest. `reading` is kept up with the camera."""

    def __init__(self, reading: Reading, thumbnail: np.ndarray, time: float, is_in_hand: bool) -> None:
        self.reading, self.seen_in_place = reading, time
        self.presence: Presence = "in-place"
        self.touched_at = time if is_in_hand else -math.inf
        self._thumbnail, self._latest = thumbnail, reading
        self._camera: np.ndarray | None = None
        self._was_lost = False
        self._looks: deque[tuple[Reading, np.ndarray, float]] = deque(maxlen=_KEPT_LOOKS)
        self._empty_image: np.ndarray | None = None

    def between(self, now: Reading, thumbnail: np.ndarray, time: float) -> Between:
        """From that rest to the one in which the pieces lie like this."""
        if not self._was_lost:
            return Between("in-view", self._camera)
        ends, looks = [*(since for *_, since in self._looks), time][1:], []
        for (reading, then, since), until in zip(self._looks, ends, strict=True):
            changed = _changes(self._thumbnail, then)
            looks.append(Look(reading, changed, changed & _changes(thumbnail, then), until - since))
        passage = passage_of(self.reading, looks, now, self.touched_at > -math.inf)
        is_blurred = passage == "bare" and self._empty_image is not None and all_blurred(self._empty_image)
        return Between("lost" if is_blurred else passage, self._camera)

    def carry(self, homography: np.ndarray, image: np.ndarray) -> None:
        size = image.shape[1], image.shape[0]
        self.reading, self._latest = (carried(one, homography, *size) for one in (self.reading, self._latest))
        self._camera = homography if self._camera is None else homography @ self._camera

    def follow(
        self, reading: Reading, motion: Motion, image: np.ndarray, thumbnail: np.ndarray, time: float
    ) -> None:
        gone = moved(self.reading.pieces, reading.pieces)
        is_in_place = 2 * len(gone) < len(self.reading.pieces)
        is_under_hand = bool(gone) and hands.resting_at(_changes(self._thumbnail, thumbnail), reading, gone)
        # New pieces may land on their places, so once they have gone only a reading at rest brings them back.
        if self.presence != "gone" and is_in_place:
            self.presence, self.seen_in_place = "in-place", time
        elif self.presence != "gone":
            is_brief = time - self.seen_in_place <= _BRIEFLY_COVERED
            self.presence = "covered" if is_brief and is_under_hand and not most_there(reading) else "gone"

        has_jumped = most_there(reading) and 2 * len(displaced(reading.pieces, self._latest.pieces)) >= len(
            reading.pieces
        )
        # In the look that shows a new layout, what has changed may be the new pieces and their shadows.
        if not (has_jumped or motion.sweeping) and (
            is_under_hand or hands.moving_at(motion.changed, self._latest)
        ):
            self.touched_at = time
        self._was_lost |= has_jumped or not most_there(reading)
        if most_there(reading):
            self._latest = reading
        if not (self._looks and motion.still):
            self._looks.append((reading, thumbnail, time))
        if is_empty(reading):
            self._empty_image = image


def _changes(before: np.ndarray, after: np.ndarray) -> np.ndarray:
    return changes(before, after) if before.shape == after.shape else np.ones(after.shape[:2], bool)
