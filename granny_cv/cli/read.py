from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from granny_cv.capture.addresses import hide_passwords, is_address
from granny_cv.cli import options
from granny_cv.cli.output import note, show_json, show_verdict, worded
from granny_cv.errors import GrannyError, Message
from granny_cv.game.verdict import judge
from granny_cv.language.phrases import announce
from granny_cv.language.verdict_json import as_json, error_as_json


def read(
    photos: Annotated[list[str], typer.Argument(metavar="PHOTO...", help="Photos, or folders of them.")],
    profile: options.ProfileOption = None,
    rule: options.RuleOption = None,
    house_rules: options.HouseRulesOption = None,
    annotate: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Save each photo there, with its pieces labelled.")
    ] = None,
    language: options.LanguageOption = None,
    json: options.JsonOption = False,
) -> None:
    """Count the roll in each photo."""
    rules, language = options.chosen_rules(rule, house_rules), options.chosen_language(language)

    from granny_cv.capture.photos import load_photo, save_photo, unused_path
    from granny_cv.storage.profiles import load_profile
    from granny_cv.vision import drawing
    from granny_cv.vision.reader import Reader

    reader = Reader(load_profile(profile))
    failed = False
    for file, fault in _files(photos):
        try:
            if fault:
                raise fault
            image = load_photo(file)
            verdict = judge(reader.read(image), rules)
        except GrannyError as error:
            failed = True
            note(error)
            if json:
                show_json({"file": file, **error_as_json(worded(error))})
            continue
        if json:
            show_json({"file": file, **as_json(verdict, language)})
        else:
            show_verdict(verdict, language, before=f"{file}: ")
        if annotate:
            try:
                path = unused_path(annotate, f"{Path(file).stem}-read")
                save_photo(path, drawing.annotate(image, verdict.reading, announce(verdict, language)))
                note(Message("saved", path=path))
            except GrannyError as error:
                failed = True
                note(error)
    raise typer.Exit(int(failed))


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
