"""Compare colours. One crop cannot tell another paint from another light, but the other pieces can."""

from __future__ import annotations

import numpy as np

from granny_cv.vision.crops import FACE_SIZE

_ACROSS = np.linspace(-1, 1, FACE_SIZE)[1::3]
_MIDDLE = np.hypot(_ACROSS[None], _ACROSS[:, None]) < 0.72
_MOST_MISMATCH = 5.0


def colours(faces: list[np.ndarray]) -> np.ndarray:
    """(n, 3): the logarithm of each straightened face's main colour, so that a change of light adds to it."""
    return np.asarray(np.log(np.median(np.stack(faces)[:, 1::3, 1::3][:, _MIDDLE], axis=1) + 30.0))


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
