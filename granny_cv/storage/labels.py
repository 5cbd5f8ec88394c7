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
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from msgspec import Meta, Struct
from numpy.typing import NDArray

from granny_cv.capture.photos import decode_photo, load_photo
from granny_cv.errors import GrannyError, Message
from granny_cv.files import read_bytes
from granny_cv.game.faces import FACES
from granny_cv.names import is_name, plain_name
from granny_cv.reading import NOT_FACES, Piece
from granny_cv.storage.text_files import MOST_TEXT_BYTES, decode_json
from granny_cv.versions import Format, Misfit

LABELS = "labels.json"
ENROL, TEST = "enrol", "test"
_NEAR_MISS = 0.75  # the share of letters in common: one wrong letter in four
Pixels = Annotated[float, Meta(gt=-100_000, lt=100_000)]
FileName = Annotated[str, Meta(pattern=r"^\s*[^\s\0][^\0]*$")]
_Side = Annotated[int, Meta(ge=0, le=8192)]
_FAULTS = {
    "file": Message("labels-file"),
    "role": Message("labels-role"),
    "complete": Message("labels-switch", key="complete"),
    "checked": Message("labels-switch", key="checked"),
    "pieces": Message("labels-pieces"),
    "frame": Message("labels-frame"),
}


class Frame(Struct, frozen=True):
    """Where a cropped photo lay in the whole picture, and that picture's size."""

    left: _Side
    top: _Side
    width: _Side
    height: _Side


class _Mark(Struct, omit_defaults=True):
    x: Pixels
    y: Pixels
    radius: Pixels
    label: Annotated[str, Meta(pattern=r"\S")]
    checked: bool = False  # even if its photo is not


class _Image(Struct, omit_defaults=True, kw_only=True):
    file: FileName
    role: str | None = None
    complete: bool | None = None
    checked: bool = True
    frame: Frame | None = None
    pieces: list[_Mark]


class _File(Struct):
    images: Annotated[list[_Image], Meta(min_length=1)]


_FORMAT = Format(_File, 1, strict=False)


@dataclass(frozen=True)
class MarkedPhoto:
    path: Path
    role: str  # `test` photos are for measuring; any other role is for teaching
    complete: bool  # every piece in the photo is listed
    pieces: tuple[Piece, ...]  # in pixels of the picture that `load` gives
    unchecked: frozenset[int] = frozenset()  # which pieces have only the reader's own label
    frame: Frame | None = None
    data: bytes | None = field(default=None, repr=False)  # of a photo inside a report
    size: tuple[int, int] | None = None  # the width and height of the picture that was marked, if known

    def load(self) -> NDArray[np.uint8]:
        """The photo, provided that its marks lie in it."""
        image = load_photo(self.path) if self.data is None else decode_photo(self.data, str(self.path))
        if self.frame:
            image = self._in_frame(image, self.frame)
        height, width = image.shape[:2]
        if self.size and self.size != (width, height):
            marked, found = (f"{across} x {down}" for across, down in (self.size, (width, height)))
            raise GrannyError("marked-at-other-size", path=self.path, marked=marked, found=found)
        for piece in self.pieces:
            reach = piece.radius
            if not (-reach < piece.x < width + reach and -reach < piece.y < height + reach) or (
                reach > max(width, height)
            ):
                raise GrannyError(
                    "mark-outside", x=piece.x, y=piece.y, path=self.path, width=width, height=height
                )
        return image

    def only_checked(self) -> MarkedPhoto:
        """For learning, since the reader's own labels would only teach it its own mistakes."""
        pieces = tuple(piece for at, piece in enumerate(self.pieces) if at not in self.unchecked)
        return replace(
            self, complete=self.complete and not self.unchecked, pieces=pieces, unchecked=frozenset()
        )

    def _in_frame(self, crop: NDArray[np.uint8], frame: Frame) -> NDArray[np.uint8]:
        """Back on a plain table, since the reader judges a piece's size against the whole picture's."""
        bottom, right = frame.top + crop.shape[0], frame.left + crop.shape[1]
        if bottom > frame.height or right > frame.width:
            raise GrannyError("in-file", path=self.path, error=_FAULTS["frame"])
        image = np.full((frame.height, frame.width, 3), np.median(crop[::8, ::8], axis=(0, 1)), np.uint8)
        image[frame.top : bottom, frame.left : right] = crop
        return image


