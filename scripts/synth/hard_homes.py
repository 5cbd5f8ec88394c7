"""Homes to fit the evidence on, with more heaps, edges, dusk, lookalike tokens and stand-ins than life has.

The camera is close and the tokens are few, which makes them three times as quick to render.
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from scripts.synth import things, variety
from scripts.synth.assets import Assets
from scripts.synth.games import Game, Photo
from scripts.synth.homes import Album, at_the_side
from scripts.synth.layout import Table
from scripts.synth.paint import Rng
from scripts.synth.render import Camera
from scripts.synth.stand_ins import stand_ins
from scripts.synth.things import Thing
from scripts.synth.tokens import box

_KINDS = {"roll": 0.56, "heap": 0.2, "edge": 0.16, "missing": 0.03, "hand": 0.05}
_OF_STAND_INS, _ONE_REPLACED = 0.3, 0.02  # shares of homes


def hard_album(rng: Rng, assets: Assets, rolls: int) -> Album:
    game, traced = _home(rng, assets), rng.random() < 0.6
    first = _set_out(rng, assets, replace(game, light=variety.any_lighting(rng, assets, traced)))
    faces, domes = (first.photo(rng, first.laid_out(rng, side)) for side in ("flat", "dome"))
    return Album(faces, domes, [_roll(rng, assets, game, traced) for _ in range(rolls)])


def _roll(rng: Rng, assets: Assets, game: Game, traced: bool) -> Photo:
    kind = str(rng.choice(list(_KINDS), p=list(_KINDS.values())))
    now = game.shoved(rng, 2 if game.wholes else 1).relit(rng, assets)
    now = replace(now, light=variety.any_lighting(rng, assets, traced and kind != "hand"))
    if rng.random() < (0.3 if game.wholes else 0.1):
        now = replace(now, top=variety.any_top(rng, assets, game.pieces[-1])[0])
    now = _set_out(rng, assets, now)
    return now.photo(rng, now.thrown(rng, kind, 0 if game.wholes else rng.choice([0, 0, 1, 2, 4])))


def _home(rng: Rng, assets: Assets) -> Game:
    pieces, chance = variety.any_half_apples(rng, assets), rng.random()
    tokens, wholes = variety.any_tokens(rng, assets, pieces[-1]), list[Thing]()
    if chance < _OF_STAND_INS + _ONE_REPLACED:
        pieces, wholes = _with_stand_ins(rng, assets, pieces, every=chance < _OF_STAND_INS)
    elevation = rng.uniform(23, 40) if rng.random() < (0.05 if wholes else 0.2) else rng.uniform(40, 90)
    radius = rng.uniform(18, 25) if elevation < 40 else np.exp(rng.uniform(np.log(13), np.log(24)))
    across = rng.uniform(25, 31)  # radii
    width, height = (2 * round(radius * across * share / 2) for share in (1, 0.45 + elevation / 400))
    camera = Camera(
        width,
        height,
        radius,
        across * rng.uniform(0.85, 1.15),
        elevation,
        rng.uniform(0, 360),
        rng.normal(0, 2),
    )
    top, camouflaged = variety.any_top(rng, assets, pieces[-1])
    lens = variety.any_webcam(rng, radius, dim=camouflaged and rng.random() < 0.7)
    return Game(pieces, tokens, top, camera, variety.any_lighting(rng, assets, False), lens, wholes=wholes)


def _set_out(rng: Rng, assets: Assets, game: Game) -> Game:
    table = Table(rng)
    if not game.wholes and rng.random() < 0.65:
        if rng.random() < 0.3:
            table.box(box(rng, 3), game.tokens.handful(rng, 12), at_the_side(rng, game.camera, 11))
        for _ in range(rng.integers(1, 3)):
            pile = game.tokens.handful(rng, int(rng.integers(3, 10)), 0.2)
            table.pile(pile, at_the_side(rng, game.camera, 7), rng.uniform(0.8, 2.4))
    coins = [things.coin(rng, assets, int(rng.integers(3))) for _ in range(rng.random() < 0.2)]
    for thing in coins + [variety.any_clutter(rng, assets) for _ in range(rng.integers(4))]:
        table.put(thing, at_the_side(rng, game.camera, 5))
    return replace(game, lying=table)


def _with_stand_ins(
    rng: Rng, assets: Assets, halves: list[Thing], every: bool
) -> tuple[list[Thing], list[Thing]]:
    """Each piece flat side up, and "dome up". Stand-ins play every part, or that of one lost piece."""
    family = stand_ins(rng, assets)
    whole, half, *pictures = rng.permutation(sorted({thing.face_id for thing in family}))

    def playing(part: int) -> Thing:
        alike = [thing for thing in family if thing.face_id == part]
        return replace(alike[rng.integers(len(alike))])

    pieces, wholes = (
        [playing(part) for part in (*pictures[:4], *[half] * 4)],
        [playing(whole) for _ in halves],
    )
    if not every:
        lost = rng.integers(len(pieces))
        pieces = [pieces[at] if at == lost else piece for at, piece in enumerate(halves)]
        wholes = [wholes[at] if at == lost else replace(piece) for at, piece in enumerate(halves)]
    return pieces, wholes
