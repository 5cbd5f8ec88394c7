"""A photo in which calibration found the wrong number of pieces, while the user taps it right."""

from __future__ import annotations

from dataclasses import dataclass, replace

from granny_cv.capture.held_photo import Image, Photo
from granny_cv.reading import Piece
from granny_cv.vision.calibration import Marks, mended
from granny_cv.vision.calibration.refusal import Side
from granny_cv.vision.models import load_models


@dataclass(frozen=True, eq=False)
class Mending:
    side: Side
    image: Image
    photo: Photo
    pieces: tuple[Piece, ...]

    def marking(self, marks: Marks) -> Mending:
        return replace(self, pieces=mended(load_models(), self.image, self.side, self.pieces, marks))
