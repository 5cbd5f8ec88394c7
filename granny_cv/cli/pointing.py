"""Pointing at a thing in a photo from the command line, as X,Y."""

from __future__ import annotations

import re

import typer

from granny_cv.errors import GrannyError
from granny_cv.game.questions import thing_at
from granny_cv.reading import Piece, Reading

Point = tuple[float, float]


def point(text: str, option: str) -> Point:
    match = re.fullmatch(r"\s*(\d+\.?\d*)\s*,\s*(\d+\.?\d*)\s*", text)
    if not match:
        raise typer.BadParameter("give pixels from the left and the top, such as 412,300.", param_hint=option)
    return float(match[1]), float(match[2])


def thing_pointed_at(reading: Reading, at: Point) -> Piece:
    x, y = at
    if x >= reading.width or y >= reading.height:
        raise GrannyError("point-outside", x=x, y=y, width=reading.width, height=reading.height)
    return thing_at(reading, x, y)
