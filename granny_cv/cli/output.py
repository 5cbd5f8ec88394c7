"""Results go to standard output. Everything else goes to standard error, so JSON stays clean."""

from __future__ import annotations

import json
import sys
from typing import Any

from granny_cv.capture.addresses import hide_passwords
from granny_cv.errors import GrannyError, Message, in_language
from granny_cv.game.verdict import Verdict
from granny_cv.language.phrases import announce, explain

_language = "en"


def use_language(code: str) -> None:
    """For every message from now on."""
    global _language
    _language = code


def language_in_use() -> str:
    return _language


def worded(words: str | Message | GrannyError) -> str:
    return str(in_language(words, _language))


def note(message: str | Message | GrannyError) -> None:
    print(_printable(hide_passwords(worded(message))), file=sys.stderr, flush=True)


def show(line: str | Message | GrannyError) -> None:
    print(_printable(worded(line)), flush=True)


def show_json(record: dict[str, Any]) -> None:
    print(json.dumps(record), flush=True)


def show_verdict(verdict: Verdict, language: str, before: str = "") -> None:
    show(before + announce(verdict, language))
    show_sum(verdict, language)


def show_sum(verdict: Verdict, language: str) -> None:
    for line in explain(verdict.score, language) if verdict.score else ():
        show(f"  {line}")


def note_camera_trouble(trouble: Message | None) -> None:
    note(trouble or Message("camera-working"))


def _printable(text: str) -> str:
    """One line that a file's or a camera's name cannot turn into commands for the terminal."""
    return "".join(letter if letter.isprintable() else " " for letter in text)


def library_fault(error: ImportError) -> Message:
    if "DLL load failed" in str(error):
        return Message("windows-library")
    return Message("broken-install", error=error)
