"""Calibration at the camera, step by step.

Each picture is asked for by name, never by place: someone who faces the camera sees left and right reversed.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from granny_cv.capture.still import steady_picture
from granny_cv.capture.taken_piece import taken_piece
from granny_cv.cli.camera_choice import open_view, view_settings
from granny_cv.cli.keyboard import Keyboard
from granny_cv.cli.output import language_in_use, show
from granny_cv.errors import GrannyError, Message
from granny_cv.game.faces import PICTURES
from granny_cv.language.numbers import number_words
from granny_cv.language.phrases import remedy
from granny_cv.session.calibration import Calibration
from granny_cv.vision.calibration import CalibrationError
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
    calibration = Calibration(len(pictures) + halves, tuple(pictures))
    while True:
        try:
            if calibration.step == "domes":
                return calibration.profile(_lay_out(ask, "domes", calibration.count))
            faces = _lay_out(ask, "faces", calibration.count)
            calibration = calibration.with_faces(faces)
            for doubt in advise(faces) or ():
                show(Message("advice", remedy=remedy(doubt, language_in_use())))
            calibration = _with_names(ask, calibration, faces)
        except CalibrationError as error:
            show(error)
            if error.marks_may_mend:
                show(Message("mend-on-the-page"))
            if error.side == "faces":
                calibration = calibration.afresh()


def _lay_out(ask: Ask, side: str, count: int) -> Image:
    return ask(Message(f"lay-out-{side}", count=number_words(count, language_in_use())))


def _with_names(ask: Ask, calibration: Calibration, before: Image) -> Calibration:
    """It starts afresh if the pieces must be laid out again."""
    while picture := calibration.asking:
        left = [calibration.pieces[at] for at in calibration.unnamed]
        name = Message(f"the-{picture}") if picture in PICTURES else Message("the-picture", name=picture)
        for instruction in (Message("take-away", name=name), Message("take-away-again", name=name)):
            after = ask(instruction)
            if taken := taken_piece(before, after, left):
                break
        else:
            show(Message("start-again"))
            return calibration.afresh()
        calibration, before = calibration.answering(calibration.pieces.index(taken)), after
    return calibration
