"""A throw's identity: a name for it, and the pattern of its pieces, by which it is known again."""

from __future__ import annotations

import uuid
from dataclasses import dataclass
from itertools import combinations, permutations
from typing import Any

import cv2
import numpy as np

from granny_cv.errors import GrannyError, Message
from granny_cv.reading import UNCLEAR, Reading
from granny_cv.versions import Format, Misfit
from granny_cv.vision.registration import mapped

VERSION = 1
_FEWEST, _MOST = 6, 16  # pieces; any five can be made to match any others
_ROUGHLY, _EXACTLY = 1.8, 0.42  # radii off, before and after allowing for perspective
_MOST_STRETCH = 3.0  # of one view against another: from overhead to 20 degrees


@dataclass(frozen=True)
class Throw:
    """`pieces` are (x, y, label), in piece radii. The `id` outlasts a reroll or a nudge."""

    id: str
    pieces: tuple[tuple[float, float, str], ...]

    @classmethod
    def of(cls, reading: Reading, id: str | None = None) -> Throw:
        radius = float(np.median([piece.radius for piece in reading.pieces] or [1])) or 1
        pieces = tuple((round(p.x / radius, 2), round(p.y / radius, 2), p.label) for p in reading.pieces)
        return cls(id or uuid.uuid4().hex, pieces)

    def as_json(self) -> dict[str, Any]:
        return {"version": VERSION, "id": self.id, "pieces": [list(piece) for piece in self.pieces]}

    @classmethod
    def from_json(cls, stored: Any) -> Throw:
        try:
            return Format(cls, VERSION).read(stored, Message("stored-throw"))
        except Misfit:
            raise GrannyError("throw-damaged") from None

    def is_in(self, reading: Reading) -> bool:
        """Whether this reading shows the same pieces in the same pattern, from whatever side or distance."""
        other = Throw.of(reading, self.id)
        if len(other.pieces) != len(self.pieces) or not _FEWEST <= len(self.pieces) <= _MOST:
            return False
        ours, theirs = (np.array([(x, y, 1) for x, y, _ in one.pieces]) for one in (self, other))
        alike = np.array([[a == b or UNCLEAR in (a, b) for *_, b in other.pieces] for *_, a in self.pieces])
        corners = list(
            max(combinations(range(len(ours)), 3), key=lambda three: abs(np.linalg.det(ours[list(three)])))
        )
        guesses = np.array(list(permutations(range(len(ours)), 3)))
        affines = np.linalg.pinv(ours[corners]) @ theirs[guesses[alike[corners, guesses].all(1)]]
        stretch = np.abs(np.log(np.linalg.svd(affines[:, :2, :2], compute_uv=False) + 1e-9)).max(1, initial=0)
        affines = affines[(stretch < np.log(_MOST_STRETCH)) & (np.linalg.det(affines) > 0)]
        apart = np.where(alike, np.linalg.norm((ours @ affines)[:, :, None] - theirs, axis=3), np.inf)
        return any(
            len(set(partners)) == len(ours) and _fits(ours[:, :2], theirs[partners, :2])
            for partners in apart[apart.min(2).max(1) < _ROUGHLY].argmin(2)
        )


def _fits(ours: np.ndarray, theirs: np.ndarray) -> bool:
    homography, _ = cv2.findHomography(ours, theirs)
    return homography is not None and bool(
        np.linalg.norm(mapped(homography, ours) - theirs, axis=1).max() < _EXACTLY
    )
