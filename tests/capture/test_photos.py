import io
import struct
import sys
import zlib

import cv2
import numpy as np
import pillow_heif
import pytest
from PIL import Image

from granny_cv.capture.photos import decode_photo, load_photo, photos_in, save_photo
from granny_cv.errors import GrannyError

pillow_heif.register_heif_opener()

# Four colours, one a corner, so that any turn, flip or swap of channels shows.
CORNERS = np.array([[(200, 40, 40), (40, 200, 40)], [(40, 40, 200), (220, 220, 120)]], np.uint8)
RGB = CORNERS.repeat(96, axis=0).repeat(128, axis=1)
PICTURE = Image.fromarray(RGB)
# How a camera stores the picture under each EXIF orientation.
STORED = {
    1: RGB,
    2: RGB[:, ::-1],
    3: RGB[::-1, ::-1],
    4: RGB[::-1],
    5: RGB.transpose(1, 0, 2),
    6: np.rot90(RGB),
    7: RGB[::-1, ::-1].transpose(1, 0, 2),
    8: np.rot90(RGB, -1),
}


def saved(picture, kind, **options):
    buffer = io.BytesIO()
    picture.save(buffer, kind, **options)
    return buffer.getvalue()


def assert_is_the_picture(image):
    assert (image.shape, image.dtype) == (RGB.shape, np.uint8)
    assert np.abs(image[..., ::-1].astype(int) - RGB).mean() < 4


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "AVIF", "HEIF"])
@pytest.mark.parametrize("orientation", STORED)
def test_every_orientation_comes_upright(kind, orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    assert_is_the_picture(
        decode_photo(saved(Image.fromarray(STORED[orientation]), kind, exif=exif.tobytes()))
    )


FORMS = {
    "progressive": lambda: saved(PICTURE, "JPEG", progressive=True),
    "cmyk": lambda: saved(PICTURE.convert("CMYK"), "JPEG"),
    "mpo": lambda: saved(PICTURE, "MPO", save_all=True, append_images=[PICTURE.rotate(180)]),
    "motion photo": lambda: saved(PICTURE, "JPEG") + b"\0\0\0\x18ftypmp42" + bytes(999),
    "alpha": lambda: saved(Image.fromarray(np.dstack([RGB, np.full(RGB.shape[:2], 200, np.uint8)])), "PNG"),
    "palette": lambda: saved(PICTURE.quantize(), "PNG"),
    "16 bits": lambda: cv2.imencode(".png", RGB[..., ::-1].astype(np.uint16) * 257)[1].tobytes(),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_picture_whatever_the_file_is_called(form, tmp_path):
    path = tmp_path / "tirada de Begoña 1.GIF"
    path.write_bytes(FORMS[form]())
    assert_is_the_picture(load_photo(path))


@pytest.mark.parametrize("scale", [1, 16, 257])
def test_deep_grey_is_neither_clipped_nor_black(scale):
    levels = np.tile(np.arange(256, dtype=np.uint16), (20, 1))
    assert np.array_equal(decode_photo(saved(Image.fromarray(levels * scale), "PNG"))[..., 0], levels)


def test_fifty_megapixels_keep_their_size():
    assert decode_photo(saved(Image.new("L", (8192, 6144), 90), "JPEG")).shape == (6144, 8192, 3)


@pytest.mark.parametrize("side", [11_000, 60_000])
def test_too_large_is_refused_from_the_header_alone(side):
    header = b"IHDR" + struct.pack(">IIBBBBB", side, side, 8, 2, 0, 0, 0)
    start = b"\x89PNG\r\n\x1a\n\0\0\0\x0d" + header + struct.pack(">I", zlib.crc32(header))
    with pytest.raises(GrannyError, match=r"over 110 megapixels\. Take it"):
        decode_photo(start + b"\0\0\0\0IDAT")


def test_a_file_past_the_stated_size_is_refused(tmp_path):
    with open(tmp_path / "film.jpg", "wb") as file:
        file.truncate(200_000_001)
    with pytest.raises(GrannyError, match=r"over 200 MB\. Check"):
        load_photo(tmp_path / "film.jpg")


@pytest.mark.parametrize(
    ("kind", "options"),
    [
        *((kind, {}) for kind in ("JPEG", "PNG", "WEBP", "AVIF", "HEIF")),
        ("JPEG", {"progressive": True}),
        ("HEIF", {"tile_size": 64}),
    ],
)
def test_a_cut_off_file_is_refused_not_half_read(kind, options):
    noise = np.random.default_rng(0).integers(0, 255, (128, 128, 3), np.uint8)
    data = saved(Image.fromarray(noise), kind, **options)
    for share in (0.01, 0.5, 0.9):
        with pytest.raises(GrannyError, match=r"cut off.*Copy"):
            decode_photo(data[: int(len(data) * share)])


def test_heic_without_its_extra_says_what_to_tap(monkeypatch):
    data = saved(PICTURE, "HEIF")
    monkeypatch.setitem(sys.modules, "pillow_heif", None)
    with pytest.raises(GrannyError, match="Most Compatible"):
        decode_photo(data)


@pytest.mark.parametrize(
    ("data", "cause"),
    [(b"", "empty"), (b"Dear Granny", "not a photo"), (saved(Image.new("RGB", (1, 1)), "PNG"), "only 1 x 1")],
)
def test_what_is_no_photo(data, cause):
    with pytest.raises(GrannyError, match=cause):
        decode_photo(data)


def test_saving_and_listing(tmp_path):
    for name in ("roll 10.jpg", "Roll 2.PNG", "._roll 10.jpg"):
        save_photo(tmp_path / "día" / name, RGB[..., ::-1])
    (tmp_path / "día" / "notes.txt").touch()
    found = photos_in(tmp_path / "día")
    assert [path.name for path in found] == ["Roll 2.PNG", "roll 10.jpg"]
    assert_is_the_picture(load_photo(found[1]))
    with pytest.raises(GrannyError, match="no photos"):
        photos_in(tmp_path)
