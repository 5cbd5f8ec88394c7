"""Colours and the square textures that cover pieces. Everything is BGR, 0 to 1, as displayed (not linear)."""

from __future__ import annotations

import colorsys

import cv2
import numpy as np

from scripts.synth.assets import ONE_INK_SOURCES, SOURCES, Assets

SIZE = 96
_ACROSS = np.linspace(-1, 1, SIZE, dtype=np.float32)
RADIUS = np.hypot(_ACROSS[None], _ACROSS[:, None])
ANGLE = np.arctan2(_ACROSS[:, None], _ACROSS[None])
Rng = np.random.Generator


def hsv(hue: float, saturation: float, value: float) -> np.ndarray:
    return np.array(colorsys.hsv_to_rgb(hue % 1, saturation, value)[::-1], np.float32)


def any_colour(rng: Rng) -> np.ndarray:
    return hsv(rng.random(), rng.random() ** 0.7, rng.uniform(0.1, 1))


def wood_colour(rng: Rng) -> np.ndarray:
    return hsv(rng.uniform(0.06, 0.12), rng.uniform(0.2, 0.6), rng.uniform(0.55, 0.95))


def pale_colour(rng: Rng) -> np.ndarray:
    return hsv(rng.normal(0.13, 0.04), rng.uniform(0, 0.35), rng.uniform(0.8, 0.98))


def apple_colour(rng: Rng) -> np.ndarray:
    hue = rng.choice([0.0, 0.0, 0.25, 0.25, 0.13]) + rng.normal(0, 0.025)
    return hsv(hue, rng.uniform(0.6, 0.97), rng.uniform(0.35, 0.95))


def ink_colour(rng: Rng) -> np.ndarray:
    kind = rng.random()
    if kind < 0.4:
        return hsv(rng.random(), rng.uniform(0, 0.4), rng.uniform(0.05, 0.25))
    if kind < 0.7:
        return hsv(rng.uniform(0.02, 0.1), rng.uniform(0.4, 0.8), rng.uniform(0.2, 0.5))
    return hsv(rng.random() * (rng.random() < 0.6), rng.uniform(0.6, 1), rng.uniform(0.3, 0.85))


def cloud(rng: Rng, height: int, width: int, rows: int, columns: int) -> np.ndarray:
    """Smooth noise of about unit size, with so many blobs down and across."""
    coarse = rng.standard_normal((max(rows, 2), max(columns, 2)), np.float32)
    return cv2.resize(coarse, (width, height), interpolation=cv2.INTER_CUBIC)


def coat(rng: Rng, colour: np.ndarray, grain: float = 0.0) -> np.ndarray:
    streaks = cloud(rng, SIZE, SIZE, int(rng.integers(8, 40)), 3) + 0.5 * cloud(rng, SIZE, SIZE, 6, 6)
    turn = cv2.getRotationMatrix2D((SIZE / 2, SIZE / 2), rng.uniform(0, 180), 1)
    streaks = cv2.warpAffine(streaks, turn, (SIZE, SIZE), borderMode=cv2.BORDER_REFLECT)
    return np.asarray(colour * (1 + grain * streaks[..., None]), np.float32)


def veneer(rng: Rng, assets: Assets, kind: str, colour: np.ndarray, strength: float) -> np.ndarray:
    """A patch of a photograph, dyed this colour. Its brightness varies by about `strength`."""
    picture = assets.picture(rng, kind)
    side = int(rng.integers(32, min(*picture.shape[:2], 260)))
    top, left = (rng.integers(length - side) for length in picture.shape[:2])
    patch = cv2.resize(picture[top : top + side, left : left + side], (SIZE, SIZE)).astype(np.float32)
    patch -= patch.mean((0, 1))
    return np.asarray(colour * (1 + strength * (patch / (patch.std() + 2)).clip(-3, 3)), np.float32)


def over(base: np.ndarray, colour: np.ndarray, cover: np.ndarray) -> np.ndarray:
    return np.asarray(base + (colour - base) * cover[..., None], np.float32)


def ring(inner: float, outer: float) -> np.ndarray:
    return np.asarray(np.clip(np.minimum(RADIUS - inner, outer - RADIUS) * SIZE / 2 + 0.5, 0, 1))


def placed(glyph: np.ndarray, span: float, shift: np.ndarray | None = None) -> np.ndarray:
    """The drawing on a clear sheet, `span` of the sheet's width across."""
    side = max(4, round(SIZE * span))
    small = cv2.resize(glyph, (side, side), interpolation=cv2.INTER_AREA)
    x, y = (SIZE - side) / 2 + (np.zeros(2) if shift is None else shift * SIZE / 2)
    return cv2.warpAffine(small, np.array([[1, 0, x], [0, 1, y]]), (SIZE, SIZE))


