"""Marked photos: a `labels.json` that says where each piece lies and what it shows.

{"images": [{"file": "01.jpg", "role": "enrol", "complete": true,
             "pieces": [{"x": 613, "y": 357, "radius": 34, "label": "worm"}]}]}
"""

from __future__ import annotations

import json
import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from granny_cv.capture.photos import load_photo
from granny_cv.errors import GrannyError
from granny_cv.game.faces import FACES
from granny_cv.reading import NOT_FACES, Piece
from granny_cv.storage import check_version
from granny_cv.text_files import is_name, plain_name, read_json

VERSION = 1
TEST = "test"
_FARTHEST_PIXEL = 100_000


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
                    f"The mark at {piece.x:g}, {piece.y:g} does not fit in {self.path} ({width} x {height}). "
                    "Give pixels of the upright, full-size photo."
                )
        return image


def load_labels(path: Path | str) -> list[MarkedPhoto]:
    """`path` is the file, or the folder that holds it as `labels.json`."""
    path = Path(path, "labels.json") if os.path.isdir(path) else Path(path)
    stored = read_json(path)
    if not isinstance(stored, dict) or not isinstance(stored.get("images"), list) or not stored["images"]:
        raise GrannyError(f'{path} lists no photos. It should start {{"images": [{{"file": "01.jpg", ...')
    check_version(stored.get("version", VERSION), VERSION, str(path))
    photos = []
    for number, entry in enumerate(stored["images"], 1):
        try:
            photos.append(_photo(entry, path.parent))
        except GrannyError as error:
            raise GrannyError(f"In {path}, image {number}: {error}") from None
    return photos


def _face_label(text: str) -> str:
    """The game's own labels in any case. Other names stay as their owner spells them."""
    return plain_name(text) if plain_name(text) in (*FACES, *NOT_FACES) else text.strip()


def _photo(entry: Any, folder: Path) -> MarkedPhoto:
    file = entry.get("file") if isinstance(entry, dict) else None
    if not isinstance(file, str) or not file.strip() or "\0" in file:
        raise GrannyError('"file" is missing. Give the name of the photo, in quotes.')
    role, complete, marks = entry.get("role"), entry.get("complete"), entry.get("pieces")
    if not isinstance(role, str | None):
        raise GrannyError('"role" must be "enrol" or "test".')
    if not isinstance(complete, bool | None):
        raise GrannyError('"complete" must be true or false, without quotes.')
    if not isinstance(marks, list):
        raise GrannyError('"pieces" must be a list. Write [] for a photo with none.')
    pieces = tuple(_piece(mark, number) for number, mark in enumerate(marks, 1))
    path = folder / file.strip().replace("\\", "/")
    return MarkedPhoto(path, plain_name(role or "enrol"), complete is not False, pieces)


def _piece(mark: Any, number: int) -> Piece:
    label = mark.get("label") if isinstance(mark, dict) else None
    if not isinstance(label, str) or not label.strip():
        raise GrannyError(f'piece {number} needs a "label": a name in quotes.')
    if not is_name(label.strip()):
        raise GrannyError(
            f"piece {number} has the label {label[:60]!r}. Use up to 40 letters, and no hidden characters."
        )
    x, y, radius = (_pixels(mark, key, number) for key in ("x", "y", "radius"))
    if radius < 2:
        raise GrannyError(f'piece {number} has a "radius" of {radius:g}. Give it in pixels, 2 or more.')
    return Piece(x, y, radius, _face_label(label))


def _pixels(mark: dict[str, Any], key: str, number: int) -> float:
    value = mark.get(key)
    if isinstance(value, str) and re.fullmatch(r"\s*-?\d+(\.\d+)?\s*", value):
        value = float(value)
    if isinstance(value, bool) or not isinstance(value, int | float) or not abs(value) < _FARTHEST_PIXEL:
        found = f"has {json.dumps(value, ensure_ascii=False)[:60]} for" if key in mark else "lacks"
        raise GrannyError(f'piece {number} {found} "{key}". Give a number of pixels, such as 412.5.')
    return float(value)
