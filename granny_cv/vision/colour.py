"""Measure a face's colours. They are logarithms, so that a change of light adds to the main one alone."""

from __future__ import annotations

import numpy as np

from granny_cv.vision.crops import FACE_REACH, FACE_SIZE

MAIN, INK, GLINT = range(3)  # the rows of a face's colours
_ACROSS = np.linspace(-1, 1, FACE_SIZE)[1::3]
_MIDDLE = np.hypot(_ACROSS[None], _ACROSS[:, None]) < 0.72
_RIM = np.abs(np.hypot(_ACROSS[None], _ACROSS[:, None]) - 0.7) < 0.1
_FROM_MIDDLE = FACE_REACH * np.hypot(*np.meshgrid(*[np.linspace(-1, 1, FACE_SIZE)] * 2)).ravel()
_RINGS = [
    np.flatnonzero(np.digitize(_FROM_MIDDLE, radii) == 1)
    for radii in ((0.4, 0.7), (0.78, 0.86), (0.86, 0.93), (0.93, 1))
]
_USUAL_PEEL, _PEEL_NOISE, _PEEL_TONE = 0.018, 0.005, 0.2  # shading changes its tone more than its hue
_WHITE = 245  # grey levels
_USUAL_TONE, _USUAL_HUE = 0.18, 0.06  # how far one paint differs from piece to piece


def _pixels(faces: list[np.ndarray], part: np.ndarray) -> np.ndarray:
    """(n, k, 3): one pixel in nine of that part of each face."""
    return np.asarray(np.stack(faces)[:, 1::3, 1::3][:, part])


def colours(faces: list[np.ndarray]) -> np.ndarray:
    """(n, 3, 3): each straightened face's main colour, and its darkest and brightest parts against that."""
    pixels = np.log(_pixels(faces, _MIDDLE) + 30.0)
    by_brightness = np.take_along_axis(pixels, np.argsort(pixels.sum(2), axis=1)[..., None], axis=1)
    main, eighth = np.median(pixels, axis=1), pixels.shape[1] // 8
    ink = by_brightness[:, :eighth].mean(1) - np.median(by_brightness[:, 4 * eighth :], axis=1)
    return np.stack([main, ink, by_brightness[:, -eighth:].mean(1) - main], axis=1)


def rim_colours(faces: list[np.ndarray]) -> np.ndarray:
    """(n, 3): the colour round each face's drawing."""
    return np.asarray(np.log(np.median(_pixels(faces, _RIM), axis=1) + 30.0))


def peels(faces: list[np.ndarray]) -> np.ndarray:
    """(n, 3, 3): the colours of each face's three outermost rings, against the colour within."""
    pixels = np.log(np.reshape(faces, (-1, FACE_SIZE**2, 3)) + np.float32(30))
    within, *rings = (pixels[:, ring].mean(1) for ring in _RINGS)
    return np.asarray(np.stack(rings, 1) - within[:, None])


def peels_apart(these: np.ndarray, those: np.ndarray) -> np.ndarray:
    """(these, those): about 0 for two pieces of one set, and 2 for quite another peel."""
    difference = these[:, None] - those
    difference -= (1 - _PEEL_TONE) * difference.mean(-1, keepdims=True)
    return np.asarray(np.log((np.sqrt((difference**2).mean((2, 3))) + _PEEL_NOISE) / _USUAL_PEEL))


def tone_and_hue(difference: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A difference of colours (..., 3), as how much brighter and how far off in hue."""
    tone = difference.mean(-1)
    return tone, np.abs(difference - tone[..., None]).max(-1)


def paints_apart(difference: np.ndarray) -> np.ndarray:
    """For a difference of colours (..., 3): under 1 for the same paint, and 3 or more for quite another."""
    tone = difference.mean(-1, keepdims=True)
    squares = np.concatenate([tone / _USUAL_TONE, (difference - tone) / _USUAL_HUE], -1) ** 2
    return np.asarray(np.log1p(squares.sum(-1) / 3))


def washed_out(faces: list[np.ndarray]) -> np.ndarray:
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
