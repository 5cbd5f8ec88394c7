"""Results go to standard output. Everything else goes to standard error, so JSON stays clean."""

from __future__ import annotations

import json
import sys
from typing import Any

from granny_cv.capture.addresses import hide_passwords
from granny_cv.verdict import Verdict
from granny_cv.voice.phrases import announce, explain


def note(message: str) -> None:
    print(_printable(hide_passwords(message)), file=sys.stderr, flush=True)


def show(line: str) -> None:
    print(_printable(line), flush=True)


def show_json(record: dict[str, Any]) -> None:
    print(json.dumps(record), flush=True)


def show_verdict(verdict: Verdict, language: str, before: str = "") -> None:
    show(before + announce(verdict, language))
    for line in explain(verdict.score, language) if verdict.score else ():
        show(f"  {line}")


def note_camera_trouble(trouble: str | None) -> None:
    note(trouble or "The camera is working.")


def _printable(text: str) -> str:
    """One line that a file's or a camera's name cannot turn into commands for the terminal."""
    return "".join(letter if letter.isprintable() else " " for letter in text)


def library_fault(error: ImportError) -> str:
    if "DLL load failed" in str(error):
        return "A Windows library is out of date. Install the latest Microsoft Visual C++ Redistributable."
    return f"Part of the program would not load ({error}). Install granny-cv again."
