"""The game's scoring tokens. Nobody knows what they look like, so many look much like the pieces."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from scripts.synth import meshes, paint
from scripts.synth.assets import Assets
from scripts.synth.paint import Rng
from scripts.synth.things import Kind, Thing, any_finish

WHOLE_TOKENS, HALF_TOKENS = 75, 10
WHOLE_ID, HALF_ID = 40, 41


@dataclass(frozen=True)
class Tokens:
    whole: Thing
    half: Thing

    def handful(self, rng: Rng, count: int, halves: float = 0.15) -> list[Thing]:
        return [self.half if rng.random() < halves else self.whole for _ in range(count)]


def tokens(rng: Rng, assets: Assets, plain_half: Thing, lookalike: float = 0.35) -> Tokens:
    """`lookalike` is the chance of apples cut out in the paint of the set that has this plain half."""
    skin, flesh = np.median(plain_half.body, axis=(0, 1)), plain_half.face[paint.SIZE // 2, 16]
    die_cut = rng.random() < lookalike
    thickness = rng.uniform(0.05, 0.22) if rng.random() < 0.9 else rng.uniform(0.22, 0.4)
    outline = meshes.apple_outline(rng, 0.8) if rng.random() < (0.8 if die_cut else 0.15) else None
    mesh = meshes.disc(thickness, outline=outline)
    if outline and rng.random() < 0.3:
        mesh = meshes.with_stem(rng, mesh)
    if die_cut:
        card = np.clip(skin * rng.uniform(0.8, 1.15) + rng.normal(0, 0.02, 3), 0, 1)
        face = paint.shaded_ball(rng, card) if rng.random() < 0.5 else paint.coat(rng, card, 0.02)
        face = paint.stamp(face, paint.peel_markings(rng, assets) * (rng.random() < 0.25))
    else:
        card = [flesh, skin, *[paint.pale_colour(rng)] * 2, paint.apple_colour(rng)][rng.integers(5)]
        face = _printed(rng, assets, card * rng.uniform(0.8, 1), skin)
    body = paint.coat(rng, card if rng.random() < 0.5 else paint.wood_colour(rng) * rng.uniform(0.6, 1))
    body[:3, :3] = paint.stem_colour(rng, card)
    finish, size = any_finish(rng, 0.4), rng.uniform(0.85, 1.2) if die_cut else rng.uniform(0.7, 1.3)
    whole = Thing(Kind.DISC, mesh, face, body, finish, finish, size, WHOLE_ID)
    half = replace(whole, face=_cut_apple(rng, plain_half, skin, flesh), face_id=HALF_ID)
    if rng.random() < (0.15 if die_cut else 0.5):
        picture = half.face if rng.random() < 0.6 else face
        half = replace(half, kind=Kind.CLUTTER, mesh=meshes.halved(meshes.disc(thickness)), face=picture)
    return Tokens(whole, half)


def box(rng: Rng, smallest: float = 4.5) -> Thing:
    card, finish = paint.coat(rng, paint.any_colour(rng), 0.02), any_finish(rng, 0.3)
    size = [*rng.uniform(smallest, 1.4 * smallest, 2), rng.uniform(1.5, 3.2)]
    return Thing(Kind.CLUTTER, meshes.tray(size), card, card, finish, finish)


def _printed(rng: Rng, assets: Assets, card: np.ndarray, skin: np.ndarray) -> np.ndarray:
    if rng.random() < 0.85:
        glyph = paint.fruit(rng, assets)
    else:
        [glyph] = paint.artwork(rng, assets, 1, paint.ink_colour(rng))
    if rng.random() < 0.3:
        glyph = paint.in_ink(glyph[..., 3], skin * rng.uniform(0.7, 1.3))
    face = paint.coat(rng, card, 0.01)
    return paint.stamp(face, paint.placed(glyph, rng.uniform(0.55, 1))) if rng.random() < 0.92 else face


def _cut_apple(rng: Rng, plain_half: Thing, skin: np.ndarray, flesh: np.ndarray) -> np.ndarray:
    """The plain half's own print, or another, most often with a ring of peel."""
    face = plain_half.face
    if rng.random() < 0.6:
        pulp = flesh * rng.uniform(0.92, 1.05) if rng.random() < 0.6 else paint.pale_colour(rng)
        face = paint.stamp(paint.coat(rng, pulp, 0.01), paint.cut_apple(rng, paint.hsv(0.06, 0.6, 0.2)))
    peel = skin if rng.random() < 0.7 else paint.apple_colour(rng)
    return paint.over(face, peel, paint.ring(rng.uniform(0.76, 0.95), 3) * (rng.random() < 0.85))
