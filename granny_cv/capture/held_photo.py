"""A picture that the page can ask for. It lives in memory only, as a JPEG to keep that small."""

from __future__ import annotations

import secrets

import cv2
import numpy as np
from numpy.typing import NDArray

Image = NDArray[np.uint8]


class Photo:
    def __init__(self, image: Image) -> None:
        self.url = f"/photos/{secrets.token_hex(8)}.jpg"
        self.height, self.width = image.shape[:2]
        self.jpeg = to_jpeg(image, quality=95)

    def image(self) -> Image:
        return np.asarray(cv2.imdecode(np.frombuffer(self.jpeg, np.uint8), cv2.IMREAD_COLOR), np.uint8)


def to_jpeg(image: Image, quality: int, width: int | None = None) -> bytes:
    if width and width < image.shape[1]:
        size = (width, max(1, image.shape[0] * width // image.shape[1]))
        image = np.asarray(cv2.resize(image, size, interpolation=cv2.INTER_AREA), np.uint8)
    return cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()
