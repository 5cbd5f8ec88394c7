"""A profile as bytes: a zip of `profile.json` and one PNG a sample.

Profiles pass between families, so nothing in one is run or unpacked to disk, and every size is bounded.
"""

from __future__ import annotations

import io
import json
import struct
import zipfile
import zlib
from typing import Any

import numpy as np
from PIL import Image

from granny_cv.errors import GrannyError
from granny_cv.storage import check_version
from granny_cv.text_files import is_name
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
    *(zipfile.BadZipFile, zlib.error, struct.error, Image.DecompressionBombError),
    *(OSError, EOFError, KeyError, TypeError, ValueError, RuntimeError, SyntaxError, OverflowError),
)


def encode_profile(profile: Profile) -> bytes:
    if len(profile.samples) > MOST_SAMPLES:
        raise GrannyError(f"A profile holds at most {MOST_SAMPLES} pictures. Teach it from fewer photos.")
    for label in {sample.label for sample in profile.samples}.union(profile.inventory or ()):
        if not is_name(label):
            raise GrannyError(f"{label!r} cannot name a face. Use a short, plain name.")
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
            index = json.loads(_member(archive, _INDEX, _INDEX_BYTES))
            check_version(index["version"], VERSION, f"The profile {name}")
            _require(len(index["samples"]) <= MOST_SAMPLES)
            samples = tuple(_sample(archive, *numbered) for numbered in enumerate(index["samples"]))
            return Profile(samples, _inventory(index["inventory"]))
    except _DAMAGE:
        raise GrannyError(
            f"The profile {name} is damaged, or is no profile. Make it again with: granny-cv calibrate"
        ) from None


def _sample_name(number: int) -> str:
    return f"samples/{number:04}.png"


def _member(archive: zipfile.ZipFile, name: str, limit: int) -> bytes:
    # Other methods unpack a whole block at once, whatever its size.
    _require(archive.getinfo(name).compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED))
    with archive.open(name) as member:
        data = member.read(limit + 1)
    _require(len(data) <= limit)
    return data


def _sample(archive: zipfile.ZipFile, number: int, about: Any) -> Sample:
    _require(is_name(about["label"]) and about["origin"] in ORIGINS and 0 < about["radius"] <= 1)
    png = _member(archive, _sample_name(number), _SAMPLE_BYTES)
    _require(png[16:24] == struct.pack(">II", SAMPLE_SIZE, SAMPLE_SIZE))  # the header's width and height
    with Image.open(io.BytesIO(png), formats=["PNG"]) as picture:
        _require(picture.size == (SAMPLE_SIZE, SAMPLE_SIZE))
        image = np.asarray(picture.convert("RGB"))[..., ::-1].copy()
    return Sample(about["label"], image, float(about["radius"]), about["origin"])


def _inventory(stored: Any) -> dict[str, int] | None:
    if stored is None:
        return None
    _require(isinstance(stored, dict))
    _require(all(is_name(label) and type(count) is int and count >= 0 for label, count in stored.items()))
    _require(0 < sum(stored.values()) <= _MOST_PIECES)
    return dict(stored)


def _require(condition: bool) -> None:
    if not condition:
        raise ValueError("not a profile")
