"""Assets made of random shapes, for the tests and the smoke recipe, which must not download anything."""

from __future__ import annotations

import json
from pathlib import Path

import cv2
import numpy as np

from scripts.synth import paint
from scripts.synth.assets import GLYPH_SIZE, ONE_INK_SOURCES, SOURCES
from scripts.synth.paint import Rng

_GLYPHS_A_SOURCE = 24


def draw_assets(folder: Path) -> None:
    """In the form that `scripts.fetch_assets` leaves them."""
    rng = np.random.default_rng(0)
    for kind in ("photo", "wood", "texture"):
        (folder / kind).mkdir(parents=True, exist_ok=True)
        for number in range(4):
            cv2.imwrite(str(folder / kind / f"{number}.jpg"), _picture(rng, kind))
    index = [
        {"source": source, "name": f"shapes-{number}", "split": split}
        for split in ("train", "tune", "test")
        for source in (*SOURCES, "text")
        for number in range(_GLYPHS_A_SOURCE)
    ]
    glyphs = [_shapes(rng, one_ink=entry["source"] in ONE_INK_SOURCES) for entry in index]
    index.append({"source": SOURCES[0], "name": "red-apple", "split": "train"})
    np.save(folder / "glyphs.npy", np.stack([*glyphs, _apple()]))
    (folder / "glyphs.json").write_text(json.dumps(index))


def _picture(rng: Rng, kind: str) -> np.ndarray:
    colour = paint.wood_colour(rng) if kind == "wood" else paint.any_colour(rng)
    shade = 1 + 0.12 * paint.cloud(rng, 512, 512, 12, 200 if kind == "wood" else 12)
    return cv2.convertScaleAbs(colour * shade[..., None], alpha=230)


def _shapes(rng: Rng, one_ink: bool) -> np.ndarray:
    glyph = np.zeros((GLYPH_SIZE, GLYPH_SIZE, 4), np.uint8)
    for _ in range(5):
        colour = [0, 0, 0, 255] if one_ink else [*rng.integers(0, 220, 3).tolist(), 255]
        corners = rng.integers(4, GLYPH_SIZE - 4, (3, 2)).astype(np.int32)
        if rng.random() < 0.5:
            cv2.fillPoly(glyph, [corners], colour)
        else:
            cv2.circle(glyph, corners[0].tolist(), int(rng.integers(8, 22)), colour, int(rng.integers(3, 8)))
    return glyph


def _apple() -> np.ndarray:
    glyph = np.zeros((GLYPH_SIZE, GLYPH_SIZE, 4), np.uint8)
    for x in (31, 49):
        cv2.ellipse(glyph, (x, 46), (24, 30), 0, 0, 360, (40, 40, 210, 255), -1)
    cv2.ellipse(glyph, (50, 11), (12, 5), -30, 0, 360, (50, 160, 60, 255), -1)
    return glyph
