from __future__ import annotations

from collections.abc import Mapping
from typing import Annotated

import typer

from granny_cv.cli import options
from granny_cv.cli.output import show_json, show_verdict
from granny_cv.game.faces import FACES, INVENTORY, PIECE_COUNT
from granny_cv.game.verdict import judge, typed_reading
from granny_cv.language.verdict_json import as_json
from granny_cv.reading import EDGE, UNCLEAR


def score(
    faces: Annotated[
        list[str],
        typer.Argument(
            metavar="FACE...", help="One for each piece: whole, half, worm, bird, pie, granny, edge."
        ),
    ],
    profile: options.ProfileOption = None,
    rule: options.RuleOption = None,
    house_rules: options.HouseRulesOption = None,
    language: options.LanguageOption = None,
    json: options.JsonOption = False,
) -> None:
    """Count a roll that you type in.

    It assumes the standard eight pieces, unless --profile names a changed set.
    """
    rules, language = options.chosen_rules(rule, house_rules), options.chosen_language(language)
    known, count = [*FACES, EDGE, UNCLEAR, *rules.values], PIECE_COUNT
    inventory: Mapping[str, int] = INVENTORY
    if profile:
        from granny_cv.storage.profiles import load_profile

        own_set = load_profile(profile)
        known += [label for label in own_set.labels if label not in known]
        inventory, count = own_set.inventory or {}, own_set.piece_count

    labels = [options.one_of(word, known, "FACE") for face in faces for word in face.split(",") if word]
    verdict = judge(typed_reading(labels, count), rules)
    if verdict.score:
        options.check_in_the_set(labels, inventory, "FACE")
    if json:
        show_json(as_json(verdict, language))
    else:
        show_verdict(verdict, language)
