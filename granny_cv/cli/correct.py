from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from granny_cv.cli import options, pointing
from granny_cv.cli.output import language_in_use, show, show_verdict
from granny_cv.errors import GrannyError, Message
from granny_cv.game.decoding import decode
from granny_cv.game.faces import HALF, WHOLE
from granny_cv.game.verdict import judge
from granny_cv.language.phrases import place
from granny_cv.language.program import program
from granny_cv.reading import IGNORE, UNCLEAR, Piece, Reading

if TYPE_CHECKING:
    from granny_cv.vision.profile import Profile


def correct(
    photo: Annotated[Path | None, typer.Argument(metavar="PHOTO", help="The photo that was misread.")] = None,
    face: Annotated[
        str | None, typer.Argument(metavar="FACE", help="What the piece shows, or ignore if it is no piece.")
    ] = None,
    at: Annotated[
        str | None, typer.Option(metavar="X,Y", help="Where the piece is, unless it is the only unclear one.")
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
    point = pointing.point(at, "--at") if at else None
    rules, language = options.chosen_rules(None, None), options.chosen_language(None)

    from granny_cv.capture.photos import load_photo
    from granny_cv.storage.head_cache import cached_reader
    from granny_cv.vision import teaching

    old, image = _stored(profile), load_photo(photo)
    reader = cached_reader(old)
    picture = reader.inspect(image)
    reading = decode(reader.examine(picture).reading, rules)
    if face is None:
        _list(reading)
        return
    in_the_set = (WHOLE, *old.labels)
    faces = [one for one in old.faces_on_offer(rules) if one in in_the_set or not old.inventory]
    label = options.one_of(face, [*faces, IGNORE], "FACE")
    piece = pointing.thing_pointed_at(reading, point) if point else _only_unclear(reading)
    try:
        sample = teaching.sample_to_learn(reader.models, image, piece, label)
    except GrannyError as excuse:
        if not piece.evidence:  # the call may have missed its piece
            _list(reading)
            raise
        show(excuse.message)
        return
    _change(profile, lambda stored: stored.with_samples([sample]))
    # The reader has already studied all but the new sample.
    reader = reader.with_profile(old.with_samples([sample]))
    command = correct_command(profile)
    unheeded = teaching.unheeded(reader, sample)
    learned = "kept-piece" if unheeded else "learned-to-ignore" if label == IGNORE else "learned-piece"
    show(Message(learned, label=label, x=round(piece.x), y=round(piece.y), command=command))
    if unheeded:
        show(unheeded)
    show_verdict(judge(decode(reader.examine(picture).reading, rules), rules), language, before=f"{photo}: ")
    if other := teaching.contradicted(reader, sample):
        show(Message("may-be-swapped", other=other, label=label, command=command))


def correct_command(profile: str | None) -> str:
    return f"{program()} correct" + (f' --profile "{profile}"' if profile else "")


def _stored(name: str | None) -> Profile:
    """A first correction starts a profile. Beside other profiles, an unknown name is more likely a typo."""
    from granny_cv.storage.profiles import BUILTIN, is_path, list_profiles, load_profile, profile_path

    is_new = name and name != BUILTIN and not profile_path(name).exists()
    return load_profile(BUILTIN if name and is_new and (is_path(name) or not list_profiles()) else name)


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


def _change(name: str | None, edit: Callable[[Profile], Profile]) -> None:
    """Edits the profile as it is stored now, since the page may have learned something meanwhile."""
    from granny_cv.cli.sheets import draw_sheet
    from granny_cv.storage.folder import changing
    from granny_cv.storage.profiles import save_profile

    with changing():
        profile = edit(_stored(name))
        draw_sheet(profile, save_profile(profile, name))


def _list(reading: Reading) -> None:
    for piece in sorted(reading.pieces, key=lambda piece: piece.x):
        point, where = f"{piece.x:.0f},{piece.y:.0f}", place(piece, reading, language_in_use())
        show(f"--at {point:<10} {piece.label}, {where}")
    if not reading.pieces:
        show(Message("no-pieces"))


def _only_unclear(reading: Reading) -> Piece:
    unclear = [piece for piece in reading.pieces if piece.label == UNCLEAR]
    if len(unclear) != 1:
        _list(reading)
        raise GrannyError("several-unclear" if unclear else "none-unclear", count=len(unclear))
    return unclear[0]
