"""`--mark` and `--unmark`. Their places are pixels of the files, whether or not those are then flipped."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import typer

from granny_cv.errors import GrannyError, Message

if TYPE_CHECKING:
    from granny_cv.capture.held_photo import Image
    from granny_cv.vision.calibration import CalibrationError
    from granny_cv.vision.calibration.refusal import Side
    from granny_cv.vision.profile import Profile

Place = tuple[str, float, float]  # which photo, and where in it


def places(texts: Sequence[str] | None, option: str) -> list[Place]:
    found = []
    for text in texts or ():
        match = re.fullmatch(r"\s*(faces|domes)\s*:\s*(\d+\.?\d*)\s*,\s*(\d+\.?\d*)\s*", text.lower())
        if not match:
            raise typer.BadParameter(
                "give the photo, then pixels from its left and its top: faces:412,300 or domes:412,300.",
                param_hint=option,
            )
        found.append((match[1], float(match[2]), float(match[3])))
    return found


def profile_with_marks(
    photos: Mapping[Side, Image],
    pictures: Sequence[str],
    halves: int,
    missed: Sequence[Place],
    mistaken: Sequence[Place],
    mirror: bool,
) -> Profile:
    """With `mirror`, the `photos` have been flipped already."""
    from granny_cv.vision.calibration import CalibrationError, Marks, from_photos

    def on(side: Side, given: Sequence[Place]) -> tuple[tuple[float, float], ...]:
        return tuple((_flipped(x, photos[side], mirror), y) for photo, x, y in given if photo == side)

    marks = {side: Marks(on(side, missed), on(side, mistaken)) for side in photos}
    try:
        return from_photos(photos["faces"], photos["domes"], pictures, halves, marks=marks)
    except CalibrationError as error:
        raise GrannyError(_for_the_file(error, photos[error.side], mirror)) from None


def _for_the_file(error: CalibrationError, photo: Image, mirror: bool) -> Message:
    """The refusal in the file's pixels, and how marks could mend it."""
    message = error.message
    if isinstance(x := message.blanks.get("x"), float):
        return Message(message.key, **message.blanks | {"x": _flipped(x, photo, mirror)})
    if not error.marks_may_mend:
        return message
    if not error.pieces:
        return Message("mark-each", refusal=message, side=error.side)
    found = sorted((_flipped(piece.x, photo, mirror), piece.y) for piece in error.pieces)
    listed = " ".join(f"{x:.0f},{y:.0f}" for x, y in found)
    return Message("mend-with-marks", refusal=message, places=listed, side=error.side)


def _flipped(x: float, photo: Image, mirror: bool) -> float:
    return float(photo.shape[1] - 1 - x) if mirror else x
