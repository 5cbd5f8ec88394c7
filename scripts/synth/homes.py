"""Invented homes: a set, a table with the whole game on it, a room, a light and a camera."""

from __future__ import annotations

import zlib
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from scripts.synth import meshes, paint, things, variety
from scripts.synth.assets import Assets
from scripts.synth.games import KINDS, Game, Photo
from scripts.synth.layout import Table
from scripts.synth.paint import Rng
from scripts.synth.render import Camera, lighting
from scripts.synth.rooms import any_room
from scripts.synth.snacks import snacks
from scripts.synth.surfaces import surface
from scripts.synth.things import Kind, Thing
from scripts.synth.tokens import HALF_TOKENS, WHOLE_TOKENS, box, tokens
from scripts.synth.webcam import webcam

WIDTH, HEIGHT = 960, 540


@dataclass(frozen=True)
class Album:
    """One home's single photos."""

    faces: Photo
    domes: Photo
    rolls: list[Photo]


def seeded(split: str, number: int) -> Rng:
    return np.random.default_rng([zlib.crc32(split.encode()), number])


def home(rng: Rng, assets: Assets, traced: bool = False) -> Game:
    """With a bare table."""
    pieces = variety.any_half_apples(rng, assets) if traced else things.half_apples(rng, assets)
    elevation = rng.uniform(22, 40) if rng.random() < 0.2 else rng.uniform(40, 90)
    radius = rng.uniform(19, 32) if elevation < 40 else np.exp(rng.uniform(np.log(12.5), np.log(30)))
    focal_length = rng.uniform(0.74, 1.05) * WIDTH
    camera = Camera(
        WIDTH, HEIGHT, radius, focal_length / radius, elevation, rng.uniform(0, 360), rng.normal(0, 2)
    )
    top = surface(rng, assets, pieces[0].face[48, 12] if rng.random() < 0.1 else None)
    if rng.random() < 0.6:
        top = replace(top, room=assets.picture(rng, "photo"), far_edge=rng.uniform(17, 30))
    lens = webcam(rng, 0.5)
    lens = replace(lens, blur=min(lens.blur, radius / 16))
    scoring = tokens(rng, assets, pieces[-1], 0.45)
    light = any_room(rng, assets, camera, top.gloss) if traced else lighting(rng, assets)
    return Game(pieces, scoring, top, camera, light, lens)


def fully_laid(rng: Rng, game: Game, clutter: list[Thing]) -> Game:
    """All 85 tokens: in the box, in a pile before each player, and a few astray. The basket stands by."""
    table, supply = Table(rng), [game.tokens.whole] * WHOLE_TOKENS + [game.tokens.half] * HALF_TOKENS
    supply = [supply[index] for index in rng.permutation(len(supply))]
    boxed, carton = int(rng.integers(25, 55)), box(rng)
    for _ in range(20):
        if table.box(carton, supply[:boxed], at_the_side(rng, game.camera, 14)):
            break
    wicker, finish = paint.coat(rng, paint.wood_colour(rng), 0.15), things.any_finish(rng, 0.3)
    for thing in (Thing(Kind.CLUTTER, meshes.vessel(rng), wicker, wicker, finish, finish), *clutter):
        table.put(thing, at_the_side(rng, game.camera, 9))
    ends = [boxed, *sorted(rng.integers(boxed, len(supply) - 2, rng.integers(2, 5))), len(supply) - 2]
    for start, end in pairwise(ends):
        table.pile(supply[start:end], at_the_side(rng, game.camera, 9), rng.uniform(0.8, 2.4))
    for token in supply[-2:]:
        table.put(token, game.camera.table_spot(*rng.uniform(0.2, 0.8, 2)))
    return replace(game, lying=table)


def paid(rng: Rng, game: Game) -> Game:
    """A few more tokens on one of the piles."""
    table = game.table(rng)
    for token in game.tokens.handful(rng, int(rng.integers(1, 5))):
        table.drop(token, table.beside(rng.uniform(0.5, 2.5)), 0, most_lean=24)
    return replace(game, lying=table)


def any_clutter(rng: Rng, assets: Assets, most: int = 3) -> list[Thing]:
    coins = [things.coin(rng, assets, int(rng.integers(3))) for _ in range(rng.integers(most) // 2)]
    return coins + [things.clutter(rng, assets) for _ in range(rng.integers(most))]


def album(rng: Rng, assets: Assets, rolls: int, traced: bool = False) -> Album:
    return _album(rng, assets, home(rng, assets, traced), rolls, traced, strays=[0, 0, 1, 2])


def lookalike_album(rng: Rng, assets: Assets, rolls: int) -> Album:
    """With tokens that are more like the pieces, and more of them dropped among the pieces."""
    game = home(rng, assets)
    if rng.random() < 0.5:
        pieces, light = (
            variety.any_half_apples(rng, assets),
            variety.any_light(rng, assets, game.camera, game.top, False),
        )
        game = replace(game, pieces=pieces, light=light, tokens=variety.any_tokens(rng, assets, pieces[-1]))
    return _album(rng, assets, game, rolls, False, strays=[0, 1, 2, 3])


def _album(rng: Rng, assets: Assets, game: Game, rolls: int, traced: bool, strays: list[int]) -> Album:
    now = fully_laid(rng, game, any_clutter(rng, assets))
    faces, domes = (now.photo(rng, now.laid_out(rng, side)) for side in ("flat", "dome"))
    photos, fruit = [], snacks(rng, game.pieces[-1])[::2] if traced and rng.random() < 0.3 else []
    for index in range(rolls):
        if index % 4 == 2:
            now = fully_laid(rng, game.shoved(rng).relit(rng, assets), any_clutter(rng, assets))
        kind = str(rng.choice(list(KINDS), p=list(KINDS.values())))
        photos.append(now.photo(rng, now.thrown(rng, kind, rng.choice(strays), fruit[index % 3 :])))
    return Album(faces, domes, photos)


def at_the_side(rng: Rng, camera: Camera, least: float) -> np.ndarray:
    """A spot in or near the picture, and `least` radii or more from where the pieces are thrown."""
    spot = camera.table_spot(rng.uniform(0.03, 0.97), rng.uniform(0.1, 0.97))
    distance = float(np.linalg.norm(spot))
    return np.asarray(spot / distance * np.clip(distance, least, 26))
