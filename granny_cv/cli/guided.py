"""Calibration at the camera, step by step.

Each picture is asked for by name, never by place: someone who faces the camera sees left and right reversed.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from granny_cv.capture.changes import taken_piece
from granny_cv.capture.still import steady_picture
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
    all_of_them = f"all {number_words(count, 'en')} pieces"
    named = None
    while named is None:
        instruction = f"Lay {all_of_them} flat side up in two rows, a finger apart: pictures in one row."
        faces = ask(instruction)
        try:
            pieces = find_laid_out(faces, "faces", count)
        except CalibrationError as error:
            show(str(error))
            continue
        for doubt in advise(faces):
            show(f"Advice: {remedy(doubt)}")
        named = _name_pictures(ask, faces, pieces, pictures)
    while True:
        domes = ask(f"Lay {all_of_them} dome up in two rows, a finger apart.")
        try:
            return from_named(faces, named, domes)
        except CalibrationError as error:
            if error.reason == "alike":  # no other photo of the domes can mend that
                raise
            show(str(error))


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
            show("The pieces or the camera seem to have moved. Let us start again.")
            return None
        names[taken], before = picture, after
    return [replace(piece, label=names.get(piece, HALF), doubt=None) for piece in pieces]
