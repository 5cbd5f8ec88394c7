"""Compare colours. One crop cannot tell another paint from another light, but the other pieces can."""

from __future__ import annotations

import numpy as np

from granny_cv.vision.crops import FACE_SIZE

_ACROSS = np.linspace(-1, 1, FACE_SIZE)[1::3]
_MIDDLE = np.hypot(_ACROSS[None], _ACROSS[:, None]) < 0.72
_MOST_MISMATCH = 5.0


def colours(faces: list[np.ndarray]) -> np.ndarray:
    """(n, 2, 3): each straightened face's main colour, and its ink's hue against that.

    They are logarithms, so a change of light adds to the first and leaves the second alone.
    """
    pixels = np.log(np.stack(faces)[:, 1::3, 1::3][:, _MIDDLE] + 30.0)
    by_brightness = np.take_along_axis(pixels, np.argsort(pixels.sum(2), axis=1)[..., None], axis=1)
    main = np.median(pixels, axis=1)
    ink = by_brightness[:, : pixels.shape[1] // 8].mean(1) - np.median(
        by_brightness[:, pixels.shape[1] // 2 :], axis=1
    )
    return np.stack([main, ink - ink.mean(1, keepdims=True)], axis=1)


def ink_difference(ours: np.ndarray, theirs: np.ndarray) -> np.ndarray:
    """(n, k), in units of likeness: the face network makes too little of one drawing in two inks."""
    apart = np.abs(ours[:, None, 1] - theirs[None, :, 1]).max(2)
    return np.asarray(np.clip(0.8 * (apart - 0.1), 0, 0.2))


def mismatch(shift: np.ndarray, others: np.ndarray, slack: float) -> float:
    """Log odds against a thing, given how its colour and the others' have shifted from their samples'."""
    if not len(others):
        return 0.0
    apart = shift - others
    brightness = np.abs(apart.mean(1)) / slack
    hue = np.abs(apart - apart.mean(1, keepdims=True)).max(1) / slack
    # The second closest: shade may lie over some of the pieces, and one other may be a stray too.
    faults = np.maximum(hue - 0.04, 0) / 0.02 + np.maximum(brightness - 0.18, 0) / 0.05
    return min(_MOST_MISMATCH, float(np.sort(faults)[:2][-1]))
