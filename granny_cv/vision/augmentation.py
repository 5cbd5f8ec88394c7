"""A sample's face as it might look in another roll: turned, placed a little off, and in other light."""

from __future__ import annotations

import cv2
import numpy as np

from granny_cv.vision.crops import FACE_ACROSS, FACE_REACH, FACE_SIZE, cut, turn
from granny_cv.vision.encoder import Candidate

_COPIES = 24
_X, _Y = np.meshgrid(FACE_ACROSS, FACE_ACROSS)


def altered_copies(rng: np.random.Generator, image: np.ndarray, seen: Candidate) -> list[np.ndarray]:
    """Every sample gets the same run of lights, so that the luck of the draw sets no two labels apart."""
    lights, angles = np.random.default_rng(0), np.linspace(0, 2 * np.pi, _COPIES, endpoint=False)
    return [_noisy(rng, _relit(lights, _seen_again(rng, image, seen, angle))) for angle in angles]


def _seen_again(rng: np.random.Generator, image: np.ndarray, seen: Candidate, angle: float) -> np.ndarray:
    warp = turn(angle) @ (np.eye(2) + rng.normal(0, 0.04, (2, 2))) * np.exp(rng.normal(0, 0.05))
    centre = seen.face_centre + rng.normal(0, 0.05 * seen.radius, 2)
    crop = cut(image, centre, seen.face_axes @ warp, FACE_SIZE, FACE_REACH) * np.float32(1 / 255)
    if rng.random() < 0.5:
        crop += (1 - crop) * _glints(rng, crop)[..., None]
    if rng.random() < 0.5:
        crop += (1 - crop) * _glare(rng)[..., None]
    return _refocused(rng, crop).clip(0, 1)


def _noisy(rng: np.random.Generator, crop: np.ndarray) -> np.ndarray:
    noise = rng.standard_normal(crop.shape, np.float32) * rng.uniform(0, 5) + rng.normal(0, 6)
    return np.asarray((255 * crop + noise).clip(0, 255), np.uint8)


def _glints(rng: np.random.Generator, crop: np.ndarray) -> np.ndarray:
    """Here and there along the edges that face the lamp, as engraved or glossy paint has."""
    down, across = np.gradient(cv2.GaussianBlur(crop.mean(2), (0, 0), 1))
    facing = _towards(rng, across, down)
    patches = cv2.resize(rng.standard_normal((10, 10), np.float32), _X.shape).clip(0, 1)
    return np.asarray(np.clip(2.5 * facing / (np.abs(facing).max() + 0.03) - 0.8, 0, 1) * patches)


def _glare(rng: np.random.Generator) -> np.ndarray:
    apart = (_X - rng.normal(0, 0.5)) ** 2 + (_Y - rng.normal(0, 0.5)) ** 2
    return np.asarray(np.exp(-apart / rng.uniform(0.1, 1) ** 2) * rng.uniform(0, 0.5))


def _refocused(rng: np.random.Generator, crop: np.ndarray) -> np.ndarray:
    """Softer or, since the sample may be the blurred one, sharper."""
    if (kind := rng.random()) < 0.5:
        return cv2.GaussianBlur(crop, (0, 0), rng.uniform(0.4, 2))
    detail = crop - cv2.GaussianBlur(crop, (0, 0), rng.uniform(1, 3)) if kind < 0.8 else 0
    return np.asarray(crop + detail * rng.uniform(0.3, 1.5))


def _relit(rng: np.random.Generator, crop: np.ndarray) -> np.ndarray:
    gamma, saturation, contrast = np.exp(rng.normal(0, [0.2, 0.2, 0.15])).tolist()
    warmth = rng.normal(0, 0.15)
    gains = np.exp(rng.normal(0, 0.22) + np.array([-warmth, 0, warmth]) + rng.normal(0, 0.025, 3))
    colours = gains[:, None] * (saturation * np.eye(3) + (1 - saturation) / 3)
    crop = cv2.pow(crop, gamma)
    crop = cv2.transform(contrast * crop + (1 - contrast) * crop.mean(), colours)
    return np.asarray(crop * (1 + rng.normal(0, 0.1) * _towards(rng, _X, _Y))[..., None])


def _towards(rng: np.random.Generator, across: np.ndarray, down: np.ndarray) -> np.ndarray:
    """The part of each vector that lies along one random direction."""
    cos, sin = turn(rng.uniform(0, 2 * np.pi))[:, 0].tolist()
    return np.asarray(cos * across + sin * down)
