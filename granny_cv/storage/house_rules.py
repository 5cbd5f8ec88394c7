"""House rules, from a small TOML file:

advanced = ["worm-half"]

[values]            # in apples; a new name makes a house piece count
pie = -3
acorn = 1.5

[cancels]           # a cancelled face is worth nothing and does nothing
acorn = ["pie"]
"""

from __future__ import annotations

import re
import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import msgspec
import tomlkit

from granny_cv.errors import GrannyError, Message
from granny_cv.files import read_bytes
from granny_cv.game.faces import FACES
from granny_cv.game.scoring import Rules
from granny_cv.names import is_name, plain_name, suggestion
from granny_cv.reading import NOT_FACES
from granny_cv.storage.text_files import MOST_TEXT_BYTES, decode_text
from granny_cv.versions import Format, Misfit, Record, fitted

_THE_FILE = Message("the-file")
_MOST_APPLES = 80  # the whole orchard
_MOST_FACES = 64
_OTHER_NAMES = dict(zip(("entera", "mitad", "gusano", "pájaro", "tarta", "abuela"), FACES, strict=True))
# Word processors and phones swap these in as one types.
_TYPOGRAPHY = str.maketrans({"“": '"', "”": '"', "‘": "'", "’": "'", "−": "-", "–": "-", "\xa0": " "})


class _File(msgspec.Struct):
    advanced: Any = []
    values: dict[str, Any] = {}
    cancels: dict[str, Any] = {}


def _known_parts(parts: Record, _version: int) -> Record:
    names = ("version", *_File.__struct_fields__)
    for part in parts:
        if part not in names:
            hint = Message("rules-put-under") if part in FACES else suggestion(part, names)
            raise GrannyError("rules-unknown-part", part=part, hint=hint)
    return parts


_FORMAT = Format(_File, 1, _known_parts)


def load_house_rules(path: Path | str) -> Rules:
    return decode_house_rules(read_bytes(Path(path), MOST_TEXT_BYTES), Path(path))


def encode_house_rules(rules: Rules) -> bytes:
    values = {face: _apples(halves) for face, halves in rules.values.items()}
    return tomlkit.dumps(_FORMAT.record(_File(sorted(rules.advanced), values, dict(rules.cancels)))).encode()


def decode_house_rules(data: bytes, path: Path) -> Rules:
    text = decode_text(data, path)
    try:
        return parse_house_rules(text)
    except GrannyError as error:
        raise GrannyError("in-house-rules", path=path, error=error) from None


def parse_house_rules(text: str) -> Rules:
    try:
        return _parse(text)
    except (RecursionError, ValueError):  # Python's limits on nesting and on digits
        raise GrannyError("rules-too-deep") from None


def _parse(text: str) -> Rules:
    try:
        file = _FORMAT.read(_table(tomllib.loads(text.translate(_TYPOGRAPHY)), _THE_FILE), _THE_FILE)
    except Misfit as misfit:
        raise GrannyError("rules-heading", title=misfit.place[0]) from None
    except tomllib.TOMLDecodeError as error:
        if text.lstrip().startswith("```"):
            raise GrannyError("copied-fence") from None
        raise GrannyError("rules-syntax", error=error) from None
    values = {face: _halves(face, worth) for face, worth in _table(file.values, "values").items()}
    cancels = {face: _names(face, whom) for face, whom in _table(file.cancels, "cancels").items()}
    known = [*FACES, *values]
    for face, victims in cancels.items():
        for name in (face, *victims):
            if name not in known:
                raise GrannyError("rules-cancels-unknown", name=name, hint=suggestion(name, known))
    return Rules(frozenset(_names("advanced", file.advanced)), values, cancels)


def with_value(text: str, face: str, halves: int) -> str:
    """The rules with one face's worth changed. The rest of the text stays, comments included."""
    parse_house_rules(text)
    document = tomlkit.parse(text.translate(_TYPOGRAPHY))
    values = document.setdefault(_as_spelt("values", document), {})
    values[_as_spelt(plain_name(face), values)] = _apples(halves)
    return tomlkit.dumps(document)


def _apples(halves: int) -> float:
    return halves / 2 if halves % 2 else halves // 2


def _as_spelt(name: str, keys: Iterable[str]) -> str:
    return next((key for key in keys if plain_name(key) == name), name)


def _table(table: Record, title: str | Message) -> Record:
    named = {plain_name(key): value for key, value in table.items()}
    if len(named) < len(table):
        raise GrannyError("rules-name-twice", title=title)
    if len(named) > _MOST_FACES:
        raise GrannyError("rules-too-long", title=title, most=_MOST_FACES)
    return named


def _names(key: str, value: object) -> tuple[str, ...]:
    try:
        return tuple(map(plain_name, fitted([value] if isinstance(value, str) else value, list[str])))
    except Misfit:
        raise GrannyError("rules-list", key=key) from None


def _halves(face: str, worth: object) -> int:
    if not is_name(face) or face in NOT_FACES:
        raise GrannyError("rules-reserved-name", face=face)
    if face == "advanced":
        raise GrannyError("rules-advanced-misplaced")
    if face not in FACES and (meant := _slip_for(face)):
        raise GrannyError("rules-no-such-face", face=face, meant=meant)
    apples = _number(worth)
    if apples is None or not abs(apples) <= _MOST_APPLES or apples * 2 % 1:
        raise GrannyError("rules-value", face=face, worth=worth, most=_MOST_APPLES)
    return round(apples * 2)


def _slip_for(name: str) -> str | None:
    """The face that a new name was meant to be. Taken for a house piece, it would silently change nothing."""
    slips = (face for face in FACES if set(name.removesuffix("s")) == set(face))
    return _OTHER_NAMES.get(name) or next(slips, None)


def _number(worth: object) -> float | None:
    """A number as TOML has it, or in quotes as people write it: "1.5", "1,5", "1½", "1 1/2"."""
    if isinstance(worth, str):
        match = re.fullmatch(r"([+-]?)(\d{0,3}?) ?(½|(?<!\d)1/2|[.,]50?)?", worth.strip())
        if not match or not (match[2] or match[3]):
            return None
        return (int(match[2] or 0) + 0.5 * bool(match[3])) * (-1 if match[1] == "-" else 1)
    return worth if isinstance(worth, int | float) and not isinstance(worth, bool) else None
