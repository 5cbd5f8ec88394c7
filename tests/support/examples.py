"""The full table, readers of both sets, and ways to spoil a photo."""

from functools import cache
from pathlib import Path

import cv2
import numpy as np

from granny_cv.storage.labels import load_labels
from granny_cv.vision.calibration import from_photos
from granny_cv.vision.models import load_models
from granny_cv.vision.reader import Reader
from granny_cv.vision.teaching import sample_to_learn
from tests.support.pictures import known_set, photo

FULL = {
    photo.path.stem: photo for photo in load_labels(Path(__file__).parents[1] / "fixtures" / "full-table")
}


def full(name):
    """With all the tokens in view, and those in the pieces' own paint."""
    return FULL[name].load()


@cache
def full_reader():
    return Reader(from_photos(full("faces"), full("domes")))


def labels(pieces):
    return sorted(piece.label for piece in pieces)


@cache
def reader():
    return Reader(known_set())


def corrected(profile, image, piece, label):
    return profile.with_samples([sample_to_learn(load_models(), image, piece, label)])


def pasted(image, source, piece, at=None, reach=1.4):
    """The image with `piece` of `source` blended in, at its own place or at (x, y)."""
    x, y = at or (piece.x, piece.y)
    moved = cv2.warpAffine(source, np.float32([[1, 0, x - piece.x], [0, 1, y - piece.y]]), image.shape[1::-1])
    cover = np.zeros(image.shape[:2], np.float32)
    cv2.circle(cover, (round(x), round(y)), round(reach * piece.radius), 1, -1)
    cover = cv2.blur(cover, (7, 7))
    return cv2.blendLinear(moved, image, cover, 1 - cover)


def without(image, *pieces):
    for piece in pieces:
        image = pasted(image, photo("roll-empty"), piece, reach=1.55)
    return image


def relit(image, blue, green, red):
    return cv2.transform(image, np.diag([blue, green, red]))


def noisy(image, rng, level=4):
    return cv2.add(image, rng.integers(-level, level + 1, image.shape, np.int16), dtype=cv2.CV_8U)
