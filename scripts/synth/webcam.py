"""A cheap camera's faults: exposure, white balance, blur, noise, sharpening and JPEG."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from scripts.synth.paint import Rng


@dataclass(frozen=True)
class Webcam:
    brightness: float  # the mean that auto-exposure aims at, in linear light
    tint: np.ndarray
    blur: float
    smear: tuple[float, float]
    noise: float
    grain: float
    contrast: float
    saturation: float
    sharpening: float
    quality: int
    mosaic: bool = False  # a Bayer sensor, with its colour fringes
    smoothing: float = 0.0  # the grey levels that noise reduction, or a beauty filter, irons out
    shadow_lift: float = 0.0
    knee: bool = False  # highlights roll off, and are not cut off
    glare: bool = False  # `expose` burns some faces out


def webcam(rng: Rng, harshness: float = 1.0) -> Webcam:
    dusk = rng.random() < 0.2 * harshness
    return Webcam(
        brightness=rng.uniform(0.035, 0.14) if dusk else rng.uniform(0.13, 0.45),
        tint=white_balance(rng),
        blur=rng.uniform(0.3, 1.0) + harshness * rng.uniform(0, 0.9) * (rng.random() < 0.25),
        smear=(rng.uniform(0, 4) * (rng.random() < 0.08 * harshness), rng.uniform(0, np.pi)),
        noise=rng.uniform(3, 11) if dusk else rng.uniform(0.3, 2.2) ** 2,
        grain=rng.uniform(0.3, 0.9),
        contrast=rng.uniform(-0.1, 0.5),
        saturation=rng.uniform(0.8, 1.25),
        sharpening=rng.uniform(0, 1.1) * (rng.random() < 0.6),
        quality=int(rng.integers(55, 96)),
    )


def white_balance(rng: Rng) -> np.ndarray:
    warmth = rng.normal(0, rng.choice([0.07, 0.07, 0.26]))
    return np.asarray(np.exp([-warmth, rng.normal(0, 0.035), warmth]))


@cache
def _static() -> np.ndarray:
    return np.random.default_rng(0).standard_normal((1400, 2200, 3), np.float32)


def _mosaic(picture: np.ndarray) -> np.ndarray:
    raw = picture[..., 1].copy()
    raw[::2, ::2], raw[1::2, 1::2] = picture[::2, ::2, 0], picture[1::2, 1::2, 2]
    return raw


def develop(rng: Rng, light: np.ndarray, camera: Webcam) -> bytes:
    """The JPEG file that this camera makes of a picture in linear light."""
    height, width = light.shape[:2]
    gain = min(camera.brightness / max(float(light[::8, ::8].mean()), 1e-3), camera.brightness * 6.5)
    image = cv2.GaussianBlur(cv2.transform(light, np.diag(camera.tint * gain)), (0, 0), camera.blur)
    length, heading = camera.smear
    if length > 1:
        streak = np.zeros((7, 7), np.float32)
        for along in np.linspace(-length / 2, length / 2, 9):
            streak[round(3 + along * np.sin(heading)), round(3 + along * np.cos(heading))] += 1 / 9
        image = cv2.filter2D(image, -1, streak)
    if camera.shadow_lift:
        around = cv2.GaussianBlur(image[::8, ::8].mean(2), (0, 0), 3)
        lift = (camera.brightness / (around + 0.01)) ** camera.shadow_lift
        image = image * cv2.resize(lift.astype(np.float32), (width, height))[..., None]
    if camera.knee:
        image = 1.1 * np.tanh(image / 1.1)
    image = cv2.sqrt(np.clip(image, 0, 1.1))
    top, left = rng.integers(1400 - height), rng.integers(2200 - width)
    static = cv2.GaussianBlur(_static()[top : top + height, left : left + width], (3, 3), camera.grain)
    image = cv2.scaleAdd(static, camera.noise / 255 * (1 + camera.grain), image)
    mix = camera.saturation * np.eye(3) + (1 - camera.saturation) * np.array([[0.11, 0.59, 0.3]] * 3)
    picture = cv2.convertScaleAbs(np.maximum(cv2.transform(image, mix), 0), alpha=255)
    level = np.linspace(0, 1, 256) ** 0.92
    curve = level + camera.contrast * (level * level * (3 - 2 * level) - level)
    picture = cv2.LUT(picture, np.round(curve * 255).astype(np.uint8))
    if camera.mosaic:
        picture = cv2.demosaicing(_mosaic(picture), cv2.COLOR_BayerBGGR2BGR_EA)
    for _ in range(math.ceil(camera.smoothing / 35)):
        picture = cv2.bilateralFilter(picture, 5 if camera.smoothing < 35 else 9, camera.smoothing, 4)
    if camera.sharpening:
        soft = cv2.GaussianBlur(picture, (5, 5), 1.2)
        picture = cv2.addWeighted(picture, 1 + camera.sharpening, soft, -camera.sharpening, 0)
    return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, camera.quality])[1].tobytes()
