"""Reads the small text files that people edit, however their editor saved them."""

from __future__ import annotations

import codecs
import json
import re
import unicodedata
from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from granny_cv.errors import GrannyError
from granny_cv.storage import read_bytes

_MAX_BYTES = 20_000_000
_LONGEST_NAME = 40
# UTF-32's marks come first, because its little-endian one starts with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def read_text(path: Path) -> str:
    """The file's text with plain line ends, from UTF-8, marked UTF-16 or Windows' western encoding."""
    data = read_bytes(path, _MAX_BYTES)
    if not data.strip():
        raise GrannyError(f"{path} is empty, so it may not have been saved. Save it again, or remove it.")
    marked = [encoding for mark, encoding in _MARKS if data.startswith(mark)]
    for encoding in marked[:1] or ["utf-8", "cp1252"]:
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            return re.sub(r"\r+\n?", "\n", text).lstrip("\ufeff").rstrip("\x1a")
    raise GrannyError(f"{path} is not plain text. Save it as UTF-8 text.")


def read_json(path: Path) -> Any:
    def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for key, value in pairs:
            if key in found and found[key] != value:
                raise GrannyError(f"{path} gives {key!r} twice, with different values. Keep one.")
            found[key] = value
        return found

    try:
        return json.loads(read_text(path), object_pairs_hook=without_repeats)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise GrannyError(f"{path} is not valid JSON at {place}. {_json_remedy(error)}") from None
    except (RecursionError, ValueError):
        raise GrannyError(
            f"{path} holds JSON that is too deep or too long. Check that it is the right file."
        ) from None


def _json_remedy(error: json.JSONDecodeError) -> str:
    """The parser's own words do not name the slips that people make most."""
    before, after = error.doc[: error.pos].rstrip(), error.doc[error.pos :]
    if after.startswith("```"):
        return "Remove the ``` lines that were copied with it."
    if after.startswith(("//", "/*", "#")):
        return "Remove the comment: JSON allows none."
    if re.match(r".?,\s*[]}]", before[-1:] + after):  # Python points at the comma or past it, by version
        return "Remove the comma before the closing bracket."
    return f"Check the commas, brackets and straight quotes there ({error.msg})."


def plain_name(text: str) -> str:
    """A face's or rule's name in the one spelling that we compare: `Worm ` is `worm`."""
    return " ".join(unicodedata.normalize("NFC", text).lower().split())


def is_name(text: object) -> bool:
    """Whether this can name a face: short, and safe to print."""
    return isinstance(text, str) and 0 < len(text) <= _LONGEST_NAME and text.isprintable()


def suggestion(word: str, known: Iterable[str]) -> str:
    """What to do about a word that is none of `known`, as a sentence."""
    known = list(known)
    close = get_close_matches(word, known, n=1, cutoff=0.7)
    return f"Did you mean {close[0]!r}?" if close else f"Choose from {', '.join(known)}."
