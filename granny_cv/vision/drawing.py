"""Pictures for people to check: a labelled roll, and a sheet of what a profile holds."""

from __future__ import annotations

import textwrap

import cv2
import numpy as np

from granny_cv.reading import EDGE, UNCLEAR, Reading
from granny_cv.vision.profile import CORRECTION, SAMPLE_SIZE, Profile

_INK, _PAPER = (40, 35, 30), (240, 248, 252)
_SURE, _DOUBTED = (90, 190, 60), (40, 130, 255)
_FONT = cv2.FONT_HERSHEY_SIMPLEX
_COLUMNS, _CAPTION = 8, 30


def _write(image: np.ndarray, text: str, x: float, y: float, scale: float, centred: bool = False) -> None:
    """Dark on pale, with the baseline at y, and kept inside the picture."""
    pen = max(1, round(1.6 * scale))
    (width, height), below = cv2.getTextSize(text, _FONT, scale, pen)
    left = int(np.clip(x - width / 2 * centred, 3, max(3, image.shape[1] - width - 3)))
    base = int(np.clip(y, height + 3, max(height + 3, image.shape[0] - below)))
    cv2.rectangle(image, (left - 3, base - height - 2), (left + width + 3, base + below), _PAPER, cv2.FILLED)
    cv2.putText(image, text, (left, base), _FONT, scale, _INK, pen, cv2.LINE_AA)


def annotate(image: np.ndarray, reading: Reading, caption: str) -> np.ndarray:
    """A copy with a ring and a label on each piece, and the caption along the top."""
    marked = image.copy()
    for piece in reading.pieces:
        colour = _DOUBTED if piece.label in (UNCLEAR, EDGE) else _SURE
        centre, pen = (round(piece.x), round(piece.y)), max(2, round(piece.radius / 14))
        cv2.circle(marked, centre, round(piece.radius * 1.1), colour, pen, cv2.LINE_AA)
    for piece in reading.pieces:
        _write(
            marked,
            piece.label,
            piece.x,
            piece.y + 1.35 * piece.radius,
            max(0.4, piece.radius / 60),
            centred=True,
        )
    scale = max(0.45, marked.shape[1] / 1500)
    for row, line in enumerate(textwrap.wrap(caption, max(10, int(marked.shape[1] / scale / 19))), 1):
        _write(marked, line, 12 * scale, 40 * scale * row, scale)
    return marked


def profile_sheet(profile: Profile) -> np.ndarray:
    """Every sample with its name under it. A star marks a correction."""
    rows = -(-len(profile.samples) // _COLUMNS)
    step = SAMPLE_SIZE + 12
    sheet = np.full((56 + rows * (step + _CAPTION), 12 + _COLUMNS * step, 3), _PAPER, np.uint8)
    _write(sheet, "What I learned. If a name is under the wrong picture, calibrate again.", 12, 34, 0.7)
    for index, sample in enumerate(profile.samples):
        left, top = 12 + index % _COLUMNS * step, 52 + index // _COLUMNS * (step + _CAPTION)
        sheet[top : top + SAMPLE_SIZE, left : left + SAMPLE_SIZE] = sample.image
        name = sample.label + " *" * (sample.origin == CORRECTION)
        _write(
            sheet,
            name,
            left + SAMPLE_SIZE / 2,
            top + SAMPLE_SIZE + 22,
            min(0.65, 6.5 / len(name)),
            centred=True,
        )
    return sheet
