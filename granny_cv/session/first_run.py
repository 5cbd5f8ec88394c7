"""The steps of setting up, and the two pictures that teach the pieces."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

from granny_cv.capture.held_photo import Image, Photo
from granny_cv.game.faces import HALF, PICTURES, PIECE_COUNT
from granny_cv.reading import Piece
from granny_cv.referee.state import Stale
from granny_cv.session.mending import Mending
from granny_cv.session.refusal import Refusal, refused_as
from granny_cv.vision.calibration import CalibrationError, Marks, find_laid_out, from_named
from granny_cv.vision.profile import Profile


@dataclass(frozen=True, eq=False)
class FirstRun:
    step: str
    began_at: str
    count: int = PIECE_COUNT
    faces: Image | None = None
    photo: Photo | None = None
    pieces: tuple[Piece, ...] = ()
    answers: tuple[int | None, ...] = ()  # the piece that shows each of PICTURES; None if it is lost
    mending: Mending | None = None  # of this step's photo

    @property
    def asking(self) -> str | None:
        return PICTURES[len(self.answers)] if self.step == "names" else None

    @property
    def may_lack(self) -> bool:
        return self.answers.count(None) < PIECE_COUNT - self.count

    def at(self, step: str) -> FirstRun:
        return replace(self, step=step, mending=None)

    def label(self, index: int) -> str | None:
        return PICTURES[self.answers.index(index)] if index in self.answers else None

    def with_faces(self, image: Image, marks: Marks | None = None) -> FirstRun:
        with _remedies(image):
            pieces = find_laid_out(image, "faces", self.count, marks)
        return replace(self.at("names"), faces=image, photo=Photo(image), pieces=pieces, answers=())

    def marking(self, marks: Marks) -> FirstRun:
        if not self.mending:
            raise Stale
        try:
            return replace(self, mending=self.mending.marking(marks))
        except CalibrationError as error:
            raise Refusal(error.message.key) from None  # the page has its own words, with no pixels in them

    def answering(self, index: int | None) -> FirstRun:
        is_free = self.may_lack if index is None else index in range(self.count) and not self.label(index)
        if not self.asking or not is_free:
            raise Stale
        answers = (*self.answers, index)
        return replace(self, answers=answers, step="domes" if len(answers) == len(PICTURES) else "names")

    def unanswering(self) -> FirstRun:
        return replace(self.at("names" if self.answers else "faces"), answers=self.answers[:-1])

    def profile(self, domes: Image, marks: Marks | None = None) -> Profile:
        assert self.faces is not None
        named = [replace(piece, label=self.label(at) or HALF) for at, piece in enumerate(self.pieces)]
        with _remedies(domes):
            return from_named(self.faces, named, domes, marks)


class Mendable(Refusal):
    """Its photo is kept, so that the user can tap the pieces in it."""

    def __init__(self, error: CalibrationError, image: Image) -> None:
        super().__init__(f"calibration-{error.reason}", found=error.found)
        self.mending = Mending(error.side, image, Photo(image), error.pieces)


@contextmanager
def _remedies(image: Image) -> Iterator[None]:
    with refused_as("calibration"):
        try:
            yield
        except CalibrationError as error:
            if error.marks_may_mend:
                raise Mendable(error, image) from None
            raise Refusal(f"calibration-{error.reason}") from None
