from __future__ import annotations

import math
import re
import statistics
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from granny_cv.cli import options
from granny_cv.cli.output import show, show_verdict
from granny_cv.errors import GrannyError
from granny_cv.game.faces import WHOLE
from granny_cv.reading import IGNORE, UNCLEAR, Piece, Reading
from granny_cv.verdict import judge
from granny_cv.voice.phrases import place


def correct(
    photo: Annotated[Path | None, typer.Argument(metavar="PHOTO", help="The photo that was misread.")] = None,
    face: Annotated[
        str | None, typer.Argument(metavar="FACE", help="What the piece shows, or ignore if it is no piece.")
    ] = None,
    at: Annotated[
        str | None, typer.Option(metavar="X,Y", help="Where the piece is. [default: the one unclear piece]")
    ] = None,
    undo: Annotated[bool, typer.Option("--undo", help="Forget the last correction.")] = False,
    profile: options.ProfileOption = None,
) -> None:
    """Teach it a piece that it misread. With only a photo, list the pieces."""
    if undo and not (photo or at):
        _undo(profile)
        return
    if undo or photo is None or (at and not face):
        raise typer.BadParameter("give a photo and a face, or --undo by itself.", param_hint="PHOTO")
    point = _point(at) if at else None
    rules, language = options.chosen_rules(None, None), options.chosen_language(None)

    from granny_cv.capture.photos import load_photo
    from granny_cv.cli.saving import save_with_sheet
    from granny_cv.profiles import load_profile
    from granny_cv.vision import teaching
    from granny_cv.vision.reader import Reader

    old, image = load_profile(profile), load_photo(photo)
    reading = Reader(old).read(image)
    if face is None:
        _list(reading)
        return
    faces = [WHOLE, *old.labels] if old.inventory else [*rules.faces(old.labels), *old.labels]
    label = options.one_of(face, [*dict.fromkeys(faces), IGNORE], "FACE")
    piece = _piece_at(point, reading) if point else _only_unclear(reading)
    new = teaching.correct(old, image, piece, label)
    if new is old:
        raise GrannyError("Too little of that piece shows to learn from. Use a photo with it in full view.")
    save_with_sheet(new, profile)
    what = f"{label} from" if label != IGNORE else "to ignore"
    undoing = "granny-cv correct --undo" + (f' --profile "{profile}"' if profile else "")
    show(f"Learned {what} the piece at {piece.x:.0f},{piece.y:.0f}. To take it back: {undoing}")
    show_verdict(judge(Reader(new).read(image), rules), language, before=f"{photo}: ")


def _undo(name: str | None) -> None:
    from granny_cv.cli.saving import save_with_sheet
    from granny_cv.profiles import load_profile

    profile = load_profile(name)
    if not profile.corrections:
        raise GrannyError("This profile holds no correction to undo. To start afresh: granny-cv calibrate")
    save_with_sheet(profile.without_last_correction(), name)
    show(f"Forgot the last correction ({profile.corrections[-1].label}).")


def _list(reading: Reading) -> None:
    for piece in sorted(reading.pieces, key=lambda piece: piece.x):
        show(f"--at {f'{piece.x:.0f},{piece.y:.0f}':<10} {piece.label}, {place(piece, reading)}")
    if not reading.pieces:
        show("I can't see any pieces.")


def _point(text: str) -> tuple[float, float]:
    match = re.fullmatch(r"\s*(\d+\.?\d*)\s*,\s*(\d+\.?\d*)\s*", text)
    if not match:
        raise typer.BadParameter("give pixels from the left and the top, such as 412,300.", param_hint="--at")
    return float(match[1]), float(match[2])


def _only_unclear(reading: Reading) -> Piece:
    unclear = [piece for piece in reading.pieces if piece.label == UNCLEAR]
    if len(unclear) != 1:
        _list(reading)
        raise GrannyError(f"{len(unclear) or 'No'} pieces are unclear. Say which one you mean with --at X,Y.")
    return unclear[0]


def _piece_at(point: tuple[float, float], reading: Reading) -> Piece:
    """The piece there or, while the roll is short of one, the piece that the reader missed there."""
    x, y = point
    if x >= reading.width or y >= reading.height:
        raise GrannyError(f"{x:g},{y:g} is outside the photo, which is {reading.width} x {reading.height}.")
    nearest = min(reading.pieces, key=lambda piece: math.dist(point, (piece.x, piece.y)), default=None)
    if nearest and math.dist(point, (nearest.x, nearest.y)) <= nearest.radius:
        return nearest
    if nearest is None or len(reading.pieces) >= reading.expected:
        _list(reading)
        raise GrannyError(f"There is no piece at {x:g},{y:g}. Give the middle of one that is listed.")
    return replace(nearest, x=x, y=y, radius=statistics.median(piece.radius for piece in reading.pieces))
