"""An amount as a child would lay it out: whole apples, and then perhaps a half."""

from __future__ import annotations

from typing import Literal

from granny_cv.game.rounds import APPLE

Apple = Literal["whole", "half", "owed-whole", "owed-half"]  # below zero, apples are owed
Row = tuple[Apple, ...]


def row_of(halves: int) -> Row:
    wholes, odd = divmod(abs(halves), APPLE)
    whole: Apple = "whole" if halves > 0 else "owed-whole"
    half: Apple = "half" if halves > 0 else "owed-half"
    return (whole,) * wholes + (half,) * odd


def alike_at_first(one: Row, other: Row) -> int:
    shorter = min(len(one), len(other))
    return next((at for at in range(shorter) if one[at] != other[at]), shorter)
