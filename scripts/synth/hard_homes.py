"""Homes to fit the evidence on, with more heaps, edges, dusk, lookalike tokens and stand-ins than life has.

The camera is close and the tokens are few, which makes them three times as quick to render.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from scripts.synth import things, variety
from scripts.synth.assets import Assets
from scripts.synth.assorted import assorted, oddments
from scripts.synth.games import Game, Photo
from scripts.synth.homes import Album, at_the_side
from scripts.synth.layout import Table
from scripts.synth.paint import Rng
from scripts.synth.render import Camera
from scripts.synth.snacks import leaflet, snacks
from scripts.synth.stand_ins import stand_ins
from scripts.synth.things import Thing
from scripts.synth.tokens import box

_KINDS = {"roll": 0.52, "heap": 0.15, "edge": 0.13, "missing": 0.15, "hand": 0.05}
_OF_STAND_INS, _ONE_REPLACED, _ASSORTED = 0.3, 0.02, 0.45  # shares of homes

Family = Callable[[Rng, Assets], list[Thing]]


def hard_album(rng: Rng, assets: Assets, rolls: int, traced: bool) -> Album:
    game = _home(rng, assets, traced)
    fruit = snacks(rng, game.pieces[-1]) if rng.random() < (0.15 if game.wholes else 0.5) else []
    return _album(rng, assets, game, fruit, rolls, traced)


def assorted_album(rng: Rng, assets: Assets, rolls: int) -> Album:
    """Of stand-ins, often of mixed colours, with oddments about them."""
    game = _home(rng, assets, False, assorted if rng.random() < _ASSORTED else stand_ins)
    return _album(rng, assets, game, oddments(rng, assets, [*game.pieces, *game.wholes]), rolls, False)


def _album(rng: Rng, assets: Assets, game: Game, fruit: list[Thing], rolls: int, traced: bool) -> Album:
    first = _set_out(rng, assets, replace(game, webcam=replace(game.webcam, glare=False)), [])
    faces, domes = (first.photo(rng, first.laid_out(rng, side)) for side in ("flat", "dome"))
    return Album(faces, domes, [_roll(rng, assets, game, fruit, traced) for _ in range(rolls)])


def _roll(rng: Rng, assets: Assets, game: Game, fruit: list[Thing], traced: bool) -> Photo:
    kind = str(rng.choice(list(_KINDS), p=list(_KINDS.values())))
    now = game.shoved(rng, 2 if game.wholes else 1)
    if rng.random() < (0.25 if game.wholes else 0.08):
        now = replace(now, top=variety.any_top(rng, assets, game.pieces[-1])[0])
    if rng.random() < 0.65:
        now = replace(
            now.relit(rng, assets), light=variety.any_light(rng, assets, now.camera, now.top, traced)
        )
    if rng.random() < 0.2:
        now = replace(now, webcam=variety.any_webcam(rng, now.camera.radius, dim=False))
    now = _set_out(rng, assets, replace(now, webcam=replace(now.webcam, glare=rng.random() < 0.1)), fruit)
    strays = 0 if game.wholes else rng.choice([0, 0, 1, 2, 4])
    return now.photo(rng, now.thrown(rng, kind, strays, _some(rng, fruit, 3)))


def _some(rng: Rng, fruit: list[Thing], most: int) -> list[Thing]:
    return [fruit[at] for at in rng.permutation(len(fruit))[: rng.integers(most + 1)]]


def _home(rng: Rng, assets: Assets, traced: bool, family: Family | None = None) -> Game:
    pieces, chance = variety.any_half_apples(rng, assets), 0 if family else rng.random()
    tokens, wholes = variety.any_tokens(rng, assets, pieces[-1]), list[Thing]()
    if chance < _OF_STAND_INS + _ONE_REPLACED:
        pieces, wholes = _with_stand_ins(
            rng, (family or stand_ins)(rng, assets), pieces, chance < _OF_STAND_INS
        )
    elevation = rng.uniform(23, 40) if rng.random() < (0.05 if wholes else 0.2) else rng.uniform(40, 90)
    radius = (
        rng.uniform(18, 25)
        if elevation < 40
        else np.exp(rng.uniform(np.log(12), np.log(32 if wholes else 26)))
    )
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
    return Game(
        pieces, tokens, top, camera, variety.any_light(rng, assets, camera, top, traced), lens, wholes=wholes
    )


def _set_out(rng: Rng, assets: Assets, game: Game, fruit: list[Thing]) -> Game:
    table = Table(rng)
    if not game.wholes and rng.random() < 0.65:
        if rng.random() < 0.3:
            table.box(box(rng, 3), game.tokens.handful(rng, 12), at_the_side(rng, game.camera, 11))
        for _ in range(rng.integers(1, 3)):
            pile = game.tokens.handful(rng, int(rng.integers(3, 10)), 0.2)
            table.pile(pile, at_the_side(rng, game.camera, 7), rng.uniform(0.8, 2.4))
    coins = [things.coin(rng, assets, int(rng.integers(3))) for _ in range(rng.random() < 0.2)]
    for thing in (
        coins + _some(rng, fruit, 3) + [variety.any_clutter(rng, assets) for _ in range(rng.integers(4))]
    ):
        table.put(thing, at_the_side(rng, game.camera, 5))
    if not game.wholes and rng.random() < 0.12:
        table.spread(leaflet(rng, game.pieces, at_the_side(rng, game.camera, 6)))
    return replace(game, lying=table)


def _with_stand_ins(
    rng: Rng, family: list[Thing], halves: list[Thing], every: bool
) -> tuple[list[Thing], list[Thing]]:
    """Each piece flat side up, and "dome up". Stand-ins play every part, or that of one lost piece."""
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