def stamp(base: np.ndarray, glyph: np.ndarray) -> np.ndarray:
    return over(base, glyph[..., :3], glyph[..., 3])


def outlines(glyph: np.ndarray, weight: float) -> np.ndarray:
    """Where a pen would go to draw this picture in line."""
    solid = np.dstack([glyph[..., :3] * glyph[..., 3:], glyph[..., 3]])
    edges = cv2.morphologyEx(solid, cv2.MORPH_GRADIENT, np.ones((2, 2))).max(2)
    lines = cv2.GaussianBlur(np.clip(edges * 5 - 0.4, 0, 1), (0, 0), weight)
    return np.asarray(np.clip(lines * (0.9 + 1.2 * weight) - 0.1, 0, 1))


def in_ink(cover: np.ndarray, ink: np.ndarray) -> np.ndarray:
    return np.dstack([np.broadcast_to(ink, (*cover.shape, 3)), cover]).astype(np.float32)


def artwork(
    rng: Rng, assets: Assets, count: int, ink: np.ndarray, lettered: float = 0.08
) -> list[np.ndarray]:
    """Drawings in one artist's style: in colour, outlined, in line or in one ink."""
    source = (
        "text" if rng.random() < lettered else str(rng.choice(SOURCES, p=[0.2, 0.1, 0.2, 0.15, 0.17, 0.18]))
    )
    glyphs = assets.glyphs(rng, source, count, related=rng.random() < 0.2)
    style, weight = rng.random(), rng.uniform(0.4, 1.1)
    if source in ONE_INK_SOURCES:
        return [in_ink(glyph[..., 3], ink) for glyph in glyphs]
    if style < 0.25:
        return [in_ink(outlines(glyph, weight), ink) for glyph in glyphs]
    if style < 0.37:
        return [in_ink(g[..., 3] * np.clip(1.5 - 1.5 * g[..., :3].mean(2), 0.1, 1), ink) for g in glyphs]
    if style < 0.57:
        return [
            over(glyph, np.array([0.05, 0.05, 0.05, 1]), outlines(glyph, 0.7 * weight)) for glyph in glyphs
        ]
    return glyphs


