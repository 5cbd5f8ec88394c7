"""Tells which piece was taken away, from a picture before and one after."""

from __future__ import annotations

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from granny_cv.reading import Piece

_LEAST_CHANGE = 9.0  # grey levels
_LEAD = 2.0  # over the next piece, which may have rocked or caught a shadow


def taken_piece(before: NDArray[np.uint8], after: NDArray[np.uint8], pieces: Sequence[Piece]) -> Piece | None:
    """The one piece whose place changed. None if none did, or if several did."""
    if before.shape != after.shape:
        return None
    # The camera may have changed its exposure meanwhile.
    gain = np.median((before[::8, ::8] + 1.0) / (after[::8, ::8] + 1.0), axis=(0, 1))
    changes = [np.abs(_patch(before, piece) - gain * _patch(after, piece)).mean() for piece in pieces]
    most, second = [*sorted(changes, reverse=True), 0.0][:2]
    return pieces[int(np.argmax(changes))] if most > max(_LEAST_CHANGE, _LEAD * second) else None


def _patch(image: NDArray[np.uint8], piece: Piece) -> NDArray[np.float32]:
    """Coarse, so that noise and a slight rocking count for little."""
    side = max(6, round(1.6 * piece.radius))
    patch = cv2.getRectSubPix(image, (side, side), (piece.x, piece.y))
    return cv2.resize(patch, (6, 6), interpolation=cv2.INTER_AREA).astype(np.float32)
