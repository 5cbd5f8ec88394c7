"""Calibration photos that must be refused or mended, whatever the networks' weights."""

from __future__ import annotations

import math

import cv2
import numpy as np
import pytest

from granny_cv.reading import Piece
from granny_cv.vision.calibration import laying_out
from granny_cv.vision.calibration.laying_out import CalibrationPhoto
from granny_cv.vision.encoder import Candidate


def overlook(monkeypatch: pytest.MonkeyPatch, piece: Piece, side: str = "faces") -> None:
    """The search misses what lies there in that photo, as it may under a low and noisy camera."""
    search = laying_out._search

    def all_but_one(photo: CalibrationPhoto, count: int, top: int) -> list[Candidate]:
        found = search(photo, count, top)
        missed = [one for one in found if math.dist(one.centre, (piece.x, piece.y)) < piece.radius]
        return [one for one in found if one not in missed or bool(top) != (side == "faces")]

    monkeypatch.setattr(laying_out, "_search", all_but_one)


def blurred(image: np.ndarray, share: float = 0.012) -> np.ndarray:
    return cv2.GaussianBlur(image, (0, 0), share * image.shape[1])
