"""Pictures for people to check: a labelled roll, and a sheet of what a profile holds."""

from __future__ import annotations

import math
import textwrap
from itertools import product

import cv2
import numpy as np

from granny_cv.capture.pictures import Picture, as_array
from granny_cv.errors import GrannyError
from granny_cv.reading import EDGE, UNCLEAR, Piece, Reading
from granny_cv.vision.profile import CORRECTION, SAMPLE_SIZE, Profile

_INK, _PAPER = (40, 35, 30), (240, 248, 252)
SURE, DOUBTED = (90, 190, 60), (40, 130, 255)
_FONT = cv2.FONT_HERSHEY_SIMPLEX
_COLUMNS, _CAPTION, _PADDING = 8, 30, 3
_GAPS = (1.2, 1.6, 2.2, 3, 4, 6)  # radii from a piece's middle to its label
_TURNS = np.radians([0, 180, 90, -90, 45, -45, 135, -135])  # from straight below


def _size(text: str, scale: float) -> tuple[int, int]:
    """Of what `_write` covers."""
    (width, height), below = cv2.getTextSize(text, _FONT, scale, _pen(scale))
    return width + 2 * _PADDING, height + below + _PADDING


def _pen(scale: float) -> int:
    return max(1, round(1.6 * scale))


def _write(image: np.ndarray, text: str, left: int, top: int, scale: float) -> None:
    """Dark on pale."""
    width, height = _size(text, scale)
    below = cv2.getTextSize(text, _FONT, scale, _pen(scale))[1]
    image[top : top + height, left : left + width] = _PAPER
    cv2.putText(
        image, text, (left + _PADDING, top + height - below - 1), _FONT, scale, _INK, _pen(scale), cv2.LINE_AA
    )


def draw(image: Picture, reading: Reading) -> np.ndarray:
    """A copy with each piece outlined, and its label in the nearest place where that hides no piece."""
    image = as_array(image)
    height, width = image.shape[:2]
    if (reading.width, reading.height) != (width, height):
        read, found = f"{reading.width} x {reading.height}", f"{width} x {height}"
        raise GrannyError("reading-of-other-size", read=read, found=found)
    drawn, pieces = image.copy(), np.zeros((height, width), bool)
    for piece in reading.pieces:
        pieces |= piece.mask(width, height)
    taken, labels = pieces.copy(), []
    for piece in reading.pieces:
        scale, pen = max(0.4, piece.radius / 60), max(1, round(piece.radius / 16))
        if place := _free_place(piece, _size(piece.label, scale), taken):
            left, top, right, bottom = place
            taken[top:bottom, left:right] = True
            labels.append((piece.label, left, top, scale))
            ends = (round(piece.x), round(piece.y)), ((left + right) // 2, (top + bottom) // 2)
            cv2.line(drawn, *ends, _colour(piece), pen, cv2.LINE_AA)
    drawn[pieces] = image[pieces]  # the lines to the labels pass behind the pieces
    for piece in reading.pieces:
        corners = np.round(piece.polygon).astype(np.int32)
        cv2.polylines(drawn, [corners], True, _colour(piece), max(1, round(piece.radius / 16)), cv2.LINE_AA)
    for label in labels:
        _write(drawn, *label)
    return drawn


def _colour(piece: Piece) -> tuple[int, int, int]:
    return DOUBTED if piece.label in (UNCLEAR, EDGE) else SURE


def captioned(image: np.ndarray, caption: str) -> np.ndarray:
    """The caption goes below the picture, so that it hides nothing and no pixel moves."""
    scale = max(0.45, image.shape[1] / 1500)
    lines = textwrap.wrap(caption, max(10, int(image.shape[1] / scale / 19)))
    step = _size(caption, scale)[1]
    band = np.full(((len(lines) + 1) * step, image.shape[1], 3), _PAPER, np.uint8)
    for row, line in enumerate(lines):
        _write(band, line, step // 2, step // 2 + row * step, scale)
    return np.vstack([image, band])


def _free_place(piece: Piece, size: tuple[int, int], taken: np.ndarray) -> tuple[int, int, int, int] | None:
    """Left, top, right and bottom. None if pieces fill the picture."""
    half, (height, width) = np.array(size) / 2, taken.shape
    for gap, turn in product(_GAPS, _TURNS):
        away = np.array([math.sin(turn), math.cos(turn)])
        left, top = (
            np.round((piece.x, piece.y) + away * (gap * piece.radius + half) - half).astype(int).tolist()
        )
        right, bottom = left + size[0], top + size[1]
        fits = left >= 0 and top >= 0 and right <= width and bottom <= height
        if fits and not taken[top:bottom, left:right].any():
            return left, top, right, bottom
    return None


def profile_sheet(profile: Profile) -> np.ndarray:
    """Every sample with its name under it. A star marks a correction."""
    rows = -(-len(profile.samples) // _COLUMNS)
    step = SAMPLE_SIZE + 12
    sheet = np.full((56 + rows * (step + _CAPTION), 12 + _COLUMNS * step, 3), _PAPER, np.uint8)
    _write(sheet, "What I learned. If a name is under the wrong picture, calibrate again.", 12, 14, 0.7)
    for index, sample in enumerate(profile.samples):
        left, top = 12 + index % _COLUMNS * step, 52 + index // _COLUMNS * (step + _CAPTION)
        sheet[top : top + SAMPLE_SIZE, left : left + SAMPLE_SIZE] = sample.image
        name = sample.label + " *" * (sample.origin == CORRECTION)
        scale = min(0.65, 6.5 / len(name))
        _write(
            sheet,
            name,
            max(0, left + (SAMPLE_SIZE - _size(name, scale)[0]) // 2),
            top + SAMPLE_SIZE + 3,
            scale,
        )
    return sheet
