"""A profile as bytes: a zip of `profile.json` and one PNG a sample.

Profiles pass between families, so nothing in one is run or unpacked to disk, and every size is bounded.
"""

from __future__ import annotations

import io
import json
import struct
import zipfile
import zlib
from typing import Annotated

import msgspec
import numpy as np
from PIL import Image

from granny_cv.errors import GrannyError
from granny_cv.names import is_name
from granny_cv.versions import check_version
from granny_cv.vision.profile import ORIGINS, SAMPLE_SIZE, Profile, Sample

VERSION = 1
MOST_SAMPLES = 2000
MOST_BYTES = 110_000_000
_MOST_PIECES = 99
_INDEX = "profile.json"
_INDEX_BYTES = 1_000_000
_SAMPLE_BYTES = 100_000
# All that zipfile, json and Pillow raise on bytes that are not what they claim to be.
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, struct.error, msgspec.MsgspecError, Image.DecompressionBombError),
    *(OSError, EOFError, KeyError, TypeError, ValueError, RuntimeError, SyntaxError, OverflowError),
)


class _About(msgspec.Struct):
    label: str
    radius: Annotated[float, msgspec.Meta(gt=0, le=1)]
    origin: str


class _Index(msgspec.Struct):
    inventory: dict[str, Annotated[int, msgspec.Meta(ge=0)]] | None
    samples: list[_About]


def encode_profile(profile: Profile) -> bytes:
    _check_size(len(profile.samples))
    for label in {sample.label for sample in profile.samples}.union(profile.inventory or ()):
        if not is_name(label):
            raise GrannyError("face-name", label=label)
    index = {
        "version": VERSION,
        "inventory": None if profile.inventory is None else dict(profile.inventory),
        "samples": [
            {"label": s.label, "radius": float(s.radius), "origin": s.origin} for s in profile.samples
        ],
    }
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        # A bare ZipInfo has a fixed date, so the same profile is always the same bytes.
        archive.writestr(zipfile.ZipInfo(_INDEX), json.dumps(index, indent=1))
        for number, sample in enumerate(profile.samples):
            png = io.BytesIO()
            Image.fromarray(np.ascontiguousarray(sample.image[..., ::-1])).save(png, "PNG", compress_level=1)
            archive.writestr(zipfile.ZipInfo(_sample_name(number)), png.getvalue())
    return buffer.getvalue()


def decode_profile(data: bytes, name: str) -> Profile:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            stored = json.loads(_member(archive, _INDEX, _INDEX_BYTES))
            check_version(stored["version"], VERSION, name)
            index = msgspec.convert(stored, _Index)
            _check_size(len(index.samples))
            if index.inventory is not None:
                _require(
                    all(map(is_name, index.inventory)) and 0 < sum(index.inventory.values()) <= _MOST_PIECES
                )
            samples = tuple(_sample(archive, *numbered) for numbered in enumerate(index.samples))
            return Profile(samples, index.inventory)
    except _DAMAGE:
        raise GrannyError("profile-damaged", name=name) from None


def _sample_name(number: int) -> str:
    return f"samples/{number:04}.png"


def _member(archive: zipfile.ZipFile, name: str, limit: int) -> bytes:
    # Other methods unpack a whole block at once, whatever its size.
    _require(archive.getinfo(name).compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED))
    with archive.open(name) as member:
        data = member.read(limit + 1)
    _require(len(data) <= limit)
    return data


def _sample(archive: zipfile.ZipFile, number: int, about: _About) -> Sample:
    _require(is_name(about.label) and about.origin in ORIGINS)
    png = _member(archive, _sample_name(number), _SAMPLE_BYTES)
    _require(png[16:24] == struct.pack(">II", SAMPLE_SIZE, SAMPLE_SIZE))  # the header's width and height
    with Image.open(io.BytesIO(png), formats=["PNG"]) as picture:
        _require(picture.size == (SAMPLE_SIZE, SAMPLE_SIZE))
        image = np.asarray(picture.convert("RGB"))[..., ::-1].copy()
    return Sample(about.label, image, about.radius, about.origin)


def _check_size(samples: int) -> None:
    if samples > MOST_SAMPLES:
        raise GrannyError("profile-too-large", most=MOST_SAMPLES)


def _require(condition: bool) -> None:
    if not condition:
        raise ValueError("not a profile")
