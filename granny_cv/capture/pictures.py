"""Whatever a program gives as a picture, as an array."""

from __future__ import annotations

from os import PathLike
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageOps

from granny_cv.capture.photos import as_bgr, load_photo
from granny_cv.errors import GrannyError

Picture = np.ndarray | str | PathLike[str] | Image.Image


def as_array(picture: Picture) -> np.ndarray:
    """Height x width x 3, BGR and upright."""
    if isinstance(picture, str | PathLike):
        return load_photo(Path(picture))
    if isinstance(picture, Image.Image):
        picture = as_bgr(ImageOps.exif_transpose(picture))
    if not isinstance(picture, np.ndarray):
        raise GrannyError("not-a-picture-at-all", kind=type(picture).__name__)
    is_grey = picture.ndim == 2 or picture.shape[2:] == (1,)
    if picture.dtype != np.uint8 or not picture.size or not (is_grey or picture.shape[2:] == (3,)):
        raise GrannyError("not-a-picture", dtype=picture.dtype, shape=picture.shape)
    return cv2.cvtColor(picture, cv2.COLOR_GRAY2BGR) if is_grey else picture
