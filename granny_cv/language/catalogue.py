"""The words of each language: a folder beside this file, with a file for each topic.

A file has up to three parts: `say` (spoken and shown), `page` (only shown) and `message` (faults, and what
the commands print). Each language has the same keys and {blanks}.
"""

from __future__ import annotations

import tomllib
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from granny_cv.language.program import program

LANGUAGES = ("en", "es")


@cache
def catalogue(language: str) -> dict[str, dict[str, str]]:
    if language not in LANGUAGES:
        raise KeyError(language)
    parts: dict[str, dict[str, str]] = {"say": {}, "page": {}, "message": {}}
    for topic in Path(__file__).with_name(language).glob("*.toml"):
        for part, words in tomllib.loads(topic.read_text(encoding="utf-8")).items():
            parts[part] |= words
    return parts


def message(key: str, language: str, blanks: Mapping[str, object]) -> str:
    """Text that is no key stands as it is. The blank {program} is the command that starts granny-cv."""
    template = catalogue(language)["message"].get(key)
    return template.format(program=program(), **blanks) if template else key


def phrase(key: str, language: str, **blanks: object) -> str:
    return catalogue(language)["say"][key].format(**blanks)
