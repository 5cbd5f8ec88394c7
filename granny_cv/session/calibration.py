"""Teaching a set at the camera: the flat sides, a name for each picture, and the domes."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from granny_cv.capture.held_photo import Image
from granny_cv.errors import Message
from granny_cv.game.faces import HALF, PICTURES, PIECE_COUNT, WHOLE
from granny_cv.reading import Piece
from granny_cv.storage.head_cache import cached_reader
from granny_cv.storage.profiles import BUILTIN, load_profile
from granny_cv.vision.calibration import CalibrationError, Marks, check_names, find_laid_out, from_named
from granny_cv.vision.profile import Profile

_PLAINLY = 0.9  # a chance


@dataclass(frozen=True, eq=False)
class Calibration:
    """Each step gives the next, or raises CalibrationError."""

    count: int = PIECE_COUNT
    pictures: tuple[str, ...] = PICTURES
    faces: Image | None = None
    pieces: tuple[Piece, ...] = ()
    answers: tuple[int | None, ...] = ()  # the piece that shows each of the pictures; None if it is lost

    @property
    def step(self) -> Literal["faces", "names", "domes"]:
        return "faces" if self.faces is None else "names" if self.asking else "domes"

    @property
    def asking(self) -> str | None:
        return next(iter(self.pictures[len(self.answers) :]), None) if self.faces is not None else None

    @property
    def may_lack(self) -> bool:
        return self.answers.count(None) < PIECE_COUNT - self.count

    @property
    def unnamed(self) -> list[int]:
        return [at for at in range(len(self.pieces)) if at not in self.answers]

    def label(self, piece: int) -> str | None:
        return self.pictures[self.answers.index(piece)] if piece in self.answers else None

    def with_faces(self, image: Image, marks: Marks | None = None) -> Calibration:
        pieces = find_laid_out(image, "faces", self.count, marks)
        _check_none_is_dome_up(image, pieces)
        return replace(self, faces=image, pieces=pieces, answers=())

    def answering(self, piece: int | None) -> Calibration:
        """The last is refused if the names do not fit the pieces, so the next photo is not blamed."""
        assert self.faces is not None
        following = replace(self, answers=(*self.answers, piece))
        if not following.asking:
            check_names(self.faces, following._named)
        return following

    def back(self) -> Calibration:
        return replace(self, answers=self.answers[:-1]) if self.answers else self.afresh()

    def afresh(self) -> Calibration:
        return Calibration(self.count, self.pictures)

    def profile(self, domes: Image, marks: Marks | None = None) -> Profile:
        assert self.faces is not None
        return from_named(self.faces, self._named, domes, marks)

    @property
    def _named(self) -> list[Piece]:
        return [piece.named(self.label(at) or HALF) for at, piece in enumerate(self.pieces)]


def _check_none_is_dome_up(image: Image, laid_out: Sequence[Piece]) -> None:
    """Before anyone names pictures in vain. Sweets are round on both sides, so it takes a cut apple too."""
    seen = [
        piece
        for piece in cached_reader(load_profile(BUILTIN)).read(image).pieces
        if any(math.dist((piece.x, piece.y), (one.x, one.y)) < 0.7 * piece.radius for one in laid_out)
    ]
    domes, halves = ([one for one in seen if one.chances.get(face, 0) > _PLAINLY] for face in (WHOLE, HALF))
    if domes and halves:
        message = Message("domes-among-faces", domes=len(domes), seen=len(seen), count=len(laid_out))
        raise CalibrationError(message, "swapped", "faces", domes)
