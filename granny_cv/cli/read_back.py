"""Shows each learned picture with its name, and asks, before a profile is saved."""

from __future__ import annotations

import os
from pathlib import Path

import cv2
import typer

from granny_cv.cli.keyboard import Keyboard
from granny_cv.cli.output import language_in_use, show
from granny_cv.errors import GrannyError, Message
from granny_cv.language.phrases import face_name
from granny_cv.vision.profile import Profile, Sample

_COLUMNS, _IN_A_ROW = 18, 4  # four pictures fill a terminal of 80


def tell_sides(photo: Path, pictures: tuple[str, ...], mirror: bool) -> None:
    """For a script's log too, where nobody is asked. Left and right are the file's, before any flip."""
    if len(pictures) > 1:
        names = pictures[::-1] if mirror else pictures
        show(Message("names-by-side", photo=photo, names=", ".join(names), left=names[0], right=names[-1]))


def confirm_names(profile: Profile, pictures: tuple[str, ...]) -> None:
    """Only where somebody can answer. A mirrored photo reverses the names, and nothing else can tell."""
    if not (pictures and os.isatty(0) and os.isatty(1)):
        return
    samples = [next(one for one in profile.samples if one.label == label) for label in pictures]
    for first in range(0, len(samples), _IN_A_ROW):
        row = samples[first : first + _IN_A_ROW]
        for lines in zip(*map(_in_characters, row), strict=True):
            typer.echo("  ".join(lines))
        show("  ".join(face_name(one.label, language_in_use()).center(_COLUMNS) for one in row))
    show(Message("names-right"))
    if (Keyboard().line(wait=True) or "").lower().startswith("n"):
        raise GrannyError("names-wrong")


def _in_characters(sample: Sample) -> list[str]:
    """Each character is two pixels, one above the other. Every colour terminal has this cube of 216."""
    small = cv2.resize(sample.image[32:-32, 32:-32], (_COLUMNS, _COLUMNS), interpolation=cv2.INTER_AREA)
    colours = (16 + ((small.astype(int) - 35) // 40).clip(0, 5) @ (1, 6, 36)).tolist()
    return [
        "".join(typer.style("▀", fg=upper, bg=lower) for upper, lower in zip(*rows, strict=True))
        for rows in zip(colours[::2], colours[1::2], strict=True)
    ]
