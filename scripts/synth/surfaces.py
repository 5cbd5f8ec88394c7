"""Table tops: wood, cloths, boards and photographs. Each is a BGR byte image that tiles by mirroring."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from scripts.synth import paint
from scripts.synth.assets import Assets
from scripts.synth.paint import Rng

SIDE = 512


@dataclass(frozen=True)
class Surface:
    texture: np.ndarray
    texels_per_radius: float
    gloss: float
    motifs: tuple[tuple[float, float], ...] = ()  # where things are printed, in texels from the middle
    room: np.ndarray | None = None  # a photograph, seen beyond the far edge
    far_edge: float = np.inf  # radii from the middle


def _plain(rng: Rng, colour: np.ndarray) -> np.ndarray:
    fineness = int(rng.choice([40, 120, 256, 400]))
    nap = paint.cloud(rng, SIDE, SIDE, fineness, fineness) * rng.choice([0.005, 0.02, 0.06, 0.2])
    return np.asarray(colour * (1 + nap + 0.02 * paint.cloud(rng, SIDE, SIDE, 6, 6))[..., None], np.float32)


def _wood(rng: Rng) -> np.ndarray:
    phase = np.linspace(0, rng.uniform(40, 260), SIDE, dtype=np.float32)[:, None]
    phase = phase + paint.cloud(rng, SIDE, SIDE, 9, 3) * rng.uniform(1, 9)
    shade = (
        1
        + rng.uniform(0, 0.14) * np.sin(phase) ** 3
        + rng.uniform(0.01, 0.09) * paint.cloud(rng, SIDE, SIDE, 300, 16)
    )
    for top in np.cumsum(rng.integers(40, 300, 6)):
        shade[top:] *= rng.uniform(0.9, 1.1)
        shade[top : top + 2] *= rng.uniform(0.5, 1)
    for _ in range(rng.integers(4)):
        knot = np.zeros((SIDE, SIDE), np.float32)
        cv2.ellipse(
            knot, rng.integers(SIDE, size=2).tolist(), rng.integers(4, 22, 2).tolist(), 0, 0, 360, 0.5, -1
        )
        shade *= 1 - cv2.blur(knot, (7, 7))
    return np.asarray(paint.wood_colour(rng) * rng.uniform(0.4, 1.05) * shade[..., None], np.float32)


def _checks(rng: Rng) -> np.ndarray:
    cloth, dye = _plain(rng, paint.pale_colour(rng)), paint.any_colour(rng)
    bands = ((np.arange(SIDE) / rng.uniform(14, 110)) % 1 < rng.choice([0.5, 0.5, 0.15])).astype(np.float32)
    down, across = np.meshgrid(bands, bands)
    return paint.over(
        cloth, dye, [(down + across) / 2, (down + across) / 2, down, (down + across) % 2][rng.integers(4)]
    )


def _printed(rng: Rng, assets: Assets) -> Surface:
    """A cloth with things printed on it, about the size of a piece."""
    cloth = _plain(rng, paint.pale_colour(rng) if rng.random() < 0.65 else paint.any_colour(rng))
    if rng.random() < 0.15:
        dot = cv2.resize(paint.ring(-1, 0.9), (64, 64))
        motifs = [paint.in_ink(dot, paint.any_colour(rng)) for _ in range(rng.integers(1, 4))]
    else:
        motifs = paint.artwork(rng, assets, 4, paint.any_colour(rng))
        motifs += [paint.fruit(rng, assets) for _ in range(rng.integers(7))]
    side, places = int(rng.integers(36, 64)), []
    step = int(side * rng.uniform(1.3, 2.6))
    motifs = [cv2.resize(motif, (side, side), interpolation=cv2.INTER_AREA) for motif in motifs]
    for top in range(0, SIDE - step, step):
        for left in range(0, SIDE - step, step):
            y, x = rng.integers(step - side, size=2) + np.array([top, left])
            turn = cv2.getRotationMatrix2D((side / 2, side / 2), rng.uniform(0, 360), 0.9)
            motif = cv2.warpAffine(motifs[rng.integers(len(motifs))], turn, (side, side))
            cloth[y : y + side, x : x + side] = paint.stamp(cloth[y : y + side, x : x + side], motif)
            places.append((x + (side - SIDE) / 2, y + (side - SIDE) / 2))
    return Surface(cv2.convertScaleAbs(cloth, alpha=255), side / rng.uniform(1.4, 3.2), 0, tuple(places))


def _board(rng: Rng, assets: Assets) -> np.ndarray:
    board = _plain(rng, paint.wood_colour(rng) if rng.random() < 0.5 else paint.pale_colour(rng))
    ink, step, pen = paint.ink_colour(rng), int(rng.integers(36, 90)), int(rng.integers(1, 4))
    for at in range(0, SIDE, step):
        board[at : at + pen] = board[:, at : at + pen] = ink
    for _ in range(rng.integers(6)):
        start, end = (rng.integers(SIDE // step + 1, size=(2, 2)) * step).tolist()
        cv2.line(board, start, end, ink.tolist(), int(rng.choice([pen, pen, 8, 24])))
    for glyph in assets.glyphs(rng, "text", int(rng.integers(8))):
        y, x = rng.integers(SIDE - 44, size=2)
        board[y : y + 44, x : x + 44] = paint.over(
            board[y : y + 44, x : x + 44], ink, cv2.resize(glyph[..., 3], (44, 44))
        )
    return board


def game_board(rng: Rng, assets: Assets, blend_with: np.ndarray | None = None) -> Surface:
    """Chequered, drilled or ruled, with squares a little wider than a piece. Each square is a motif."""
    step, kind = SIDE // int(rng.choice([8, 10, 12])), rng.choice(3, p=[0.55, 0.2, 0.25])
    count, width = SIDE // step, rng.uniform(2, 3.6)
    light = paint.wood_colour(rng) if rng.random() < 0.6 else paint.pale_colour(rng)
    dark = paint.wood_colour(rng) * rng.uniform(0.08, 0.6) if rng.random() < 0.7 else paint.any_colour(rng)
    if blend_with is not None:
        like = blend_with * rng.uniform(0.7, 1.1)
        light, dark = (like, dark) if blend_with.mean() > 0.5 else (light, like)
    square, within = np.divmod(np.arange(count * step), step)
    off = np.abs(within - (step - 1) / 2) / step
    if kind == 0:
        cover = (square[:, None] + square) % 2.0
    elif kind == 1:
        cover = np.clip((rng.uniform(0.06, 0.25) - np.hypot(off[:, None], off)) * step, 0, 1)
    else:
        cover = np.clip((rng.uniform(0.02, 0.05) - np.minimum(off[:, None], off)) * step, 0, 1)
    grain = paint.veneer(rng, assets, "wood", np.ones(3), rng.uniform(0, 0.07))
    board = paint.over(np.broadcast_to(light, (*cover.shape, 3)), dark, cover) * cv2.resize(
        grain, cover.shape
    )
    middles = ((np.arange(count) + 0.5 - count / 2) * step).tolist()
    squares = tuple((x, y) for x in middles for y in middles)
    return Surface(cv2.convertScaleAbs(board, alpha=255), step / width, rng.random() ** 2, squares)


def surface(rng: Rng, assets: Assets, blend_with: np.ndarray | None = None) -> Surface:
    """Any table top; with `blend_with`, a wooden one of that colour, to hide the pieces on."""
    kinds = ["wood", "texture", "photo", "grain", "plain", "checks", "printed", "board"]
    kind = str(rng.choice(kinds, p=[0.15, 0.12, 0.11, 0.07, 0.13, 0.12, 0.23, 0.07]))
    if blend_with is not None:
        kind = str(rng.choice(["wood", "grain", "plain"]))
    if kind == "printed":
        return _printed(rng, assets)
    if kind in ("wood", "texture", "photo"):
        texture = assets.picture(rng, kind)
    else:
        drawn = {
            "grain": lambda: _wood(rng),
            "plain": lambda: _plain(
                rng, paint.any_colour(rng) if rng.random() < 0.5 else paint.hsv(0, 0, rng.uniform(0.2, 0.95))
            ),
            "checks": lambda: _checks(rng),
            "board": lambda: _board(rng, assets),
        }[kind]()
        texture = cv2.convertScaleAbs(drawn, alpha=255)
    if blend_with is not None:
        gain = blend_with * 255 * rng.uniform(0.8, 1.05) / (np.array(cv2.mean(texture)[:3]) + 1)
        texture = cv2.transform(texture, np.diag(gain))
    gloss = rng.random() ** 2 * (kind != "checks" or rng.random() < 0.3)
    return Surface(texture, rng.uniform(14, 32), gloss)
