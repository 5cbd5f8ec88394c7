"""The options that several commands share."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated

import typer

from granny_cv.cli.output import use_language
from granny_cv.game.faces import surplus
from granny_cv.game.scoring import ADVANCED_RULES, Rules
from granny_cv.language.catalogue import LANGUAGES
from granny_cv.names import plain_name, suggestion
from granny_cv.storage.settings import load_settings, rules_in_force

_NO_RULES = "none"


def _not_blank(text: str | None) -> str | None:
    """An unset shell variable must not stand for the default profile, and get it overwritten."""
    if text is not None and not text.strip():
        raise typer.BadParameter("it is empty. Give a name or a path, or leave the option out.")
    return text


ProfileOption = Annotated[
    str | None,
    typer.Option(
        "--profile", metavar="PROFILE", callback=_not_blank, help="Which learned set: its name or its file."
    ),
]
RuleOption = Annotated[
    list[str] | None,
    typer.Option(
        "--rule",
        metavar="NAME",
        help=f"Use this rule, not the saved ones: {', '.join(ADVANCED_RULES)} or none. Repeatable.",
    ),
]
HouseRulesOption = Annotated[
    Path | None, typer.Option("--house-rules", metavar="FILE", help="A TOML file of house rules.")
]
LanguageOption = Annotated[
    str | None, typer.Option("--language", metavar="en|es", help="The language of the announcements.")
]
SourceOption = Annotated[
    str | None,
    typer.Option(
        "--source", metavar="SOURCE", help="A camera's number or name, a stream URL or a video file."
    ),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON, one object a line.")]
MuteOption = Annotated[bool, typer.Option("--mute", help="Do not speak.")]


def chosen_rules(names: list[str] | None, house_file: Path | None) -> Rules:
    advanced = {one_of(name, (*ADVANCED_RULES, _NO_RULES), "--rule") for name in names or ()}
    return rules_in_force(load_settings(), advanced - {_NO_RULES} if names else None, house_file)


def chosen_language(code: str | None) -> str:
    language = one_of(code, LANGUAGES, "--language") if code else load_settings().spoken_language
    use_language(language)
    return language


def check_in_the_set(labels: Sequence[str], inventory: Mapping[str, int], option: str) -> None:
    """It is a wrong call to name a face more often than the set has it."""
    for label in surplus(labels, inventory):
        raise typer.BadParameter(
            f"{label} is there {labels.count(label)} times, but the set has {inventory[label]}.",
            param_hint=option,
        )


def one_of(word: str, known: Sequence[str], option: str) -> str:
    """`word` as `known` spells it, or a wrong call."""
    spellings = {plain_name(name): name for name in known}
    if word in known or plain_name(word) in spellings:
        return word if word in known else spellings[plain_name(word)]
    raise typer.BadParameter(f"there is no {word!r}. {suggestion(word, known)}", param_hint=option)
