"""Marked photos in the COCO format, which CVAT, Label Studio and most vision libraries read and write."""

from __future__ import annotations

import json
import math
import os
import re
import unicodedata
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Annotated, Any, TypeVar
from urllib.parse import unquote

import cv2
import msgspec
import numpy as np
from msgspec import Meta, Struct

from granny_cv.errors import GrannyError, Message
from granny_cv.game.faces import FACES
from granny_cv.names import is_name
from granny_cv.reading import NOT_FACES, Outline, Piece
from granny_cv.storage.labels import ENROL, FileName, MarkedPhoto, Pixels, relative_name, spelt_as
from granny_cv.versions import Misfit, fitted

SUFFIX = ".coco.json"
EXPORTS = (f"*{SUFFIX}", "result.json", "annotations/instances_*.json")  # ours, Label Studio's and CVAT's
_UPLOAD_PREFIX = r"^[0-9a-f]{8}(-|__)"  # Label Studio puts it before a file's name
_SAME_PLACE = 0.3  # of a radius
_Id = int | str


class _Image(Struct, omit_defaults=True):
    id: _Id
    file_name: FileName
    width: int | None = None
    height: int | None = None
    checked: bool = True  # our own key. A labelling tool drops it, so whatever it exports counts as checked


class _Category(Struct):
    id: _Id
    name: str


class _Annotation(Struct):
    image_id: _Id
    category_id: _Id
    bbox: Annotated[list[Pixels], Meta(max_length=4)] | None = None
    segmentation: list[list[Pixels]] | dict[str, Any] | None = None  # polygons, or a run-length mask
    checked: bool = False  # even if its photo is not


class _File(Struct):
    images: Annotated[list[_Image], Meta(min_length=1)]
    categories: list[_Category]
    annotations: list[_Annotation]


_Listed = TypeVar("_Listed", _Image, _Category)


def is_coco(record: object) -> bool:
    return isinstance(record, dict) and bool(record.keys() & {"annotations", "categories"})


def encode_coco(photos: Sequence[MarkedPhoto], folder: Path, faces: Iterable[str] = FACES) -> bytes:
    """For a file in `folder`. Every one of `faces` is a category, so that a checker can choose it."""
    names = dict.fromkeys([*faces, *NOT_FACES, *(piece.label for photo in photos for piece in photo.pieces)])
    categories = {name: number for number, name in enumerate(names, 1)}
    images, annotations = [], list[dict[str, Any]]()
    for number, photo in enumerate(photos, 1):
        assert photo.size
        images.append(_Image(number, relative_name(photo.path, folder), *photo.size, checked=False))
        for at, piece in enumerate(photo.pieces):
            ids = {"id": len(annotations) + 1, "image_id": number, "category_id": categories[piece.label]}
            checked = {} if at in photo.unchecked else {"checked": True}
            annotations.append(ids | _shape(piece, photo.size) | checked)
    record = {
        "info": {"description": "Labels read by granny-cv"},
        "licenses": [],
        "images": msgspec.to_builtins(images),
        "categories": [{"id": at, "name": name, "supercategory": ""} for name, at in categories.items()],
        "annotations": annotations,
    }
    return f"{json.dumps(record)}\n".encode()


def decode_coco(record: object, path: Path) -> list[MarkedPhoto]:
    """COCO has no roles, so each photo can both teach and measure."""
    try:
        file = fitted(record, _File, strict=False)
    except Misfit as misfit:
        raise _misfit(misfit.place, path) from None
    images, categories = _by_id(file.images, "images", path), _by_id(file.categories, "categories", path)
    marks: dict[str, list[tuple[Piece, bool]]] = {key: [] for key in images}
    for at, one in enumerate(file.annotations):
        try:
            if str(one.image_id) not in images:
                raise GrannyError("coco-unlisted", key="image_id", value=one.image_id, part="images")
            if not (category := categories.get(str(one.category_id))):
                raise GrannyError(
                    "coco-unlisted", key="category_id", value=one.category_id, part="categories"
                )
            _add(marks[str(one.image_id)], _piece(one, category.name), one.checked)
        except GrannyError as error:
            raise _in_entry(path, "annotations", at, error.message) from None
    photos, named = [], dict[Path, str]()
    for key, image in images.items():
        found = _photo_path(image.file_name, path)
        if (other := named.setdefault(found, image.file_name)) != image.file_name:
            raise GrannyError("coco-one-photo", path=path, one=other, other=image.file_name, photo=found)
        unchecked = frozenset(at for at, (_, own) in enumerate(marks[key]) if not (own or image.checked))
        size = (image.width, image.height) if image.width and image.height else None
        pieces = tuple(piece for piece, _ in marks[key])
        photos.append(MarkedPhoto(found, ENROL, True, pieces, unchecked, size=size))
    return spelt_as(photos, (*FACES, *NOT_FACES))


