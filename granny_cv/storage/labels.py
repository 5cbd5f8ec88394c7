"""Marked photos: a `labels.json` that says where each piece lies and what it shows.

{"images": [{"file": "01.jpg", "role": "enrol", "complete": true,
             "pieces": [{"x": 613, "y": 357, "radius": 34, "label": "worm"}]}]}
"""

from __future__ import annotations

import json
import os
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from granny_cv.capture.photos import load_photo
from granny_cv.errors import GrannyError, Message
from granny_cv.game.faces import FACES
from granny_cv.names import is_name, plain_name
from granny_cv.reading import NOT_FACES, Piece
from granny_cv.storage.text_files import read_json
from granny_cv.versions import check_version

VERSION = 1
ENROL, TEST = "enrol", "test"
_FARTHEST_PIXEL = 100_000
_NEAR_MISS = 0.75  # the share of letters in common: one wrong letter in four


@dataclass(frozen=True)
class MarkedPhoto:
    path: Path
    role: str  # `test` photos are for measuring; any other role is for teaching
    complete: bool  # every piece in the photo is listed
    pieces: tuple[Piece, ...]

    def load(self) -> NDArray[np.uint8]:
        """The photo, provided that its marks lie in it."""
        image = load_photo(self.path)
        height, width = image.shape[:2]
        for piece in self.pieces:
            reach = piece.radius
            if not (-reach < piece.x < width + reach and -reach < piece.y < height + reach) or (
                reach > max(width, height)
            ):
                raise GrannyError(
                    "mark-outside", x=piece.x, y=piece.y, path=self.path, width=width, height=height
                )
        return image


def load_labels(path: Path | str) -> list[MarkedPhoto]:
    """`path` is the file, or the folder that holds it as `labels.json`."""
    path = Path(path, "labels.json") if os.path.isdir(path) else Path(path)
    stored = read_json(path)
    if not isinstance(stored, dict) or not isinstance(stored.get("images"), list) or not stored["images"]:
        raise GrannyError("labels-no-photos", path=path)
    check_version(stored.get("version", VERSION), VERSION, str(path))
    photos = []
    for number, entry in enumerate(stored["images"], 1):
        try:
            photos.append(_photo(entry, path.parent))
        except GrannyError as error:
            raise GrannyError("in-labels", path=path, number=number, error=error) from None
    return spelt_as(photos, (*FACES, *NOT_FACES))


def spelt_as(photos: Iterable[MarkedPhoto], known: Iterable[str]) -> list[MarkedPhoto]:
    """With one spelling for each label, whatever its case and accents' encoding: the known, or the first."""
    spellings = {plain_name(label): label for label in known}

    def respelt(piece: Piece) -> Piece:
        return replace(piece, label=spellings.setdefault(plain_name(piece.label), piece.label))

    return [replace(photo, pieces=tuple(map(respelt, photo.pieces))) for photo in photos]


def near_misses(photos: Iterable[MarkedPhoto], known: Iterable[str] = ()) -> list[Message]:
    """A warning for each label that is all but a known one, or an earlier one but for its punctuation."""
    names = {plain_name(label): label for label in (*FACES, *NOT_FACES, *known)}
    first_seen: dict[str, Path] = {}
    for photo in photos:
        for piece in photo.pieces:
            first_seen.setdefault(piece.label, photo.path)
    by_letters = {_letters(label): label for label in names.values()}
    warnings = []
    for label, path in first_seen.items():
        if plain_name(label) in names:
            continue
        # The file's own names are held to less, since "cap 1" and "cap 2" are both meant.
        meant = by_letters.setdefault(_letters(label), label)
        if meant == label and (close := get_close_matches(plain_name(label), names, 1, _NEAR_MISS)):
            meant = names[close[0]]
        if meant != label:
            warnings.append(Message("label-near-miss", label=label, photo=path, meant=meant))
    return warnings


def _letters(label: str) -> str:
    """Without accents, spaces or punctuation, unless that leaves nothing."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFD", plain_name(label)))) or label


def _photo(entry: Any, folder: Path) -> MarkedPhoto:
    file = entry.get("file") if isinstance(entry, dict) else None
    if not isinstance(file, str) or not file.strip() or "\0" in file:
        raise GrannyError("labels-file")
    role, complete, marks = entry.get("role"), entry.get("complete"), entry.get("pieces")
    if not isinstance(role, str | None):
        raise GrannyError("labels-role")
    if not isinstance(complete, bool | None):
        raise GrannyError("labels-complete")
    if not isinstance(marks, list):
        raise GrannyError("labels-pieces")
    pieces = tuple(_piece(mark, number) for number, mark in enumerate(marks, 1))
    path = folder / file.strip().replace("\\", "/")
    return MarkedPhoto(path, plain_name(role or ENROL), complete is not False, pieces)


def _piece(mark: Any, number: int) -> Piece:
    label = mark.get("label") if isinstance(mark, dict) else None
    if not isinstance(label, str) or not label.strip():
        raise GrannyError("mark-needs-label", number=number)
    if not is_name(label.strip()):
        raise GrannyError("mark-label", number=number, label=label[:60])
    x, y, radius = (_pixels(mark, key, number) for key in ("x", "y", "radius"))
    if radius < 2:
        raise GrannyError("mark-radius", number=number, radius=radius)
    return Piece(x, y, radius, unicodedata.normalize("NFC", label.strip()))


def _pixels(mark: dict[str, Any], key: str, number: int) -> float:
    value = mark.get(key)
    if isinstance(value, str) and re.fullmatch(r"\s*-?\d+(\.\d+)?\s*", value):
        value = float(value)
    if isinstance(value, bool) or not isinstance(value, int | float) or not abs(value) < _FARTHEST_PIXEL:
        if key not in mark:
            raise GrannyError("mark-lacks", number=number, key=key)
        found = json.dumps(value, ensure_ascii=False)[:60]
        raise GrannyError("mark-not-pixels", number=number, found=found, key=key)
    return float(value)
