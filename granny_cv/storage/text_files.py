"""Reads the small text files that people edit, however their editor saved them."""

from __future__ import annotations

import json
import re
from pathlib import Path
from typing import Any

from charset_normalizer import from_bytes

from granny_cv.errors import GrannyError, Message
from granny_cv.files import read_bytes

_MAX_BYTES = 20_000_000
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]


def read_text(path: Path) -> str:
    """The file's text with plain line ends, from UTF-8, marked UTF-16 or Windows' western encoding."""
    data = read_bytes(path, _MAX_BYTES)
    if not data.strip():
        raise GrannyError("file-empty", path=path)
    text = str(
        from_bytes(data, cp_isolation=_ENCODINGS, threshold=100, preemptive_behaviour=False).best() or ""
    )
    if not text or "\0" in text:
        raise GrannyError("not-text", path=path)
    return re.sub(r"\r+\n?", "\n", text).lstrip("\ufeff").rstrip("\x1a")


def read_json(path: Path) -> Any:
    def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for key, value in pairs:
            if key in found and found[key] != value:
                raise GrannyError("json-key-twice", path=path, key=key)
            found[key] = value
        return found

    try:
        return json.loads(read_text(path), object_pairs_hook=without_repeats)
    except json.JSONDecodeError as error:
        line, column, remedy = error.lineno, error.colno, _json_remedy(error)
        raise GrannyError("json-invalid", path=path, line=line, column=column, remedy=remedy) from None
    except (RecursionError, ValueError):
        raise GrannyError("json-too-deep", path=path) from None


def _json_remedy(error: json.JSONDecodeError) -> Message:
    """The parser's own words do not name the slips that people make most."""
    before, after = error.doc[: error.pos].rstrip(), error.doc[error.pos :]
    if after.startswith("```"):
        return Message("json-fence")
    if after.startswith(("//", "/*", "#")):
        return Message("json-comment")
    if re.match(r".?,\s*[]}]", before[-1:] + after):  # Python points at the comma or past it, by version
        return Message("json-comma")
    return Message("json-syntax", detail=error.msg)
