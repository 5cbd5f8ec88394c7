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
from granny_cv.names import is_name, plain_name
from granny_cv.reading import NOT_FACES, Piece
from granny_cv.storage.text_files import read_json
from granny_cv.versions import check_version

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
    return photos


def _face_label(text: str) -> str:
    """The game's own labels in any case. Other names stay as their owner spells them."""
    return plain_name(text) if plain_name(text) in (*FACES, *NOT_FACES) else text.strip()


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
    return MarkedPhoto(path, plain_name(role or "enrol"), complete is not False, pieces)


def _piece(mark: Any, number: int) -> Piece:
    label = mark.get("label") if isinstance(mark, dict) else None
    if not isinstance(label, str) or not label.strip():
        raise GrannyError("mark-needs-label", number=number)
    if not is_name(label.strip()):
        raise GrannyError("mark-label", number=number, label=label[:60])
    x, y, radius = (_pixels(mark, key, number) for key in ("x", "y", "radius"))
    if radius < 2:
        raise GrannyError("mark-radius", number=number, radius=radius)
    return Piece(x, y, radius, _face_label(label))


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
