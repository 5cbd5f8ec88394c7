"""The steps of setting up, and the two pictures that teach the pieces."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

from granny_cv.capture.held_photo import Image, Photo
from granny_cv.game.faces import HALF, PICTURES, PIECE_COUNT
from granny_cv.reading import Piece
from granny_cv.referee.state import Stale
from granny_cv.vision.calibration import CalibrationError, find_laid_out, from_named
from granny_cv.vision.profile import Profile
from granny_cv.web.refusal import Refusal, refused_as


@dataclass(frozen=True, eq=False)
class FirstRun:
    step: str
    began_at: str
    count: int = PIECE_COUNT
    faces: Image | None = None
    photo: Photo | None = None
    pieces: tuple[Piece, ...] = ()
    answers: tuple[int | None, ...] = ()  # the piece that shows each of PICTURES; None if it is lost

    @property
    def asking(self) -> str | None:
        return PICTURES[len(self.answers)] if self.step == "names" else None

    @property
    def may_lack(self) -> bool:
        return self.answers.count(None) < PIECE_COUNT - self.count

    def label(self, index: int) -> str | None:
        return PICTURES[self.answers.index(index)] if index in self.answers else None

    def with_faces(self, image: Image) -> FirstRun:
        with _remedies():
            pieces = find_laid_out(image, "faces", self.count)
        return replace(self, step="names", faces=image, photo=Photo(image), pieces=pieces, answers=())

    def answering(self, index: int | None) -> FirstRun:
        is_free = self.may_lack if index is None else index in range(self.count) and not self.label(index)
        if not self.asking or not is_free:
            raise Stale
        answers = (*self.answers, index)
        return replace(self, answers=answers, step="domes" if len(answers) == len(PICTURES) else "names")

    def unanswering(self) -> FirstRun:
        return replace(self, answers=self.answers[:-1], step="names" if self.answers else "faces")

    def profile(self, domes: Image) -> Profile:
        assert self.faces is not None
        named = [replace(piece, label=self.label(at) or HALF) for at, piece in enumerate(self.pieces)]
        with _remedies():
            return from_named(self.faces, named, domes)


@contextmanager
def _remedies() -> Iterator[None]:
    with refused_as("calibration"):
        try:
            yield
        except CalibrationError as error:
            raise Refusal(f"calibration-{error.reason}", found=error.found) from None
