"""A photo of a table by either renderer, with the truth about it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from scripts.synth.layout import Placed
from scripts.synth.paint import Rng
from scripts.synth.path_tracer import trace
from scripts.synth.render import Camera, Lighting, render
from scripts.synth.rooms import Room
from scripts.synth.surfaces import Surface
from scripts.synth.things import Kind
from scripts.synth.truth import describe
from scripts.synth.webcam import Webcam, develop


class Exposure(NamedTuple):
    jpeg: bytes
    truth: np.ndarray  # one record for each thing
    shown: np.ndarray  # as `render` gives it


def lit(
    placed: Sequence[Placed], top: Surface, camera: Camera, light: Lighting | Room
) -> tuple[np.ndarray, np.ndarray]:
    """A Room is path-traced, and a Lighting rasterised, which is much quicker."""
    return (
        trace(placed, top, camera, light) if isinstance(light, Room) else render(placed, top, camera, light)
    )


def expose(
    rng: Rng, placed: Sequence[Placed], top: Surface, camera: Camera, light: Lighting | Room, lens: Webcam
) -> Exposure:
    image, shown = lit(placed, top, camera, light)
    truth = describe(placed, camera, shown)
    if lens.glare:
        image = _with_glare(rng, image, truth, camera.radius)
    return Exposure(develop(rng, image, lens), truth, shown)


def _with_glare(rng: Rng, image: np.ndarray, truth: np.ndarray, radius: float) -> np.ndarray:
    """A lamp, mirrored in the varnish, veils or burns out a few of the faces."""
    faces = truth[(truth["tilt"] < 60) & (truth["kind"] <= Kind.DISC)]
    glare = np.zeros(image.shape[:2], np.float32)
    for face in rng.permutation(faces)[: rng.integers(1, 6)]:
        x, y = face["face_centre"] + face["face_axes"] @ rng.normal(0, rng.choice([0.08, 0.35]), 2)
        wide, tall = 2 * face["radius"] * rng.uniform(0.25, 0.95) * rng.uniform(0.8, 1.1, 2)
        cv2.ellipse(
            glare, ((x, y), (wide, tall), rng.uniform(0, 180)), np.exp(rng.uniform(-1.5, 3)), cv2.FILLED
        )
    tint = np.exp(rng.normal(0, 0.05, 3)) * np.percentile(image[::8, ::8], 90)
    soft = cv2.GaussianBlur(glare, (0, 0), radius * rng.uniform(0.04, 0.2))
    return np.asarray(image + soft[..., None] * tint.astype(np.float32))
