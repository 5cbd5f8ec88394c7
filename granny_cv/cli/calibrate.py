from __future__ import annotations

import os
from collections import Counter
from collections.abc import Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from granny_cv.cli import marks, options
from granny_cv.cli.correct import correct_command
from granny_cv.cli.output import note, show
from granny_cv.errors import GrannyError, Message
from granny_cv.game.faces import HALF, INVENTORY, PICTURES, WHOLE
from granny_cv.game.scoring import Rules
from granny_cv.language.program import program
from granny_cv.names import is_name, plain_name
from granny_cv.reading import NOT_FACES, UNCLEAR

if TYPE_CHECKING:
    from granny_cv.capture.held_photo import Image
    from granny_cv.storage.labels import MarkedPhoto
    from granny_cv.vision.calibration.refusal import Side
    from granny_cv.vision.profile import Profile


def calibrate(
    faces: Annotated[
        Path | None,
        typer.Option(metavar="PHOTO", help="All pieces flat side up: pictures in the top row, halves below."),
    ] = None,
    domes: Annotated[Path | None, typer.Option(metavar="PHOTO", help="All pieces dome up.")] = None,
    order: Annotated[
        str | None,
        typer.Option(
            metavar="NAMES",
            help="The pictures from left to right, if not worm,bird,pie,granny. Leave out a lost one.",
        ),
    ] = None,
    halves: Annotated[
        int | None,
        typer.Option(min=0, max=8, metavar="N", help="How many plain halves you have, if not 4."),
    ] = None,
    labels: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Learn from a labels file, COCO or a report.")
    ] = None,
    ignore: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="PHOTO", help="Tokens and basket, with no pieces. Alone, it adds to the profile."
        ),
    ] = None,
    source: options.SourceOption = None,
    profile: options.ProfileOption = None,
    mirror: Annotated[
        bool, typer.Option("--mirror", help="The photos are mirrored: flip them first.")
    ] = False,
    mark: Annotated[
        list[str] | None,
        typer.Option(metavar="PHOTO:X,Y", help="A piece that it missed, such as faces:412,300."),
    ] = None,
    unmark: Annotated[
        list[str] | None,
        typer.Option(metavar="PHOTO:X,Y", help="A thing that it took for a piece, such as domes:90,515."),
    ] = None,
) -> None:
    """Show it your own pieces. With no options, it guides you at the camera."""
    if bool(faces) != bool(domes):
        raise typer.BadParameter("give both photos, or neither.", param_hint="--faces and --domes")
    if sum(map(bool, (faces, labels, source))) > 1:
        raise typer.BadParameter("use only one of these.", param_hint="--faces, --labels and --source")
    if mirror and not (faces or ignore):
        raise typer.BadParameter(
            f"use it with photos. For a camera: {program()} cameras --mirror", param_hint="--mirror"
        )
    if (mark or unmark) and not faces:
        raise typer.BadParameter("use them with --faces and --domes.", param_hint="--mark and --unmark")
    missed, mistaken = marks.places(mark, "--mark"), marks.places(unmark, "--unmark")
    only_ignoring = bool(ignore) and not (faces or labels or source)
    if (labels or only_ignoring) and (order is not None or halves is not None):
        raise typer.BadParameter("use them with --faces or at the camera.", param_hint="--order and --halves")
    pictures, halves = _pictures(order), INVENTORY[HALF] if halves is None else halves
    if len(pictures) + halves < 2:
        raise typer.BadParameter("a set needs at least two pieces.", param_hint="--order and --halves")

    from granny_cv.capture.frames import as_shown
    from granny_cv.capture.photos import load_photo
    from granny_cv.cli.guided import at_the_camera
    from granny_cv.cli.keyboard import Keyboard
    from granny_cv.cli.read_back import are_names_right, tell_sides
    from granny_cv.storage import profiles

    # Whatever can be refused is refused before anyone lays out pieces.
    path, rules = profiles.saving_path(profile), options.chosen_rules(None, None)
    clutter = {photo: as_shown(load_photo(photo), mirror) for photo in ignore or ()}
    if faces and domes:
        flat, domed = (as_shown(load_photo(photo), mirror) for photo in (faces, domes))
        both: dict[Side, Image] = {"faces": flat, "domes": domed}
        learned = marks.profile_with_marks(both, pictures, halves, missed, mistaken, mirror)
        tell_sides(faces, pictures, mirror)
        if os.isatty(0) and os.isatty(1) and not are_names_right(learned, pictures, Keyboard()):
            raise GrannyError("names-wrong")
        _replace(_ignoring(learned, clutter), profile, path, rules)
    elif labels:
        _replace(_ignoring(_from_labels(labels, profile), clutter), profile, path, rules)
    elif only_ignoring:
        _add_ignored(clutter, profile, path, rules)
    else:
        with at_the_camera(source) as guide:
            _replace(_ignoring(guide.teach(pictures, halves), clutter), profile, path, rules)
            guide.try_a_roll(profile, rules)


