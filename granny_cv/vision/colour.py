"""Measure a face's colours. They are logarithms, so that a change of light adds to the main one alone."""

from __future__ import annotations

import numpy as np

from granny_cv.vision.crops import FACE_ACROSS

MAIN, INK, GLINT = range(3)  # the rows of a face's colours
_FROM_MIDDLE = np.hypot(FACE_ACROSS[None, 2::4], FACE_ACROSS[2::4, None])
_MIDDLE, _RIM = _FROM_MIDDLE < 0.75, np.abs(_FROM_MIDDLE - 0.75) < 0.1
_WHITE = 245  # grey levels


def _pixels(faces: list[np.ndarray], part: np.ndarray) -> np.ndarray:
    """(n, k, 3): one pixel in sixteen of that part of each face."""
    return np.asarray(np.stack(faces)[:, 2::4, 2::4][:, part])


def colours(faces: list[np.ndarray]) -> np.ndarray:
    """(n, 3, 3): each straightened face's main colour, and its darkest and brightest parts against that."""
    pixels = np.log(_pixels(faces, _MIDDLE) + 30.0)
    by_brightness = np.take_along_axis(pixels, np.argsort(pixels.sum(2), axis=1)[..., None], axis=1)
    main, eighth = np.median(pixels, axis=1), pixels.shape[1] // 8
    ink = by_brightness[:, :eighth].mean(1) - np.median(by_brightness[:, 4 * eighth :], axis=1)
    return np.stack([main, ink, by_brightness[:, -eighth:].mean(1) - main], axis=1)


def masked_colours(crops: list[np.ndarray], masks: np.ndarray) -> np.ndarray:
    """(n, 3): the mean colour of each crop within its mask, which has half as many pixels each way."""
    weights = (masks[:, 1::3, 1::3] > 0) + 1e-3
    pixels = np.log(np.stack([crop[2::6, 2::6] for crop in crops]) + np.float32(30))
    return np.asarray(np.einsum("nyx,nyxc->nc", weights, pixels) / weights.sum((1, 2))[:, None])


def rim_colours(faces: list[np.ndarray]) -> np.ndarray:
    """(n, 3): the colour round each face's drawing."""
    return np.asarray(np.log(np.median(_pixels(faces, _RIM), axis=1) + 30.0))


def tone_and_hue(difference: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A difference of colours (..., 3), as how much brighter and how far off in hue."""
    tone = difference.mean(-1)
    return tone, np.abs(difference - tone[..., None]).max(-1)


def burnt_shares(faces: list[np.ndarray]) -> np.ndarray:
    """(n,): the share of each straightened face that is pure white, where a pale drawing would not show."""
    return np.asarray((_pixels(faces, _MIDDLE).min(2) >= _WHITE).mean(1))


def looks(faces: np.ndarray) -> list[int]:
    """From their colours (n, 3, 3), a number for each face: that of the first which is much like it."""
    tone, hue = tone_and_hue(faces[:, None, [MAIN, INK]] - faces[:, [MAIN, INK]])
    alike = ((np.abs(tone) < 0.3) & (hue < 0.1)).all(2)
    numbers: list[int] = []
    for at, row in enumerate(alike):
        numbers.append(next((first for first in dict.fromkeys(numbers) if row[first]), at))
    return numbers
