"""The rendered photos in `fixtures/images`, and changes to them."""

from __future__ import annotations

from functools import cache
from pathlib import Path

import cv2
import numpy as np

from granny_cv.reading import Piece
from granny_cv.storage.labels import load_labels
from granny_cv.vision.calibration import from_photos
from granny_cv.vision.profile import Profile

FIXTURES = Path(__file__).parents[1] / "fixtures"
IMAGES = FIXTURES / "images"
MARKED = {photo.path.stem: photo for photo in load_labels(IMAGES)}


def path(name: str) -> Path:
    return MARKED[name].path


def photo(name: str) -> np.ndarray:
    return MARKED[name].load()


def mark(name: str, label: str, index: int = 0) -> Piece:
    return [piece for piece in MARKED[name].pieces if piece.label == label][index]


def without(name: str, *labels: str) -> np.ndarray:
    """The photo with bare table in place of one piece for each label."""
    image = photo(name)
    gaps = np.zeros(image.shape[:2], np.uint8)
    for piece in (mark(name, label) for label in labels):
        cv2.circle(
            gaps, (round(piece.x), round(piece.y + 0.2 * piece.radius)), round(1.5 * piece.radius), 1, -1
        )
    return np.where(gaps[..., None] > 0, photo("roll-empty"), image)


@cache
def known_set() -> Profile:
    return from_photos(photo("faces"), photo("domes"))


def set_never_shown(label: str) -> Profile:
    """The whole set, with nothing learned of one picture."""
    return Profile(tuple(sample for sample in known_set().samples if sample.label != label))