def _ignoring(profile: Profile, clutter: Mapping[Path, Image]) -> Profile:
    from granny_cv.vision.calibration import with_ignored

    for photo, image in clutter.items():
        before, profile = profile.samples, with_ignored(profile, image)
        if profile.samples == before:
            note(Message("nothing-to-ignore", photo=photo))
    return profile


def _replace(learned: Profile, name: str | None, path: Path, rules: Rules) -> None:
    from granny_cv.storage import profiles
    from granny_cv.storage.folder import changing

    with changing():
        profiles.replace_profile(learned, name)
        if name and not profiles.is_path(name):
            profiles.set_default_profile(name)
    _tell(learned, path, rules)
    if profiles.has_replaced(path):
        show(Message("replaced-is-kept", name=name or path.stem))


def _add_ignored(clutter: Mapping[Path, Image], name: str | None, path: Path, rules: Rules) -> None:
    from granny_cv.storage.folder import changing
    from granny_cv.storage.profiles import load_profile, save_profile

    known = load_profile(name)
    added = [sample for sample in _ignoring(known, clutter).samples if sample not in known.samples]
    with changing():  # the page may have learned something meanwhile
        learned = load_profile(name).with_samples(added)
        save_profile(learned, name)
    _tell(learned, path, rules)


def _tell(learned: Profile, path: Path, rules: Rules) -> None:
    from granny_cv.cli.sheets import draw_sheet
    from granny_cv.vision.calibration import cautions

    sheet = draw_sheet(learned, path)
    counts = Counter(sample.label for sample in learned.samples)
    show(Message("learned", faces=", ".join((f"{label} ({count})" for label, count in counts.items()))))
    show(Message("saved", path=path))
    if sheet:
        show(Message("check-the-sheet", sheet=sheet))
    for caution in cautions(learned):
        note(caution.message)
    if unvalued := [label for label in learned.labels if rules.value(label) is None]:
        note(Message("faces-without-value", faces=", ".join(unvalued)))


def _pictures(order: str | None) -> tuple[str, ...]:
    if order is None:
        return PICTURES
    names = tuple(plain_name(order.replace(",", " ").replace(";", " ")).split())
    for name in names:
        if not is_name(name) or name in (WHOLE, HALF, *NOT_FACES):
            raise typer.BadParameter(f"{name!r} cannot name a picture.", param_hint="--order")
        if names.count(name) > 1:
            raise typer.BadParameter(f"{name} is there twice. Name each picture once.", param_hint="--order")
        # Any name will do for a house piece, but a near miss of an absent picture is a slip.
        absent = [picture for picture in PICTURES if picture not in names]
        if name not in PICTURES and (close := get_close_matches(name, absent, n=1, cutoff=0.75)):
            raise typer.BadParameter(f"there is no {name!r}. Did you mean {close[0]}?", param_hint="--order")
    return names


def _from_labels(path: Path, name: str | None) -> Profile:
    from granny_cv.storage.labels import TEST, near_misses
    from granny_cv.storage.reports import load_marked
    from granny_cv.vision.calibration import from_marked

    marked = load_marked(path)
    photos = [photo.only_checked() for photo in marked.photos if marked.profile or photo.role != TEST]
    if any(photo.unchecked for photo in marked.photos):
        note(Message("unchecked-not-learned"))
    photos = [photo for photo in photos if photo.pieces]
    if not (photos or marked.profile):
        raise GrannyError("labels-teach-nothing", path=path)
    for warning in near_misses(photos, marked.profile.labels if marked.profile else ()):
        note(warning)
    if marked.profile:
        return _corrected(marked.profile, photos, name)
    return from_marked((photo.load(), photo.pieces) for photo in photos)


def _corrected(profile: Profile, photos: list[MarkedPhoto], name: str | None) -> Profile:
    """A report's set, taught each mark as the players' corrections would teach it."""
    from granny_cv.storage.head_cache import cached_reader
    from granny_cv.storage.labels import spelt_as
    from granny_cv.vision import teaching

    reader, samples = cached_reader(profile), {}
    for photo in spelt_as(photos, profile.labels):
        image = photo.load()
        for piece in (piece for piece in photo.pieces if piece.label != UNCLEAR):
            try:
                samples[teaching.sample_to_learn(reader.models, image, piece, piece.label)] = photo.path
            except GrannyError as excuse:
                note(Message("about-mark", photo=photo.path, label=piece.label, words=excuse))
    reader = reader.with_profile(profile.with_samples(samples))
    for sample in (sample for sample in reader.profile.samples if sample in samples):
        if other := teaching.contradicted(reader, sample):
            reader = reader.with_profile(reader.profile.with_names_swapped(other, sample.label))
            note(Message("swapped-by-report", other=other, label=sample.label, command=correct_command(name)))
        elif unheeded := teaching.unheeded(reader, sample):
            note(Message("about-mark", photo=samples[sample], label=sample.label, words=unheeded))
    return reader.profile