def _shape(piece: Piece, size: tuple[int, int]) -> dict[str, Any]:
    corners = np.clip(piece.polygon, 0, size).round(1)
    low, high = corners.min(0), corners.max(0)
    return {
        "segmentation": [corners.ravel().tolist()],
        "bbox": np.r_[low, high - low].round(1).tolist(),
        "area": round(cv2.contourArea(corners.astype(np.float32)), 1),
        "iscrowd": 0,
    }


def _piece(annotation: _Annotation, name: str) -> Piece:
    """A piece that another one cuts in two has two polygons. Its circle goes round both."""
    if not is_name(label := unicodedata.normalize("NFC", name.strip())):
        raise GrannyError("face-name", label=name[:60])
    parts = (
        [part for part in annotation.segmentation if part]
        if isinstance(annotation.segmentation, list)
        else []
    )
    if any(len(part) % 2 or len(part) < 6 for part in parts):
        raise GrannyError("coco-polygon")
    polygons: list[Outline] = [tuple(zip(part[::2], part[1::2], strict=True)) for part in parts]
    if polygons:
        corners = np.concatenate(polygons)
        corner, size = corners.min(0), np.ptp(corners, axis=0)
    elif annotation.bbox and len(annotation.bbox) == 4:
        corner, size = np.reshape(annotation.bbox, (2, 2))
    else:
        raise GrannyError("coco-no-shape")
    if size.min() <= 0 or size.max() < 4:
        raise GrannyError("coco-too-small", width=size[0], height=size[1])
    x, y = (corner + size / 2).tolist()
    return Piece(x, y, float(size.max() / 2), label, outline=max(polygons, key=len, default=()))


def _add(marks: list[tuple[Piece, bool]], piece: Piece, checked: bool) -> None:
    """Label Studio's importer makes both a polygon and a box of each piece, and both come back."""
    for at, (other, _) in enumerate(marks):
        apart = math.dist((piece.x, piece.y, piece.radius), (other.x, other.y, other.radius))
        if apart < _SAME_PLACE * piece.radius:
            if other.label != piece.label:
                raise GrannyError("coco-two-labels", x=piece.x, y=piece.y, one=other.label, other=piece.label)
            if piece.outline:
                marks[at] = piece, checked
            return
    marks.append((piece, checked))


def _photo_path(file_name: str, labels: Path) -> Path:
    """Where the file says, or else where the two tools put photos, or else beside the file."""
    stated, here = Path(file_name.strip().replace("\\", "/")), labels.parent
    folders = [here, here / "images"]
    if labels.stem.startswith("instances_"):
        above = Path(os.path.normpath(here / ".."))
        folders += [above / "images" / labels.stem.removeprefix("instances_"), above / "images", above]
    bare = Path(unquote(stated.name).rpartition("?d=")[2]).name
    names = stated, bare, re.sub(_UPLOAD_PREFIX, "", bare)
    places = (folder / name for name in names for folder in folders)
    return next(filter(os.path.isfile, places), here / (bare if "?d=" in file_name else stated))


def _by_id(entries: Sequence[_Listed], part: str, path: Path) -> dict[str, _Listed]:
    listed: dict[str, _Listed] = {}
    for at, entry in enumerate(entries):
        if listed.setdefault(str(entry.id), entry) != entry:
            raise _in_entry(path, part, at, Message("coco-id-twice", value=entry.id))
    return listed


def _misfit(place: tuple[str | int, ...], path: Path) -> GrannyError:
    match place:
        case str(part), int(at), "segmentation", *_:
            return _in_entry(path, part, at, Message("coco-polygon"))
        case str(part), int(at), "bbox", *_:
            return _in_entry(path, part, at, Message("coco-no-shape"))
        case str(part), int(at), key, *_:
            return _in_entry(path, part, at, Message("coco-key", key=key))
        case (str(part), *_):
            return GrannyError("coco-list", path=path, part=part)
    return GrannyError("not-text", path=path)


def _in_entry(path: Path, part: str, at: int, error: Message) -> GrannyError:
    return GrannyError("in-coco", path=path, number=at + 1, part=part, error=error)
