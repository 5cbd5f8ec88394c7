"""Things that could pass for a piece: fruit, sweets, biscuits, and a page with the pieces printed on it."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from scripts.synth import meshes, paint
from scripts.synth.layout import Placed, turned
from scripts.synth.paint import Rng
from scripts.synth.things import Finish, Kind, Thing, any_finish

SNACK_ID = 60  # and up
_MATT = Finish(0.15, 10)


def snacks(rng: Rng, piece: Thing) -> list[Thing]:
    """A few each of one to three kinds. Many have the colour of this piece's dome."""
    skin = np.median(piece.body[::8, ::8], (0, 1))
    kinds = [_tomatoes, _tomatoes, _grapes, _grapes, _lentils, _biscuits]
    made = []
    for number in range(rng.integers(1, 4)):
        own = np.clip(skin * np.exp(rng.normal(0, 0.12) + rng.normal(0, 0.1, 3)), 0, 1)
        some = kinds[rng.integers(len(kinds))](rng, own if rng.random() < 0.5 else None)
        made += [replace(one, face_id=SNACK_ID + number, blank=True) for one in some]
    return made


def _each(rng: Rng, mesh: meshes.Mesh, colour: np.ndarray, size: float, finish: Finish) -> list[Thing]:
    made = []
    for _ in range(3):
        body = paint.coat(rng, colour * np.exp(rng.normal(0, 0.06, 3)), rng.uniform(0, 0.06))
        (x, y), (wide, tall) = rng.uniform(-0.8, 0.8, 2), rng.uniform(0.06, 0.16, 2)
        scar = paint.blot(x, y, wide, tall, 0.5) * (rng.random() < 0.3)
        body = paint.over(body, paint.stem_colour(rng, paint.wood_colour(rng)), scar)
        made.append(Thing(Kind.SWEET, mesh, body, body, finish, finish, size * rng.normal(1, 0.07)))
    return made


def _tomatoes(rng: Rng, colour: np.ndarray | None) -> list[Thing]:
    red = paint.hsv(rng.normal(0.01, 0.015), rng.uniform(0.75, 0.97), rng.uniform(0.45, 0.95))
    mesh = meshes.stretched(meshes.ball(28), (1, rng.uniform(1, 1.06), rng.uniform(0.85, 1.03)))
    finish = Finish(rng.uniform(0.3, 1.2), float(np.exp(rng.uniform(3, 6))))
    return _each(rng, mesh, red if colour is None else colour, rng.uniform(0.8, 1.25), finish)


def _grapes(rng: Rng, colour: np.ndarray | None) -> list[Thing]:
    hue, value = [(0.2, 0.7), (0.93, 0.4), (0.8, 0.2)][rng.integers(3)]
    own, long = paint.hsv(hue + rng.normal(0, 0.02), rng.uniform(0.5, 0.85), value), rng.uniform(1.06, 1.32)
    mesh = meshes.stretched(meshes.ball(28), (long, 1 / long, 1 / long))
    return _each(rng, mesh, own if colour is None else colour, rng.uniform(0.75, 1.15), any_finish(rng))


def _lentils(rng: Rng, colour: np.ndarray | None) -> list[Thing]:
    mesh = meshes.stretched(meshes.ball(), (1, 1, rng.uniform(0.35, 0.6)))
    dye = paint.any_colour(rng) if colour is None else colour
    return _each(rng, mesh, dye, rng.uniform(0.55, 1), any_finish(rng))


def _biscuits(rng: Rng, colour: np.ndarray | None) -> list[Thing]:
    baked = paint.coat(rng, paint.wood_colour(rng), 0.08)
    face = paint.over(baked, baked[0, 0] * 0.4, paint.pips(rng) * rng.random())
    face = face if colour is None else paint.over(face, colour, paint.ring(-1, rng.uniform(0.3, 0.9)))
    mesh = meshes.disc(rng.uniform(0.2, 0.5), 0.15)
    return [Thing(Kind.DISC, mesh, face, baked, _MATT, _MATT, rng.uniform(0.8, 1.4))] * 3


def leaflet(rng: Rng, pieces: list[Thing], spot: np.ndarray) -> list[Placed]:
    """A page that lies flat on the table, with some of the faces and the dome on it, about life size."""
    columns, rows = rng.integers(1, 4, 2)
    size, step, turn = rng.uniform(0.85, 1.12), rng.uniform(2.6, 3.6), turned((0, 0, 1), rng.uniform(0, 6.3))
    paper = paint.coat(rng, paint.pale_colour(rng) ** 0.5, 0.01)
    lines = np.clip(paint.cloud(rng, paint.SIZE, paint.SIZE, 40, 12) - 1, 0, 0.6) * rng.random()
    paper = paint.over(paper, paint.ink_colour(rng), lines)
    page = meshes.block((columns * step / 2 + 0.5, rows * step / 2 + 0.5, 0.004))
    placed = [Placed(Thing(Kind.CLUTTER, page, paper, paper, _MATT, _MATT), turn, np.array([*spot, 0.006]))]
    border = paint.ring(rng.uniform(0.85, 0.97), 3) * (rng.random() < 0.4)
    for at in range(columns * rows):
        piece = pieces[rng.integers(len(pieces))]
        picture = piece.face if rng.random() < 0.55 else paint.picture_of_a_dome(rng, piece.body)
        picture = paint.over(picture, np.median(piece.body[::8, ::8], (0, 1)), border)
        outline = meshes.disc(0.002, outline=meshes.apple_outline(rng, 0.5))
        place = turn @ [(at % columns - (columns - 1) / 2) * step, (at // columns - (rows - 1) / 2) * step, 0]
        printed = Thing(Kind.CLUTTER, outline, picture, picture, _MATT, _MATT, size)
        placed.append(Placed(printed, turn, np.array([*spot, 0.009]) + place))
    return placed
