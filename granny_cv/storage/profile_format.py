"""A profile as bytes: a zip of `profile.json` and one PNG a sample."""

from __future__ import annotations

import io
import json
import struct
import zipfile
from contextlib import suppress
from typing import Annotated

import msgspec
import numpy as np
from PIL import Image

from granny_cv.errors import GrannyError, Message
from granny_cv.names import is_name
from granny_cv.storage.archives import DAMAGE, member, zipped
from granny_cv.versions import Format
from granny_cv.vision.profile import ORIGINS, SAMPLE_SIZE, Profile, Sample

MOST_SAMPLES = 2000
MOST_BYTES = 110_000_000
_MOST_PIECES = 99
_INDEX = "profile.json"
_INDEX_BYTES = 1_000_000
_SAMPLE_BYTES = 100_000


class _About(msgspec.Struct, omit_defaults=True):
    label: str
    radius: Annotated[float, msgspec.Meta(gt=0, le=1)]
    origin: str
    lesson: str = ""


class _Index(msgspec.Struct):
    inventory: dict[str, Annotated[int, msgspec.Meta(ge=0)]] | None
    samples: list[_About]


_FORMAT = Format(_Index, 1)


def encode_profile(profile: Profile) -> bytes:
    _check_size(len(profile.samples))
    for label in {sample.label for sample in profile.samples}.union(profile.inventory or ()):
        if not is_name(label):
            raise GrannyError("face-name", label=label)
    index = _Index(
        None if profile.inventory is None else dict(profile.inventory),
        [_About(str(one.label), one.radius, one.origin, one.lesson) for one in profile.samples],
    )
    pictures = {_sample_name(number): _png(sample) for number, sample in enumerate(profile.samples)}
    return zipped({_INDEX: json.dumps(_FORMAT.record(index), indent=1).encode(), **pictures})


def decode_profile(data: bytes, name: str | Message) -> Profile:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            index = _FORMAT.read(json.loads(member(archive, _INDEX, _INDEX_BYTES)), name)
            _check_size(len(index.samples))
            if index.inventory is not None:
                _require(
                    all(map(is_name, index.inventory)) and 0 < sum(index.inventory.values()) <= _MOST_PIECES
                )
            samples = tuple(_sample(archive, *numbered) for numbered in enumerate(index.samples))
            return Profile(samples, index.inventory)
    except (*DAMAGE, SyntaxError, Image.DecompressionBombError):
        raise GrannyError("profile-damaged", name=name) from None


def holds_profile(data: bytes, name: str) -> bool:
    """Whether it was a profile, even if it is damaged now. One from a newer release is refused."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if _INDEX not in archive.namelist():
                return False
            with suppress(*DAMAGE):
                _FORMAT.read(json.loads(member(archive, _INDEX, _INDEX_BYTES)), name)
            return True
    except DAMAGE:
        return False


def _sample_name(number: int) -> str:
    return f"samples/{number:04}.png"


def _png(sample: Sample) -> bytes:
    png = io.BytesIO()
    Image.fromarray(np.ascontiguousarray(sample.image[..., ::-1])).save(png, "PNG", compress_level=1)
    return png.getvalue()


def _sample(archive: zipfile.ZipFile, number: int, about: _About) -> Sample:
    _require(is_name(about.label) and about.origin in ORIGINS)
    png = member(archive, _sample_name(number), _SAMPLE_BYTES)
    _require(png[16:24] == struct.pack(">II", SAMPLE_SIZE, SAMPLE_SIZE))  # the header's width and height
    with Image.open(io.BytesIO(png), formats=["PNG"]) as picture:
        _require(picture.size == (SAMPLE_SIZE, SAMPLE_SIZE))
        image = np.asarray(picture.convert("RGB"))[..., ::-1].copy()
    return Sample(about.label, image, about.radius, about.origin, about.lesson)


def _check_size(samples: int) -> None:
    if samples > MOST_SAMPLES:
        raise GrannyError("profile-too-large", most=MOST_SAMPLES)


def _require(condition: bool) -> None:
    if not condition:
        raise ValueError("not a profile")
