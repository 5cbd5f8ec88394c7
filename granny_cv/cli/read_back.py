"""Shows each learned picture with its name, and asks, before a profile is saved."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
import typer

from granny_cv.cli.keyboard import Keyboard
from granny_cv.cli.output import language_in_use, show
from granny_cv.cli.terminal_pictures import in_characters
from granny_cv.errors import Message
from granny_cv.language.phrases import face_name
from granny_cv.vision.profile import Profile, Sample

_COLUMNS, _IN_A_ROW = 18, 4  # four pictures fill a terminal of 80


def tell_sides(photo: Path, pictures: tuple[str, ...], mirror: bool) -> None:
    """For a script's log too, where nobody is asked. Left and right are the file's, before any flip."""
    if len(pictures) > 1:
        names = pictures[::-1] if mirror else pictures
        show(Message("names-by-side", photo=photo, names=", ".join(names), left=names[0], right=names[-1]))


def are_names_right(profile: Profile, pictures: Sequence[str], keyboard: Keyboard) -> bool:
    """A mirrored photo or a slip of the hand mixes the names up, and nothing else can tell."""
    if not pictures:
        return True
    samples = [next(one for one in profile.samples if one.label == label) for label in pictures]
    for first in range(0, len(samples), _IN_A_ROW):
        row = samples[first : first + _IN_A_ROW]
        for lines in zip(*map(_close_up, row), strict=True) if os.isatty(1) else ():
            typer.echo("  ".join(lines))
        show("  ".join(face_name(one.label, language_in_use()).center(_COLUMNS) for one in row))
    show(Message("names-right"))
    return not (keyboard.line(wait=True) or "").lower().startswith("n")


def _close_up(sample: Sample) -> list[str]:
    small = cv2.resize(sample.image[32:-32, 32:-32], (_COLUMNS, _COLUMNS), interpolation=cv2.INTER_AREA)
    return in_characters(np.asarray(small, np.uint8))
