"""Calibration at the camera, step by step.

Each picture is asked for by name, never by place: someone who faces the camera sees left and right reversed.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from granny_cv.capture.still import steady_picture
from granny_cv.capture.taken_piece import taken_piece
from granny_cv.cli.camera_choice import open_view, view_settings
from granny_cv.cli.keyboard import Keyboard
from granny_cv.cli.output import language_in_use, show
from granny_cv.errors import GrannyError, Message
from granny_cv.game.faces import HALF, PICTURES
from granny_cv.language.numbers import number_words
from granny_cv.language.phrases import remedy
from granny_cv.reading import Piece
from granny_cv.vision.calibration import CalibrationError, find_laid_out, from_named
from granny_cv.vision.profile import Profile
from granny_cv.vision.quality import advise

Image = NDArray[np.uint8]
# Gives the user an instruction, and returns the camera's picture once they have followed it.
Ask = Callable[[Message], Image]


def guided_profile(source: str | None, pictures: Sequence[str], halves: int) -> Profile:
    with open_view(view_settings(source)) as frames:
        if not frames.live:
            raise GrannyError("not-live", name=frames.name)
        keyboard = Keyboard()

        def ask(instruction: Message) -> Image:
            show(Message("then-press-enter", instruction=instruction))
            if keyboard.line(wait=True) is None:
                raise GrannyError("needs-keyboard")
            return steady_picture(frames)

        show(Message("using-camera", name=frames.name))
        return guide(ask, pictures, halves)


def guide(ask: Ask, pictures: Sequence[str], halves: int) -> Profile:
    count = len(pictures) + halves
    while True:
        faces, pieces = _flat_sides(ask, count)
        for doubt in advise(faces) or ():
            show(Message("advice", remedy=remedy(doubt, language_in_use())))
        if not (named := _name_pictures(ask, faces, pieces, pictures)):
            show(Message("start-again"))
        elif profile := _with_domes(ask, faces, named):
            return profile


def _lay_out(ask: Ask, side: str, count: int) -> Image:
    return ask(Message(f"lay-out-{side}", count=number_words(count, language_in_use())))


def _flat_sides(ask: Ask, count: int) -> tuple[Image, Sequence[Piece]]:
    while True:
        image = _lay_out(ask, "faces", count)
        try:
            return image, find_laid_out(image, "faces", count)
        except CalibrationError as error:
            _refuse(error)


def _with_domes(ask: Ask, faces: Image, named: Sequence[Piece]) -> Profile | None:
    """None if the fault turns out to lie in the first picture."""
    while True:
        try:
            return from_named(faces, named, _lay_out(ask, "domes", len(named)))
        except CalibrationError as error:
            _refuse(error)
            if error.side == "faces":
                return None


def _refuse(error: CalibrationError) -> None:
    show(error)
    if error.marks_may_mend:
        show(Message("mend-on-the-page"))


def _name_pictures(
    ask: Ask, before: Image, pieces: Sequence[Piece], pictures: Sequence[str]
) -> list[Piece] | None:
    """The pieces with their names, or None if they must be laid out again."""
    names: dict[Piece, str] = {}
    for picture in pictures:
        left = [piece for piece in pieces if piece not in names]
        name = Message(f"the-{picture}") if picture in PICTURES else Message("the-picture", name=picture)
        after = ask(Message("take-away", name=name))
        taken = taken_piece(before, after, left)
        if taken is None:
            after = ask(Message("take-away-again", name=name))
            taken = taken_piece(before, after, left)
        if taken is None:
            return None
        names[taken], before = picture, after
    return [replace(piece, label=names.get(piece, HALF), doubt=None) for piece in pieces]
