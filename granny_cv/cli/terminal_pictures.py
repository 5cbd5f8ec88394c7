"""Pictures drawn in characters. Each character is two pixels, one above the other."""

from __future__ import annotations

import os
import shutil
from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any

import cv2
import numpy as np
import typer

from granny_cv.capture.held_photo import Image
from granny_cv.reading import Piece
from granny_cv.vision.drawing import DOUBTED, SURE

# Colours 16 to 255, which every colour terminal has: a cube of 216, and then greys. They are RGB.
_PALETTE = np.array(
    [*product((0, 95, 135, 175, 215, 255), repeat=3), *([grey] * 3 for grey in range(8, 240, 10))]
)
_MOST_COLUMNS, _LINES_OF_TEXT = 120, 5
_MARGIN = 1.2  # radii round the outermost pieces


def show_table(image: Image, tagged: Sequence[tuple[Piece, str]] = (), *, refused: bool = False) -> None:
    """Close up on the pieces, if there are any, each outlined and with its tag below. Not in a log."""
    if not os.isatty(1):
        return
    low, high = _view(image, [piece for piece, _ in tagged])
    columns, lines = shutil.get_terminal_size()
    room = min(columns - 1, _MOST_COLUMNS), 2 * (lines - _LINES_OF_TEXT)
    scale = (room / (high - low)).min()
    width, rows = np.maximum((high - low) * scale // (1, 2), 1).astype(int).tolist()
    small = cv2.resize(
        image[low[1] : high[1], low[0] : high[0]], (width, 2 * rows), interpolation=cv2.INTER_AREA
    )
    letters: dict[tuple[int, int], str] = {}
    for piece, tag in tagged:
        centre = np.array([piece.x, piece.y])
        corners = (centre + 1.15 * (np.array(piece.polygon) - centre) - low) * scale - 0.5
        cv2.polylines(small, [np.round(corners).astype(np.int32)], True, DOUBTED if refused else SURE)
        row = min(rows - 1, round(corners[:, 1].max() / 2))
        left = max(0, min(width - len(tag), round((piece.x - low[0]) * scale - len(tag) / 2)))
        letters |= {(row, left + at): letter for at, letter in enumerate(tag)}
    typer.echo("\n".join(in_characters(np.asarray(small, np.uint8), letters)))


def in_characters(image: Image, letters: Mapping[tuple[int, int], str] = {}) -> list[str]:
    """`letters` take the place of the picture at their row and column."""
    colours = _colours(image[..., ::-1])

    def cell(row: int, column: int) -> str:
        if letter := letters.get((row, column)):
            return typer.style(letter, fg=16, bg=231, bold=True)
        return typer.style("▀", fg=colours[2 * row][column], bg=colours[2 * row + 1][column])

    height, width = image.shape[:2]
    return ["".join(cell(row, column) for column in range(width)) for row in range(height // 2)]


def _colours(rgb: Image) -> list[list[Any]]:
    """A Mac's Terminal has only the palette. Those that have every colour say so, but for Windows'."""
    if os.name == "nt" or os.environ.get("COLORTERM") in ("truecolor", "24bit"):
        return [list(map(tuple, row)) for row in rgb.tolist()]
    return list((16 + ((rgb[..., None, :] - _PALETTE) ** 2).sum(3).argmin(2)).tolist())


def _view(image: Image, pieces: Sequence[Piece]) -> tuple[np.ndarray, np.ndarray]:
    """Its top left corner, and its bottom right."""
    size = np.array(image.shape[1::-1])
    if not pieces:
        return np.zeros(2, int), size
    boxes, margin = np.array([one.box for one in pieces]), _MARGIN * max(one.radius for one in pieces)
    low, high = boxes[:, :2].min(0) - margin, boxes[:, 2:].max(0) + margin
    return low.clip(0, size - 1).astype(int), high.clip(1, size).astype(int)
