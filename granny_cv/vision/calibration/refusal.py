"""Why calibration photos cannot be used."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal

from granny_cv.errors import GrannyError, Message
from granny_cv.reading import Piece

Side = Literal["faces", "domes"]
Reason = Literal["count", "tokens", "mark", "dark", "blurred", "small", "alike", "swapped", "layout"]
PHOTO = {"faces": Message("photo-of-faces"), "domes": Message("photo-of-domes")}


class CalibrationError(GrannyError):
    """`side` is the photo at fault. `pieces` are those seen in it, where their number is the trouble."""

    def __init__(
        self, message: Message, reason: Reason, side: Side = "faces", pieces: Sequence[Piece] = ()
    ) -> None:
        super().__init__(message)
        self.reason, self.side, self.pieces = reason, side, tuple(pieces)

    @property
    def found(self) -> int:
        return len(self.pieces)

    @property
    def marks_may_mend(self) -> bool:
        return self.reason in ("count", "tokens")
