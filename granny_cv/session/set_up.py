"""Where the page is in setting up."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Literal

from granny_cv.capture.held_photo import Image, Photo
from granny_cv.reading import Piece
from granny_cv.session.calibration import Calibration
from granny_cv.vision.calibration import Marks, mended
from granny_cv.vision.calibration.refusal import Side
from granny_cv.vision.models import load_models

Screen = Literal["camera", "pieces", "area", "test"]
Step = Literal["camera", "faces", "names", "domes", "area", "test"]


@dataclass(frozen=True, eq=False)
class Mending:
    """A photo in which calibration found the wrong number of pieces, while the user taps it right."""

    side: Side
    image: Image
    photo: Photo
    pieces: tuple[Piece, ...]

    def marking(self, marks: Marks) -> Mending:
        return replace(self, pieces=mended(load_models(), self.image, self.side, self.pieces, marks))


@dataclass(frozen=True, eq=False)
class SetUp:
    screen: Screen
    is_first: bool = False  # nothing has been set up yet, so there is no table to go back to
    calibration: Calibration = field(default_factory=Calibration)
    photo: Photo | None = None  # of the flat sides
    mending: Mending | None = None

    @property
    def step(self) -> Step:
        return self.calibration.step if self.screen == "pieces" else self.screen

    @property
    def is_first_screen(self) -> bool:
        return self.is_first and self.step == "camera"

    def at(self, screen: Screen) -> SetUp:
        return SetUp(screen, self.is_first, self.calibration.afresh())

    def calibrating(self, calibration: Calibration) -> SetUp:
        faces = calibration.faces
        photo = None if faces is None else self.photo if faces is self.calibration.faces else Photo(faces)
        return replace(self, calibration=calibration, photo=photo, mending=None)
