"""The light of a room, for the path tracer: one bulb, a window, the sun, ceiling lamps or a bright room."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from scripts.synth import paint
from scripts.synth.assets import Assets
from scripts.synth.paint import Rng
from scripts.synth.render import Camera

_SKY, _BLIND = (64, 128), 96
# Each kind's chance, its main lamp's share of the light, its height in degrees and its angular radius.
_KINDS = {
    "bulb": (0.25, (0.6, 0.95), (32, 85), (0.01, 0.12)),
    "window": (0.2, (0.3, 0.85), (15, 50), (0.15, 0.6)),
    "sun": (0.08, (0.5, 0.9), (20, 65), (0.005, 0.03)),
    "ceiling": (0.27, (0.2, 0.7), (45, 89), (0.04, 0.45)),
    "bright": (0.2, (0.0, 0.25), (25, 85), (0.1, 0.6)),
}


@dataclass(frozen=True)
class Room:
    """The arrays are as a `Stage` has them."""

    lamps: np.ndarray
    blind: np.ndarray
    sky: np.ndarray
    table_gloss: float
    table_roughness: float
    table_bumps: float
    fill: float  # light that casts no shadow, as wood and paint scatter it under their surface


def any_room(rng: Rng, assets: Assets, camera: Camera, gloss: float) -> Room:
    """`gloss` is the table top's. The table gets about one unit of light."""
    kind = str(rng.choice(list(_KINDS), p=[each[0] for each in _KINDS.values()]))
    share, rise, width = (rng.uniform(*limits) for limits in _KINDS[kind][1:])
    heading = rng.uniform(0, 2 * np.pi)
    if rng.random() < 0.12:  # the table, and each level face, mirrors it into the camera
        heading = np.arctan2(*camera.away[::-1]) + rng.normal(0, 0.15)
        rise = min(89, max(15, camera.elevation + rng.normal(0, 6)))
    distance = rng.uniform(30, 120) if kind in ("bulb", "ceiling") else 400
    lamps = [
        _lamp(heading, rise, distance, width, share * _tint(rng, rng.normal(0.12 * (kind == "bulb"), 0.1)))
    ]
    for _ in range(rng.choice(3, p=[0.3, 0.4, 0.3] if kind == "ceiling" else [0.7, 0.25, 0.05])):
        colour = rng.uniform(0.1, 0.8) * min(share, 0.5) * _tint(rng, rng.normal(0, 0.15))
        lamps.append(
            _lamp(rng.uniform(0, 6.3), rng.uniform(25, 80), distance, rng.uniform(0.03, 0.4), colour)
        )
    sky = _sky(rng, assets) * (1 - share) * _tint(rng, rng.normal(-0.08 * (share > 0.5), 0.12))
    roughness = float(np.exp(rng.uniform(np.log(0.02), np.log(0.5))))
    gloss *= rng.choice([1.5, 4], p=[0.85, 0.15])  # varnish, or glass
    bumps, fill = rng.uniform(0, 1.5) ** 2, rng.uniform(0, 0.5) * (rng.random() < 0.3)
    return Room(np.array(lamps), _blind(rng, kind), sky, gloss, roughness, bumps, fill)


def _tint(rng: Rng, warmth: float) -> np.ndarray:
    return np.asarray(np.exp([-warmth, rng.normal(0, 0.02), warmth]))


def _lamp(heading: float, rise: float, distance: float, width: float, light: np.ndarray) -> list[float]:
    level, up = np.cos(np.radians(rise)), np.sin(np.radians(rise))
    return [*distance * np.array([np.cos(heading) * level, np.sin(heading) * level, up]), width, *light / up]


def _sky(rng: Rng, assets: Assets) -> np.ndarray:
    """A photograph as the walls, with windows and lamps in it."""
    height, width = _SKY
    walls = cv2.resize(assets.picture(rng, "photo")[::4, ::4], (width, height)) / np.float32(255)
    sharp = (0.35 * walls + 0.65 * walls.mean(2, keepdims=True) + 0.1) ** 2
    sharp *= np.exp(paint.cloud(rng, height, width, 3, 5) * rng.uniform(0, 0.7))[..., None] / sharp.mean()
    level = np.sin(np.linspace(0, np.pi, height))[:, None, None]
    sharp *= np.exp(rng.uniform(-0.5, 2) * (level - 0.7))  # walls and windows outshine the ceiling
    for _ in range(rng.integers(7)):
        top, left, (tall, wide) = rng.integers(2, 28), rng.integers(width - 8), rng.integers(2, 12, 2)
        sharp[top : top + tall, left : left + wide] = rng.uniform(3, 30)
        sharp[top : top + tall, left + wide // 2] *= rng.choice([0.1, 1])  # a window's bar
    soft = cv2.GaussianBlur(sharp, (0, 0), 9)
    falling = np.sin(np.linspace(0, np.pi, height // 2))
    light = np.average(soft[: height // 2].mean(1), 0, falling)
    return np.asarray(np.stack([soft, sharp]) / (0.7 * light + 0.3 * light.mean()))


def _blind(rng: Rng, kind: str) -> np.ndarray:
    if kind == "sun" and rng.random() < 0.7:
        rows, columns = np.mgrid[:_BLIND, :_BLIND]
        slant = rng.uniform(0, np.pi)
        bands = np.sin((rows * np.sin(slant) + columns * np.cos(slant)) / rng.uniform(0.9, 4) + slant * 9)
        return np.asarray(np.clip(4 * bands + rng.normal(0.5, 1), 0, 1))
    people = paint.cloud(rng, _BLIND, _BLIND, 7, 7) * rng.uniform(1, 6) * (rng.random() < 0.2)
    return np.asarray(np.clip(1 - people, 0.05, 1))
