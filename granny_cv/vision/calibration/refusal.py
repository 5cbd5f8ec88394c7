"""Why calibration photos cannot be used."""

from __future__ import annotations

from typing import Literal

from granny_cv.errors import GrannyError, Message

Side = Literal["faces", "domes"]
Reason = Literal["count", "dark", "small", "alike", "swapped", "layout"]
PHOTO = {"faces": Message("photo-of-faces"), "domes": Message("photo-of-domes")}


class CalibrationError(GrannyError):
    """`found` is how many pieces were seen, where that is the trouble. `side` is the photo to retake."""

    def __init__(self, message: Message, reason: Reason, found: int = 0, side: Side = "faces") -> None:
        super().__init__(message)
        self.reason, self.found, self.side = reason, found, side
