"""What can lie on a table: sets of half apples, coins and clutter."""

from __future__ import annotations

from dataclasses import dataclass, replace
from enum import IntEnum

import cv2
import numpy as np

from scripts.synth import meshes, paint
from scripts.synth.assets import Assets
from scripts.synth.meshes import Mesh
from scripts.synth.paint import Rng


class Kind(IntEnum):
    HALF_APPLE = 0
    DISC = 1  # counters, coins, tokens and bottle caps
    SWEET = 2
    CLUTTER = 3
    HAND = 4


@dataclass(frozen=True)
class Finish:
    gloss: float
    sharpness: float
    metal: float = 0.0


@dataclass(frozen=True)
class Thing:
    """`face_id` and `body_id` are equal, within one set, for sides that should be recognised as the same."""

    kind: Kind
    mesh: Mesh
    face: np.ndarray
    body: np.ndarray
    face_finish: Finish
    body_finish: Finish
    size: float = 1.0
    face_id: int = -1
    body_id: int = -1
    plain: bool = False
    blank: bool = False  # a stand-in with no drawing on it
    stands: bool = False  # a disc that is thick enough to come to rest on its edge


DOME_ID = 50  # and up, for a dome's `body_id`


def any_finish(rng: Rng, most: float = 1.0) -> Finish:
    return Finish(most * rng.random(), float(np.exp(rng.uniform(2, 5.5))))


def half_apples(
    rng: Rng, assets: Assets, pictures: int = 4, halves: int = 4, unpainted: float = 0.22
) -> list[Thing]:
    """A guess at the game's set: the picture pieces first, then the plain halves."""
    mesh, wood, ink = meshes.half_apple(rng), paint.wood_colour(rng), paint.ink_colour(rng)
    bare = rng.random() < unpainted
    flesh = wood if bare or rng.random() < 0.3 else paint.pale_colour(rng)
    if not bare and rng.random() < 0.06:
        flesh = paint.any_colour(rng)
        ink = ink if flesh.mean() > 0.45 else paint.pale_colour(rng)
    skins = [wood if bare else paint.apple_colour(rng) if rng.random() < 0.75 else paint.any_colour(rng)]
    if not bare and rng.random() < 0.2:
        second = paint.apple_colour(rng)
        skins += [second] if np.abs(second - skins[0]).max() > 0.3 else []
    rim = rng.uniform(0.8, 0.95) if rng.random() < 0.25 else 2
    span, strength = rng.uniform(0.48, 0.8), min(1, rng.uniform(0.6, 1.6))
    prints = [
        paint.placed(glyph, span * rng.uniform(0.92, 1.05), rng.normal(0, 0.03, 2))
        for glyph in paint.artwork(rng, assets, pictures, ink)
    ] + [
        paint.cut_apple(rng, ink if rng.random() < 0.5 else paint.hsv(0.06, 0.6, rng.uniform(0.1, 0.4)))
    ] * halves
    grain, wear = rng.uniform(0, 0.045), rng.random() < 0.2
    face_finish, body_finish = any_finish(rng, 0.5), any_finish(rng, 0.3 if bare else 1.3)
    if rng.random() < 0.25:
        mesh = meshes.with_stem(rng, mesh, on_dome=rng.random() < 0.15)
    markings = paint.peel_markings(rng, assets) * (rng.random() < (0.12 if bare else 0.35))
    stem = paint.stem_colour(rng, wood)
    pieces = []
    for index, sheet in enumerate(prints):
        skin = index % len(skins)
        face = paint.over(paint.coat(rng, flesh, grain), sheet[..., :3], sheet[..., 3] * strength)
        face = paint.over(face, skins[skin], paint.ring(rim, 3))
        body = paint.stamp(paint.coat(rng, skins[skin], grain * 1.5), markings)
        if wear:
            body = paint.over(
                body, wood, np.clip(paint.cloud(rng, paint.SIZE, paint.SIZE, 16, 16) * 3 - 5, 0, 1)
            )
            face = paint.over(
                face, flesh, np.clip(paint.cloud(rng, paint.SIZE, paint.SIZE, 16, 16) - 1, 0, 0.7)
            )
        body[:3, :3] = stem
        thing = Thing(Kind.HALF_APPLE, mesh, face, body, face_finish, body_finish, rng.normal(1, 0.012))
        pieces.append(
            replace(thing, face_id=min(index, pictures), body_id=DOME_ID + skin, plain=index >= pictures)
        )
    return pieces


def coin(rng: Rng, assets: Assets, metal: int, face_id: int = -1) -> Thing:
    hue, saturation = [(0.05, 0.6), (0.12, 0.6), (0.1, 0.05)][metal]
    body = paint.coat(rng, paint.hsv(hue + rng.normal(0, 0.006), saturation, rng.uniform(0.4, 0.8)), 0.07)
    relief = paint.placed(assets.glyphs(rng, "game-icons", 1)[0], 0.7)[..., 3] + paint.ring(0.88, 2)
    face = (
        body * (1 + rng.uniform(0, 0.6) * (rng.random() < 0.7) * (relief - np.roll(relief, 2, 0)))[..., None]
    )
    finish = Finish(0.8, 20, rng.uniform(0.2, 0.8))
    size = rng.uniform(0.65, 0.95)
    return Thing(Kind.DISC, meshes.disc(0.14), face, body, finish, finish, size, face_id, blank=True)


def clutter(rng: Rng, assets: Assets) -> Thing:
    """Something that is not small and round."""
    face = body = paint.coat(
        rng, paint.any_colour(rng) if rng.random() < 0.7 else paint.wood_colour(rng), 0.06
    )
    kind = rng.random()
    if kind < 0.28:
        mesh = meshes.vessel(rng)
    elif kind < 0.33:
        mesh = meshes.pawn(rng.uniform(2, 3.5))
    elif kind < 0.4:
        mesh = meshes.block(rng.uniform(0.6, 1.8) * np.array([1, 1, 2]))
        face = body = paint.over(body, paint.pale_colour(rng) * (body.mean() < 0.5), paint.pips(rng))
    elif kind < 0.48:  # a postcard or a coaster
        mesh = meshes.block(rng.uniform([1.5, 1.5, 0.03], [3.5, 3.5, 0.2]))
        face = cv2.resize(assets.picture(rng, "photo")[::3, ::3], face.shape[:2]) / np.float32(255)
    elif kind < 0.68:
        mesh = meshes.block(rng.uniform([0.6, 0.6, 0.05], [1.2, 3.5, 1.3]))
        face = paint.stamp(
            paint.coat(rng, paint.pale_colour(rng)),
            paint.placed(paint.artwork(rng, assets, 1, paint.ink_colour(rng), 0.3)[0], 0.8),
        )
    elif kind < 0.75:
        mesh = meshes.stretched(meshes.ball(), (rng.uniform(4, 9), 0.3, 0.3))
    else:
        mesh = meshes.stretched(meshes.ball(), rng.uniform([1.4, 0.3, 0.3], [2.4, 0.8, 0.8]))
        waist = 1 - rng.uniform(0, 0.4) * np.exp(-3 * mesh.points[:, :1] ** 2)
        mesh = replace(mesh, points=mesh.points * np.hstack([np.ones_like(waist), waist, waist]))
        body = paint.coat(rng, body[0, 0], rng.uniform(0, 0.3))
    finish = replace(any_finish(rng), metal=float(rng.random() < 0.25))
    return Thing(Kind.CLUTTER, mesh, face, body, finish, finish)
