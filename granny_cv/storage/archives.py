"""Zip files that pass between families: nothing in one is unpacked to disk, and every size is bounded."""

from __future__ import annotations

import io
import struct
import zipfile
import zlib
from collections.abc import Mapping

# All that zipfile and json raise on bytes that are not what they claim to be.
DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, struct.error),
    *(OSError, EOFError, KeyError, TypeError, ValueError, RuntimeError, OverflowError),
)


def zipped(files: Mapping[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in files.items():
            # A bare ZipInfo has a fixed date: the same files are the same bytes, and tell no time.
            archive.writestr(zipfile.ZipInfo(name), data)
    return buffer.getvalue()


def member(archive: zipfile.ZipFile, name: str, limit: int) -> bytes:
    if archive.getinfo(name).compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError(name)  # other methods unpack a whole block at once, whatever its size
    with archive.open(name) as file:
        data = file.read(limit + 1)
    if len(data) > limit:
        raise ValueError(name)
    return data
