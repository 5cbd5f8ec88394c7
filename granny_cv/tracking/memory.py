"""Remember a few earlier views of the table, and tell since which of them each thing has lain there."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np

from granny_cv.reading import Piece
from granny_cv.tracking.hands import Cover
from granny_cv.vision.detector import Detection, circles
from granny_cv.vision.registration import (
    PLAINLY_UNCHANGED,
    UNCHANGED,
    Snapshot,
    alignment,
    mapped,
    residuals_at,
)

_MOST_VIEWS = 5
# Ages. Those between count views back from the latest.
NEW, FIXTURE = 0, _MOST_VIEWS + 1  # a fixture lay there, as no piece, beside a whole roll


@dataclass(eq=False)
class _View:
    snapshot: Snapshot
    roll: np.ndarray  # (n, 2): where its pieces lay, if they made a whole roll
    to_now: np.ndarray
    cover: Cover | None


class Recollection:
    """What the memory says of the things in one picture."""

    def __init__(self, views: Sequence[_View], snapshot: Snapshot) -> None:
        self._views, self.snapshot = list(views), snapshot
        self._ages: dict[Detection, int] = {}
        self.plain_ages: dict[Detection, int] = {}  # by the views in which each is plainly the same
        self.earlier_pieces: set[Detection] = set()  # these were part of a whole roll, and have not moved
        self.witnesses: dict[Detection, _View] = {}

    def ages(self, detections: Sequence[Detection]) -> list[int]:
        if new := [one for one in detections if one not in self._ages]:
            self._recall(new)
        return [self._ages[one] for one in detections]

    def _recall(self, detections: list[Detection]) -> None:
        places = circles(detections)
        for ages in (self._ages, self.plain_ages):
            ages.update(dict.fromkeys(detections, NEW))
        for age, view in enumerate(reversed(self._views), 1):
            apart = np.linalg.norm(places[:, None, :2] - mapped(view.to_now, view.roll), axis=2)
            in_roll = (apart < places[:, 2:]).any(1)
            residuals = residuals_at(view.snapshot, self.snapshot, view.to_now, places)
            for index in np.flatnonzero(residuals < UNCHANGED):
                one = detections[index]
                if self._ages[one] == FIXTURE:
                    continue
                if in_roll[index]:
                    self.earlier_pieces.add(one)
                if is_plain := residuals[index] < PLAINLY_UNCHANGED:
                    self.plain_ages[one] = age
                is_fixture = is_plain and len(view.roll) and one not in self.earlier_pieces
                self._ages[one], self.witnesses[one] = FIXTURE if is_fixture else age, view
            if age == 1:  # a new sight in a piece's place is that piece, knocked over
                self.earlier_pieces.update(
                    one for one in compress(detections, in_roll) if self._ages[one] == NEW
                )


class TableMemory:
    def __init__(self) -> None:
        self._views: list[_View] = []  # the oldest first

    def carry(self, homography: np.ndarray) -> None:
        """The camera has moved."""
        for view in self._views:
            view.to_now = homography @ view.to_now

    def forget_hands(self, thumbnail: np.ndarray) -> None:
        """Or the pieces that a hand hid would seem to have been thrown later than those beside it."""
        self._views = [view for view in self._views if not (view.cover and view.cover.has_lifted(thumbnail))]

    def recall(self, snapshot: Snapshot, detections: Sequence[Detection], realign: bool) -> Recollection:
        """With `realign`, it first makes up for any movement of the camera that was not followed."""
        if realign and self._views:
            view = self._views[-1]
            better = alignment(view.snapshot, snapshot, view.to_now, circles(detections))
            self.carry(better @ np.linalg.inv(view.to_now))
        return Recollection(self._views, snapshot)

    def remember(
        self, seen: Recollection, roll: Sequence[Piece], since: np.ndarray, cover: Cover | None = None
    ) -> None:
        """`roll` is empty unless the view holds a whole one. `since` is how the camera has moved."""
        if len(self._views) == _MOST_VIEWS:
            witnesses = list(seen.witnesses.values())
            self._views.remove(min(self._views, key=witnesses.count))
        places = np.array([(piece.x, piece.y) for piece in roll]).reshape(-1, 2)
        self._views.append(_View(seen.snapshot, places, since, cover))
