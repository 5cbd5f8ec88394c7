"""Photos as phones save them, turned into upright BGR arrays.

Pillow decodes, since OpenCV pads a cut-off JPEG with grey and leaves some formats unturned.
"""

from __future__ import annotations

import io
import os
import re
import struct
import warnings
from itertools import count
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageCms, ImageOps, UnidentifiedImageError

from granny_cv.errors import GrannyError, Message
from granny_cv.files import file_error, read_bytes, write_atomic

MOST_PIXELS = 110_000_000
MOST_BYTES = 200_000_000
SUFFIXES = (
    *(".jpg", ".jpeg", ".jpe", ".jfif", ".mpo", ".png", ".webp"),
    *(".avif", ".heic", ".heif", ".hif", ".bmp", ".tif", ".tiff"),
)
_NAMELESS = Message("that-file")
_FEWEST_PIXELS_A_SIDE = 16
_FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "BMP", "TIFF")
# Their decoders hold several whole copies. A phone's 48 or 50 megapixels still fit.
_HUNGRY, _MOST_IF_HUNGRY = ("WEBP", "AVIF", "HEIF"), 52_000_000
_DAMAGE = (OSError, ValueError, SyntaxError, EOFError, RuntimeError, TypeError, KeyError, struct.error)
_WRITERS = {".jpg": "JPEG", ".jpeg": "JPEG", ".png": "PNG", ".webp": "WEBP"}


def load_photo(path: Path | str) -> NDArray[np.uint8]:
    """Height x width x 3, BGR, the way up that a photo viewer shows it."""
    return decode_photo(read_bytes(Path(path), MOST_BYTES), str(path))


def decode_photo(
    data: bytes, name: str | Message = _NAMELESS, longest: int | None = None
) -> NDArray[np.uint8]:
    """A photo with a side over `longest` is shrunk before it is copied, which spares most of the memory."""
    if not data:
        raise GrannyError("photo-empty", name=name)
    too_large = GrannyError("photo-too-large", name=name, most=MOST_PIXELS // 1000000)
    damaged, formats = GrannyError("photo-damaged", name=name), _formats()
    try:
        # Pillow warns of odd EXIF, and of sizes below our own limit.
        with warnings.catch_warnings(action="ignore"):
            picture = Image.open(io.BytesIO(data), formats=formats)
            if picture.format == "HEIF" and _lacks_its_end(data):
                raise damaged
            if picture.width * picture.height > MOST_PIXELS:
                raise too_large
            if longest and picture.format in _HUNGRY and picture.width * picture.height > _MOST_IF_HUNGRY:
                raise GrannyError("photo-too-large", name=name, most=_MOST_IF_HUNGRY // 1000000)
            if min(picture.size) < _FEWEST_PIXELS_A_SIDE:
                raise GrannyError("photo-too-small", name=name, width=picture.width, height=picture.height)
            if longest:
                picture.thumbnail((longest, longest), Image.Resampling.BILINEAR, reducing_gap=1)
            picture.load()
            ImageOps.exif_transpose(picture, in_place=True)
            return as_bgr(picture)
    except Image.DecompressionBombError:
        raise too_large from None
    except UnidentifiedImageError:
        needs_the_extra = "HEIF" not in formats and data[4:11] in (b"ftyphei", b"ftypmif")
        raise GrannyError("photo-heic" if needs_the_extra else "not-a-photo", name=name) from None
    except _DAMAGE:
        raise damaged from None


def as_bgr(picture: Image.Image) -> NDArray[np.uint8]:
    rgb = _as_rgb(picture)
    pixels = np.frombuffer(rgb.tobytes("raw", "BGR"), np.uint8)
    return pixels.reshape(rgb.height, rgb.width, 3).copy()


def save_photo(path: Path | str, image: NDArray[np.uint8]) -> None:
    path = Path(path)
    if path.suffix.lower() not in _WRITERS:
        raise GrannyError("picture-suffix", name=path.name)
    buffer = io.BytesIO()
    picture = Image.fromarray(np.ascontiguousarray(image[..., ::-1]))
    picture.save(buffer, _WRITERS[path.suffix.lower()], quality=92)
    write_atomic(path, buffer.getvalue())


def unused_path(folder: Path, stem: str) -> Path:
    """A name for a new JPEG that replaces nothing."""
    paths = (folder / (f"{stem}-{number}.jpg" if number > 1 else f"{stem}.jpg") for number in count(1))
    return next(path for path in paths if not os.path.exists(path))


def photos_in(path: Path) -> list[Path]:
    """A file itself, or a folder's photos in the order that people number them."""
    if not os.path.isdir(path):
        return [path]
    try:
        # Macs leave a hidden ._twin beside each file on a memory stick.
        found = [p for p in path.iterdir() if p.suffix.lower() in SUFFIXES and not p.name.startswith(".")]
    except OSError as error:
        raise file_error("read", path, error) from None
    if not found:
        raise GrannyError("no-photos", path=path)
    return sorted(found, key=lambda p: re.sub(r"\d+", lambda number: number[0].zfill(12), p.name.lower()))


def _formats() -> tuple[str, ...]:
    try:
        import pillow_heif
    except ImportError:  # it is an extra
        return _FORMATS
    pillow_heif.register_heif_opener()
    return (*_FORMATS, "HEIF")


def _lacks_its_end(data: bytes) -> bool:
    """Whether a HEIC's picture data stops short of its stated size. libheif leaves missing tiles blank."""
    at = 0
    while at + 16 <= len(data):
        size, kind, large_size = struct.unpack_from(">I4sQ", data, at)
        size = large_size if size == 1 else size
        if size < 8 or kind == b"mdat":
            return bool(at + size > len(data))
        at += size
    return False


def _as_rgb(picture: Image.Image) -> Image.Image:
    if picture.mode.startswith("I"):  # 16-bit grey, which `convert` would clip to white
        levels = np.asarray(picture).clip(0)
        depth = next((bits for bits in (8, 12, 16) if levels.max() < 2**bits), 31)  # many fill only 8 or 12
        return Image.fromarray((levels >> (depth - 8)).astype(np.uint8)).convert("RGB")
    if picture.mode == "CMYK" and (inks := picture.info.get("icc_profile")):
        try:
            screen = ImageCms.createProfile("sRGB")
            return ImageCms.profileToProfile(picture, io.BytesIO(inks), screen, outputMode="RGB") or picture
        except ImageCms.PyCMSError:
            return picture.convert("RGB")
    if picture.has_transparency_data:
        # What was rubbed out must not be read, but a faded picture keeps its colours.
        rgba = picture.convert("RGBA")
        shown = rgba.getchannel("A").point(lambda alpha: 255 * (alpha > 0))
        return Image.composite(rgba.convert("RGB"), Image.new("RGB", picture.size, "grey"), shown)
    return picture if picture.mode == "RGB" else picture.convert("RGB")
