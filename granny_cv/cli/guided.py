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
from granny_cv.cli.output import show
from granny_cv.errors import GrannyError
from granny_cv.game.faces import HALF
from granny_cv.reading import Piece
from granny_cv.vision.calibration import CalibrationError, find_laid_out, from_named
from granny_cv.vision.profile import Profile
from granny_cv.vision.quality import advise
from granny_cv.voice.numbers import number_words
from granny_cv.voice.phrases import remedy

Image = NDArray[np.uint8]
# Gives the user an instruction, and returns the camera's picture once they have followed it.
Ask = Callable[[str], Image]


def guided_profile(source: str | None, pictures: Sequence[str], halves: int) -> Profile:
    with open_view(view_settings(source)) as frames:
        if not frames.live:
            raise GrannyError(f"{frames.name} is a recording. Use a camera, or --faces and --domes.")
        keyboard = Keyboard()

        def ask(instruction: str) -> Image:
            show(f"{instruction} Then take your hands away and press Enter.")
            if keyboard.line(wait=True) is None:
                raise GrannyError("This needs a keyboard. Without one, give photos with --faces and --domes.")
            return steady_picture(frames)

        show(f"Using {frames.name}. Put it where it will stand during the game. Ctrl-C stops.")
        return guide(ask, pictures, halves)


def guide(ask: Ask, pictures: Sequence[str], halves: int) -> Profile:
    count = len(pictures) + halves
    while True:
        faces, pieces = _flat_sides(ask, count)
        for doubt in advise(faces):
            show(f"Advice: {remedy(doubt)}")
        if not (named := _name_pictures(ask, faces, pieces, pictures)):
            show("The pieces or the camera seem to have moved. Let us start again.")
        elif profile := _with_domes(ask, faces, named):
            return profile


def _lay_out(ask: Ask, way_up: str, count: int) -> Image:
    return ask(f"Lay all {number_words(count, 'en')} pieces {way_up} in two rows, a finger apart.")


def _flat_sides(ask: Ask, count: int) -> tuple[Image, Sequence[Piece]]:
    while True:
        image = _lay_out(ask, "flat side up", count)
        try:
            return image, find_laid_out(image, "faces", count)
        except CalibrationError as error:
            show(str(error))


def _with_domes(ask: Ask, faces: Image, named: Sequence[Piece]) -> Profile | None:
    """None if the fault turns out to lie in the first picture."""
    while True:
        try:
            return from_named(faces, named, _lay_out(ask, "dome up", len(named)))
        except CalibrationError as error:
            show(str(error))
            if error.side == "faces":
                return None


def _name_pictures(
    ask: Ask, before: Image, pieces: Sequence[Piece], pictures: Sequence[str]
) -> list[Piece] | None:
    """The pieces with their names, or None if they must be laid out again."""
    names: dict[Piece, str] = {}
    for picture in pictures:
        left = [piece for piece in pieces if piece not in names]
        name = "Granny" if picture == "granny" else f"the {picture}"
        after = ask(f"Take {name} out of the camera's sight, without moving the others.")
        taken = taken_piece(before, after, left)
        if taken is None:
            after = ask(f"I could not tell which piece went. Make sure that only {name} has gone this time.")
            taken = taken_piece(before, after, left)
        if taken is None:
            return None
        names[taken], before = picture, after
    return [replace(piece, label=names.get(piece, HALF), doubt=None) for piece in pieces]