def load_labels(path: Path | str) -> list[MarkedPhoto]:
    """`path` is the file, or the folder that holds it as `labels.json`."""
    path = Path(path, LABELS) if os.path.isdir(path) else Path(path)
    return decode_labels(read_bytes(path, MOST_TEXT_BYTES), path)


def decode_labels(data: bytes, path: Path) -> list[MarkedPhoto]:
    return labels_in(decode_json(data, path), path)


def labels_in(record: object, path: Path) -> list[MarkedPhoto]:
    try:
        photos = [_photo(image, at, path) for at, image in enumerate(_FORMAT.read(record, path).images)]
    except Misfit as misfit:
        raise _fault(record, misfit.place, path) from None
    return spelt_as(photos, (*FACES, *NOT_FACES))


def encode_labels(photos: Iterable[MarkedPhoto], folder: Path) -> bytes:
    """For a file in `folder`. Each piece has a line, for whoever checks it."""
    record = _FORMAT.record(_File([_image(photo, folder) for photo in photos]))
    text = json.dumps(record, indent=2, ensure_ascii=False)
    text = re.sub(r'\{\n +("(?:x|left)".*?)\n +\}', _on_one_line, text, flags=re.S)
    return f"{text}\n".encode(errors="backslashreplace")


def relative_name(photo: Path, folder: Path) -> str:
    """How a labels file in `folder` names that photo."""
    try:
        return Path(os.path.relpath(photo.parent.resolve(), folder.resolve()), photo.name).as_posix()
    except ValueError:  # another of Windows' drives
        return photo.absolute().as_posix()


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


def _photo(image: _Image, number: int, path: Path) -> MarkedPhoto:
    left, top = _corner(image.frame)
    pieces = []
    for at, mark in enumerate(image.pieces):
        if not is_name(label := unicodedata.normalize("NFC", mark.label.strip())):
            raise _in_image(path, number, Message("mark-label", number=at + 1, label=mark.label[:60]))
        if mark.radius < 2:
            raise _in_image(path, number, Message("mark-radius", number=at + 1, radius=mark.radius))
        pieces.append(Piece(mark.x + left, mark.y + top, mark.radius, label))
    return MarkedPhoto(
        path.parent / image.file.strip().replace("\\", "/"),
        plain_name(image.role or ENROL),
        image.complete is not False,
        tuple(pieces),
        frozenset(at for at, mark in enumerate(image.pieces) if not (image.checked or mark.checked)),
        image.frame,
    )


def _image(photo: MarkedPhoto, folder: Path) -> _Image:
    left, top = _corner(photo.frame)
    marks = [
        _Mark(
            round(p.x - left, 1), round(p.y - top, 1), round(p.radius, 1), p.label, at not in photo.unchecked
        )
        for at, p in enumerate(photo.pieces)
    ]
    return _Image(
        file=relative_name(photo.path, folder),
        role=photo.role,
        complete=photo.complete,
        checked=False,  # only a person can say that no piece was missed
        frame=photo.frame,
        pieces=marks,
    )


def _corner(frame: Frame | None) -> tuple[int, int]:
    return (frame.left, frame.top) if frame else (0, 0)


def _on_one_line(fields: re.Match[str]) -> str:
    return "{" + re.sub(r"\n +", " ", fields[1]) + "}"


def _fault(record: Any, place: tuple[str | int, ...], path: Path) -> GrannyError:
    match place:
        case "images", int(image), "pieces", int(at), ("x" | "y" | "radius") as key:
            mark = record["images"][image]["pieces"][at]
            if key not in mark:
                return _in_image(path, image, Message("mark-lacks", number=at + 1, key=key))
            found = json.dumps(mark[key], ensure_ascii=False)[:60]
            return _in_image(path, image, Message("mark-not-pixels", number=at + 1, found=found, key=key))
        case "images", int(image), "pieces", int(), "checked":
            return _in_image(path, image, _FAULTS["checked"])
        case "images", int(image), "pieces", int(at), *_:
            return _in_image(path, image, Message("mark-needs-label", number=at + 1))
        case "images", int(image), *keys:
            return _in_image(path, image, _FAULTS[str(keys[0]) if keys else "file"])
    return GrannyError("labels-no-photos", path=path)


def _in_image(path: Path, image: int, error: Message) -> GrannyError:
    return GrannyError("in-labels", path=path, number=image + 1, error=error)
