"""The candidates in one picture. Each network is run on a thing once, when first asked."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from enum import IntEnum
from typing import TypeVar

import numpy as np

from granny_cv.reading import Area
from granny_cv.vision.detector import Detection, detect_around, detect_at_best_scale
from granny_cv.vision.encoder import Candidate, encode
from granny_cv.vision.faces import Face, read_faces
from granny_cv.vision.models import Models

_AUGMENTED_TURNS = 3

Key = TypeVar("Key", bound=Hashable)
Value = TypeVar("Value")


class Arrival(IntEnum):
    """When a thing came to lie there. In a single photo, all came with the throw."""

    WITH_THROW = 0
    LATER = 1  # a rerolled piece, or a token
    PERHAPS_EARLIER = 2  # its place looked much the same before the throw
    EARLIER = 3
    FIXTURE = 4  # it lay there, as no piece, beside an earlier roll


class Inspection:
    """One picture. `detections` are those in the play area, the surest first."""

    def __init__(self, models: Models, image: np.ndarray, side: float, area: Area | None = None) -> None:
        self.models, self.image, self._area = models, image, area or Area()
        self.height, self.width = image.shape[:2]
        self._closer: list[Detection] | None = None
        self._candidates: dict[Detection, Candidate] = {}
        self._faces: dict[Candidate, Face] = {}
        self._augmented: dict[Face, Face] = {}
        self.detections = self._in_area(detect_at_best_scale(models, image, side, self._measured))

    def closer(self, things: Sequence[Detection]) -> list[Detection]:
        """The detections of a closer look round these. The first such look serves every later call."""
        if self._closer is None and things:
            self._closer = self._in_area(detect_around(self.models, self.image, things))
        return self._closer or []

    def candidates(self, detections: Sequence[Detection]) -> list[Candidate]:
        return _once(self._candidates, detections, lambda new: encode(self.models, self.image, new))

    def faces(self, candidates: Sequence[Candidate]) -> list[Face]:
        return _once(self._faces, candidates, lambda new: read_faces(self.models, self.image, new))

    def augmented(self, faces: Sequence[Face]) -> list[Face]:
        """The same, with test-time augmentation: centred better, mirrored and turned."""

        def again(new: list[Face]) -> list[Face]:
            before = [one.candidate for one in new]
            after = encode(self.models, self.image, [one.recentred() for one in before], augmented=True)
            same = [replace(one, detection=old.detection) for one, old in zip(after, before, strict=True)]
            return read_faces(self.models, self.image, same, _AUGMENTED_TURNS)

        return _once(self._augmented, faces, again)

    def _measured(self, detections: list[Detection]) -> list[Detection]:
        return [one.recentred() for one in self.candidates(detections)]

    def _in_area(self, detections: list[Detection]) -> list[Detection]:
        area, width, height = self._area, self.width, self.height
        return [
            one
            for one in detections
            if area.left <= one.x / width <= area.right and area.top <= one.y / height <= area.bottom
        ]


def _once(
    known: dict[Key, Value], keys: Sequence[Key], work_out: Callable[[list[Key]], list[Value]]
) -> list[Value]:
    if new := [key for key in keys if key not in known]:
        known.update(zip(new, work_out(new), strict=True))
    return [known[key] for key in keys]
