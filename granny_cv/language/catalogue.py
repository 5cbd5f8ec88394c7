"""The words of each language: `en.toml` and `es.toml`, beside this file."""

from __future__ import annotations

import tomllib
from functools import cache
from pathlib import Path

LANGUAGES = ("en", "es")


@cache
def catalogue(language: str) -> dict[str, dict[str, str]]:
    """Its parts are `say`, `page` and `message`."""
    if language not in LANGUAGES:
        raise KeyError(language)
    return tomllib.loads(Path(__file__).with_name(f"{language}.toml").read_text(encoding="utf-8"))


def phrase(key: str, language: str, **blanks: object) -> str:
    return catalogue(language)["say"][key].format(**blanks)
