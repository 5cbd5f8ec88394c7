"""The small text files that we store and people edit, however their editor saved them."""

from __future__ import annotations

import io
import json
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from charset_normalizer import from_bytes

from granny_cv.errors import GrannyError, Message
from granny_cv.files import read_bytes, write_atomic
from granny_cv.storage.folder import changing
from granny_cv.versions import NewerFormat, Record, check_version

MOST_TEXT_BYTES = 20_000_000
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]


def read_text(path: Path) -> str:
    return decode_text(read_bytes(path, MOST_TEXT_BYTES), path)


def read_json(path: Path) -> Any:
    return decode_json(read_bytes(path, MOST_TEXT_BYTES), path)


def decode_text(data: bytes, path: Path) -> str:
    """With plain line ends, from UTF-8, UTF-16 or Windows' western encoding."""
    if not data.strip():
        raise GrannyError("file-empty", path=path)
    text = from_bytes(data, cp_isolation=_ENCODINGS, threshold=100, preemptive_behaviour=False).best()
    if text is None or "\0" in str(text):
        raise GrannyError("not-text", path=path)
    return io.StringIO(str(text), newline=None).read()


def decode_json(data: bytes, path: Path) -> Any:
    def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for key, value in pairs:
            if key in found and found[key] != value:
                raise GrannyError("json-key-twice", path=path, key=key)
            found[key] = value
        return found

    try:
        return json.loads(decode_text(data, path), object_pairs_hook=without_repeats)
    except json.JSONDecodeError as error:
        line, column, remedy = error.lineno, error.colno, _json_remedy(error)
        raise GrannyError("json-invalid", path=path, line=line, column=column, remedy=remedy) from None
    except (RecursionError, ValueError):
        raise GrannyError("json-too-deep", path=path) from None


def encode_json(record: Record) -> bytes:
    """Laid out for people to read. Plain ASCII survives every editor."""
    return f"{json.dumps(record, indent=2)}\n".encode()


def replace_json(path: Path, data: bytes, version: int) -> None:
    """Save over any file but one from a newer release."""
    with changing():
        try:
            with suppress(LookupError, TypeError):
                check_version(read_json(path)["version"], version, path)
        except NewerFormat:
            raise
        except GrannyError:
            pass  # there is none, or nothing in it can be used
        write_atomic(path, data)


def _json_remedy(error: json.JSONDecodeError) -> Message:
    """The parser's own words do not name the slips that people make most."""
    before, after = error.doc[: error.pos].rstrip(), error.doc[error.pos :]
    if after.startswith("```"):
        return Message("copied-fence")
    if after.startswith(("//", "/*", "#")):
        return Message("json-comment")
    if re.match(r".?,\s*[]}]", before[-1:] + after):  # Python points at the comma or past it, by version
        return Message("json-comma")
    return Message("json-syntax", detail=error.msg)
