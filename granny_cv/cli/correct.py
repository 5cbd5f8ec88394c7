from __future__ import annotations

import math
import re
import statistics
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from granny_cv.cli import options
from granny_cv.cli.output import language_in_use, show, show_verdict
from granny_cv.errors import GrannyError, Message
from granny_cv.game.faces import HALF, WHOLE
from granny_cv.game.verdict import judge
from granny_cv.language.phrases import place
from granny_cv.reading import IGNORE, UNCLEAR, Piece, Reading

if TYPE_CHECKING:
    from granny_cv.vision.profile import Profile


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
    swap: Annotated[
        str | None,
        typer.Option(metavar="NAME,NAME", help="Swap two names that were taught the wrong way round."),
    ] = None,
) -> None:
    """Teach it a piece that it misread. With only a photo, list the pieces."""
    if swap and not (photo or at or undo):
        _swap(swap, profile)
        return
    if undo and not (photo or at or swap):
        _undo(profile)
        return
    if undo or swap or photo is None or (at and not face):
        raise typer.BadParameter(
            "give a photo and a face, or --undo or --swap by itself.", param_hint="PHOTO"
        )
    point = _point(at) if at else None
    rules, language = options.chosen_rules(None, None), options.chosen_language(None)

    from granny_cv.capture.photos import load_photo
    from granny_cv.storage.profiles import load_profile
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
    sample = teaching.sample_to_learn(image, piece, label)
    if sample is None:
        raise GrannyError("piece-too-hidden")
    new = _change(profile, lambda stored: teaching.with_correction(stored, sample, piece.label))
    command = "granny-cv correct" + (f' --profile "{profile}"' if profile else "")
    learned = "learned-to-ignore" if label == IGNORE else "learned-piece"
    show(Message(learned, label=label, x=round(piece.x), y=round(piece.y), command=command))
    show_verdict(judge(Reader(new).read(image), rules), language, before=f"{photo}: ")
    if other := teaching.contradicted(new, sample):
        show(Message("may-be-swapped", other=other, label=label, command=command))


def _undo(name: str | None) -> None:
    def undone(profile: Profile) -> Profile:
        if not profile.corrections:
            raise GrannyError("no-correction")
        forgotten.append(profile.corrections[-1].label)
        return profile.without_last_correction()

    forgotten: list[str] = []
    _change(name, undone)
    show(Message("forgot-correction", label=forgotten[0]))


def _swap(text: str, name: str | None) -> None:
    from granny_cv.storage.profiles import load_profile

    pictures = [label for label in load_profile(name).labels if label not in (WHOLE, HALF)]
    names = {options.one_of(word.strip(), pictures, "--swap") for word in text.split(",")}
    if len(names) != 2:
        raise typer.BadParameter("give two names, such as worm,bird.", param_hint="--swap")
    one, other = sorted(names)
    _change(name, lambda profile: profile.with_names_swapped(one, other))
    show(Message("names-swapped", one=one, other=other))


def _change(name: str | None, edit: Callable[[Profile], Profile]) -> Profile:
    """Edits the profile as it is stored now, since the page may have learned something meanwhile."""
    from granny_cv.cli.sheets import draw_sheet
    from granny_cv.storage.folder import changing
    from granny_cv.storage.profiles import load_profile, save_profile

    with changing():
        profile = edit(load_profile(name))
        draw_sheet(profile, save_profile(profile, name))
    return profile


def _list(reading: Reading) -> None:
    for piece in sorted(reading.pieces, key=lambda piece: piece.x):
        point, where = f"{piece.x:.0f},{piece.y:.0f}", place(piece, reading, language_in_use())
        show(f"--at {point:<10} {piece.label}, {where}")
    if not reading.pieces:
        show(Message("no-pieces"))


def _point(text: str) -> tuple[float, float]:
    match = re.fullmatch(r"\s*(\d+\.?\d*)\s*,\s*(\d+\.?\d*)\s*", text)
    if not match:
        raise typer.BadParameter("give pixels from the left and the top, such as 412,300.", param_hint="--at")
    return float(match[1]), float(match[2])


def _only_unclear(reading: Reading) -> Piece:
    unclear = [piece for piece in reading.pieces if piece.label == UNCLEAR]
    if len(unclear) != 1:
        _list(reading)
        raise GrannyError("several-unclear" if unclear else "none-unclear", count=len(unclear))
    return unclear[0]


def _piece_at(point: tuple[float, float], reading: Reading) -> Piece:
    """The piece there or, while the roll is short of one, the piece that the reader missed there."""
    x, y = point
    if x >= reading.width or y >= reading.height:
        raise GrannyError("point-outside", x=x, y=y, width=reading.width, height=reading.height)
    nearest = min(reading.pieces, key=lambda piece: math.dist(point, (piece.x, piece.y)), default=None)
    if nearest and math.dist(point, (nearest.x, nearest.y)) <= nearest.radius:
        return nearest
    if nearest is None or len(reading.pieces) >= reading.expected:
        _list(reading)
        raise GrannyError("no-piece-there", x=x, y=y)
    return replace(nearest, x=x, y=y, radius=statistics.median(piece.radius for piece in reading.pieces))
