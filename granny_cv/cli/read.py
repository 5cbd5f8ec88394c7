from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from granny_cv.capture.addresses import hide_passwords, is_address
from granny_cv.cli import options, pointing
from granny_cv.cli.output import note, show_json, show_verdict, worded
from granny_cv.errors import GrannyError, Message
from granny_cv.files import write_atomic
from granny_cv.game.decoding import decode
from granny_cv.game.questions import answered
from granny_cv.game.verdict import judge
from granny_cv.language.phrases import announce
from granny_cv.language.verdict_json import as_json, error_as_json
from granny_cv.reading import EDGE, IGNORE


def read(
    photos: Annotated[list[str], typer.Argument(metavar="PHOTO...", help="Photos, or folders of them.")],
    profile: options.ProfileOption = None,
    rule: options.RuleOption = None,
    house_rules: options.HouseRulesOption = None,
    annotate: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Save each photo there, with its pieces outlined.")
    ] = None,
    answer: Annotated[
        list[str] | None,
        typer.Option(metavar="X,Y=LABEL", help="Say what the thing there is: a face, edge or ignore."),
    ] = None,
    witnesses: Annotated[
        bool, typer.Option("--witnesses", help="With --json, add what each piece's label rests on.")
    ] = False,
    save_labels: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Save the labels, to check. End the name in .coco.json for COCO."),
    ] = None,
    language: options.LanguageOption = None,
    json: options.JsonOption = False,
) -> None:
    """Count the roll in each photo."""
    rules, language = options.chosen_rules(rule, house_rules), options.chosen_language(language)

    from granny_cv.capture.photos import load_photo, save_photo, unused_path
    from granny_cv.storage import coco
    from granny_cv.storage.head_cache import cached_reader
    from granny_cv.storage.labels import TEST, MarkedPhoto, encode_labels
    from granny_cv.storage.profiles import load_profile
    from granny_cv.vision.drawing import captioned, draw

    if save_labels and os.path.lexists(save_labels):  # it may hold an evening's checking
        raise GrannyError("labels-exist", path=save_labels)
    files, reader = list(_files(photos)), cached_reader(load_profile(profile))
    if answer and len(files) > 1:
        raise typer.BadParameter("it goes with one photo.", param_hint="--answer")
    if witnesses and not json:
        raise typer.BadParameter("it goes with --json.", param_hint="--witnesses")
    labels = [*reader.profile.faces_on_offer(rules), EDGE, IGNORE]
    answers, failed = [_answer(text, labels) for text in answer or ()], False
    marked = []
    for file, fault in files:
        try:
            if fault:
                raise fault
            image = load_photo(file)
            found = reader.examine(reader.inspect(image))
            reading = decode(found.reading, rules)
            named = []
            for point, label in answers:
                thing = pointing.thing_pointed_at(reading, point)
                reading = answered(reading, thing, label, rules)
                named.append(thing.named(label))
            up = [piece.label for piece in reading.pieces if piece in named]
            options.check_in_the_set(up, dict(reading.inventory), "--answer")
            verdict = judge(reading, rules)
        except GrannyError as error:
            failed = True
            note(error)
            if json:
                show_json({"file": file, **error_as_json(worded(error))})
            continue
        unchecked = frozenset(at for at, piece in enumerate(reading.pieces) if piece not in named)
        size = reading.width, reading.height
        marked.append(MarkedPhoto(Path(file), TEST, True, reading.pieces, unchecked, size=size))
        if json:
            said = as_json(verdict, language)
            for piece, entry in zip(reading.pieces, said["pieces"], strict=True) if witnesses else ():
                entry["witnesses"] = found.explanation(piece)
            show_json({"file": file, **said})
        else:
            show_verdict(verdict, language, before=f"{file}: ")
        if annotate:
            try:
                path = unused_path(annotate, f"{Path(file).stem}-read")
                save_photo(path, captioned(draw(image, verdict.reading), announce(verdict, language)))
                note(Message("saved", path=path))
            except GrannyError as error:
                failed = True
                note(error)
    if save_labels and marked and save_labels.name.lower().endswith(coco.SUFFIX):
        write_atomic(save_labels, coco.encode_coco(marked, save_labels.parent, labels))
        note(Message("coco-saved", path=save_labels))
    elif save_labels and marked:
        write_atomic(save_labels, encode_labels(marked, save_labels.parent))
        note(Message("labels-saved", path=save_labels))
    raise typer.Exit(int(failed))


def _answer(text: str, labels: list[str]) -> tuple[pointing.Point, str]:
    where, _, label = text.partition("=")
    if not label:
        raise typer.BadParameter("give a place and a name, such as 412,300=worm.", param_hint="--answer")
    return pointing.point(where, "--answer"), options.one_of(label.strip(), labels, "--answer")


def _files(arguments: list[str]) -> Iterator[tuple[str, GrannyError | None]]:
    """Each file as the user spelt it, and what is wrong if an argument gives none."""
    from granny_cv.capture.photos import photos_in

    for argument in arguments:
        if is_address(argument):
            shown = hide_passwords(argument)
            yield shown, GrannyError("address-not-photo", address=shown)
            continue
        try:
            found = photos_in(Path(argument))
        except GrannyError as error:
            yield argument, error
        else:
            yield from ((argument if path == Path(argument) else str(path), None) for path in found)