def fruit(rng: Rng, assets: Assets) -> np.ndarray:
    """An apple or the like, often in one flat colour with a leaf, as cloths and tokens have them."""
    glyph = assets.apple(rng)
    if rng.random() < 0.4:
        return glyph
    body = glyph[len(glyph) * 3 // 5, len(glyph) // 2, :3]
    leafy = np.abs(glyph[..., :3] - body).max(2) > 0.4
    colour = apple_colour(rng) if rng.random() < 0.8 else any_colour(rng)
    return np.dstack([np.where(leafy[..., None], glyph[..., :3], colour), glyph[..., 3]])


def cut_apple(rng: Rng, ink: np.ndarray) -> np.ndarray:
    """The plain half's print, as a clear sheet: nothing, pips, a star of pips, a core."""
    cover = np.zeros((4 * SIZE, 4 * SIZE), np.uint8)
    unit = 2 * SIZE

    def oval(x: float, y: float, width: float, height: float, turn: float, pen: int) -> None:
        centre, axes = (
            (round(unit * (1 + x)), round(unit * (1 + y))),
            (round(unit * width), round(unit * height)),
        )
        cv2.ellipse(cover, centre, axes, turn, 0, 360, 255, pen)

    style, pen = rng.random(), int(rng.integers(3, 9))
    gap, length = rng.uniform(0.09, 0.26), rng.uniform(0.07, 0.17)
    width = length * rng.uniform(0.3, 0.6)
    if 0.12 < style < 0.7:
        splay = rng.uniform(-25, 25)
        for side in (-1, 1):
            oval(side * gap, 0, width, length, side * splay, -1)
    elif style >= 0.7:
        for turn in np.linspace(0, 2 * np.pi, rng.integers(3, 7), endpoint=False):
            oval(
                (gap + 0.08) * np.sin(turn), (gap + 0.08) * -np.cos(turn), width, length, np.degrees(turn), -1
            )
    if style > 0.12 and rng.random() < 0.45:
        core = gap + rng.uniform(0.14, 0.3)
        oval(0, 0, core, core * rng.uniform(1, 1.4), 0, pen)
    if style > 0.12 and rng.random() < 0.4:
        inner, outer = rng.choice([0, rng.uniform(0.3, 0.5)]), rng.uniform(0.6, 0.9)
        for side in (-1, 1):
            cv2.line(
                cover,
                (unit, round(unit * (1 + side * inner))),
                (unit, round(unit * (1 + side * outer))),
                255,
                pen,
            )
    return in_ink(cv2.resize(cover, (SIZE, SIZE), interpolation=cv2.INTER_AREA) / np.float32(255), ink)


def stem_colour(rng: Rng, wood: np.ndarray) -> np.ndarray:
    return [wood, hsv(0.07, 0.7, rng.uniform(0.1, 0.4)), hsv(0.3, 0.7, 0.4)][
        rng.choice(3, p=[0.15, 0.7, 0.15])
    ]


def blot(x: float, y: float, width: float, height: float, softness: float) -> np.ndarray:
    """An oval's cover. `softness` is the share of its radius over which it fades."""
    reach = np.hypot((_ACROSS[None] - x) / width, (_ACROSS[:, None] - y) / height)
    return np.asarray(np.clip((1 - reach) / softness, 0, 1), np.float32)


def peel_markings(rng: Rng, assets: Assets) -> np.ndarray:
    """What a dome may have painted on it, as a clear sheet: a blush, streaks, speckles, a leaf, a picture."""
    sheet = in_ink(np.zeros((SIZE, SIZE)), apple_colour(rng))
    x, y = rng.uniform(-0.5, 0.5, 2)
    marks = [
        (
            0.55,
            apple_colour(rng),
            blot(x, y, rng.uniform(0.5, 1.1), rng.uniform(0.5, 1.1), rng.uniform(0.4, 1)),
        ),
        (0.2, apple_colour(rng), np.clip(cloud(rng, SIZE, SIZE, 3, 24), 0, 0.8)),
        (0.2, pale_colour(rng), np.clip(cloud(rng, SIZE, SIZE, 40, 40) * 3 - 4, 0, 0.9)),
        (0.45, hsv(0.3, 0.75, rng.uniform(0.25, 0.7)), blot(y, x, rng.uniform(0.25, 0.45), 0.17, 0.1)),
        (0.35, hsv(0.07, 0.7, 0.2), blot(0, rng.choice([0, -0.6]), 0.08, rng.uniform(0.08, 0.3), 0.3)),
        (0.12, np.ones(3, np.float32), blot(-x, 0.45, 0.3, 0.1, 0.2)),
        (0.1, ink_colour(rng), placed(assets.glyphs(rng, "game-icons", 1)[0], 0.45)[..., 3]),
    ]
    for chance, colour, cover in marks:
        if rng.random() < chance:
            both = cover + sheet[..., 3] * (1 - cover)
            sheet = np.dstack([over(sheet[..., :3], colour, cover / (both + 1e-6)), both])
    return sheet.astype(np.float32)


def shaded_ball(rng: Rng, colour: np.ndarray) -> np.ndarray:
    """A flat picture of a round, shiny fruit."""
    x, y = rng.uniform(-0.45, 0.45, 2)
    light = 1 - rng.uniform(0.15, 0.6) * (1 - blot(x, y, 1.5, 1.5, 1)) ** rng.uniform(1, 3)
    width, height = rng.uniform(0.12, 0.35) * rng.uniform(0.8, 1.2, 2)
    glint = blot(x, y, width, height, rng.uniform(0.3, 1))
    return over(coat(rng, colour, 0.02) * light[..., None], np.ones(3), glint * rng.uniform(0.3, 1))


def picture_of_a_dome(rng: Rng, peel: np.ndarray) -> np.ndarray:
    """As an illustrator would shade it, with a glint."""
    x, y = rng.uniform(-0.45, 0.45, 2)
    away = 1 - blot(x, y, 1.5, 1.5, 1)
    shade = rng.uniform(0.95, 1.25) * (1 - rng.uniform(0.15, 0.7) * away ** rng.uniform(0.8, 2.5))
    width, height = rng.uniform(0.1, 0.4) * rng.uniform(0.8, 1.2, 2)
    glint = blot(x, y, width, height, rng.uniform(0.4, 1)) ** rng.uniform(1, 2) * rng.uniform(0.3, 1)
    return over((peel * shade[..., None]).clip(0, 1), pale_colour(rng) ** 0.5, glint)


def pips(rng: Rng) -> np.ndarray:
    """A die's face, as cover."""
    places = [(0, 0)][: rng.integers(2)] + [(0.5, 0.5), (-0.5, -0.5), (0.5, -0.5), (-0.5, 0.5)][
        : 2 * rng.integers(1, 3)
    ]
    return np.asarray(sum(blot(x, y, 0.2, 0.2, 0.15) for x, y in places))
