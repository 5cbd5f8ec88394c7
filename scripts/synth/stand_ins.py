"""Things that a family might play with instead. Each has one side that counts, and a set has six or more."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from scripts.synth import meshes, paint
from scripts.synth.assets import Assets
from scripts.synth.paint import Rng
from scripts.synth.things import Finish, Kind, Thing, any_finish, coin


def stand_ins(rng: Rng, assets: Assets) -> list[Thing]:
    families = (counters, caps_and_coins, screw_caps, draughts, chips, buttons, sweets, stones, nuts, tablets)
    shares = (0.19, 0.13, 0.18, 0.11, 0.07, 0.03, 0.11, 0.04, 0.07, 0.07)
    return families[rng.choice(len(families), p=shares)](rng, assets)


def dyes(rng: Rng, count: int) -> list[np.ndarray]:
    """Colours that the eye tells apart in any light. White and black are common."""
    chosen: list[np.ndarray] = []
    while len(chosen) < count:
        white = paint.hsv(rng.random(), rng.uniform(0, 0.12), rng.uniform(0.8, 0.97))
        black = paint.hsv(rng.random(), rng.uniform(0, 0.4), rng.uniform(0.07, 0.22))
        bright = paint.hsv(rng.random(), rng.uniform(0.55, 1), rng.uniform(0.45, 1))
        dye = [white, black, bright, paint.any_colour(rng)][rng.choice(4, p=[0.2, 0.15, 0.45, 0.2])]
        chosen += [dye] if all(np.abs(dye - other).max() > 0.24 for other in chosen) else []
    return chosen


def _woods(rng: Rng) -> list[np.ndarray]:
    """Pale, stained and dark."""
    pale = paint.hsv(rng.uniform(0.04, 0.12), rng.uniform(0.12, 0.5), rng.uniform(0.75, 0.95))
    stained = paint.hsv(rng.uniform(0.02, 0.09), rng.uniform(0.45, 0.8), rng.uniform(0.42, 0.54))
    return [pale, stained, paint.hsv(rng.uniform(0, 0.1), rng.uniform(0.1, 0.6), rng.uniform(0.12, 0.28))]


def grooves(rng: Rng, most: int) -> np.ndarray:
    """What turned or moulded rings do to a face's brightness."""
    shade = np.ones((paint.SIZE, paint.SIZE), np.float32)
    for at in rng.uniform(0.1, 0.92, rng.integers(most + 1)):
        width, depth = rng.uniform(0.02, 0.07), rng.uniform(0.05, 0.4)
        shade *= 1 - depth * paint.ring(at, at + width) + 0.4 * depth * paint.ring(at - width, at)
    return shade[..., None]


def logo(rng: Rng, assets: Assets, ground: np.ndarray) -> np.ndarray:
    ink = next(dye for _ in range(99) if np.abs((dye := dyes(rng, 1)[0]) - ground).max() > 0.3)
    return paint.placed(paint.artwork(rng, assets, 1, ink, 0.6)[0], rng.uniform(0.35, 0.75))


def screw_caps(rng: Rng, assets: Assets) -> list[Thing]:
    """Plastic, with ribbed sides: hollow side up, and top up with or without a print."""
    pieces: list[Thing] = []
    assorted = rng.random() < 0.5
    height, finish = rng.uniform(0.45, 1.15), any_finish(rng, 0.9)
    for dye in dyes(rng, 4 if assorted else 3):
        size = rng.uniform(0.8, 1.25) if assorted else 1.0
        height = rng.uniform(0.45, 1.15) if assorted else height
        ribs = np.sin(paint.ANGLE * rng.integers(24, 70)) * paint.ring(0.9, 2) * rng.uniform(0, 0.16)
        body = paint.coat(rng, dye, 0.01) * (1 + ribs[..., None])
        top = paint.coat(rng, dye, 0.01) * grooves(rng, 1)
        liner = paint.ring(-1, rng.uniform(0.55, 0.75)) * (rng.random() < 0.2)
        floor = paint.over(top * rng.uniform(0.75, 1.05), paint.pale_colour(rng), liner) * grooves(rng, 4)
        closed, hollow = meshes.screw_cap(rng, height)
        faces = [(hollow, floor), (closed, paint.stamp(top, logo(rng, assets, dye))), (closed, top)]
        for mesh, face in faces[: 2 + (rng.random() < 0.6)]:
            cap = Thing(Kind.DISC, mesh, face, body, finish, finish, size, len(pieces), stands=True)
            pieces.append(replace(cap, blank=face is floor or face is top))
    return pieces


def draughts(rng: Rng, assets: Assets) -> list[Thing]:
    """Turned discs that differ in tone alone. No two have the same grain."""
    thickness = rng.uniform(0.25, 0.8)
    mesh, finish = meshes.disc(thickness, rng.uniform(0.03, 0.25)), any_finish(rng)
    rings, grain = grooves(rng, 4) ** (rng.random() < 0.5), rng.uniform(0, 0.09)
    painted = [paint.hsv(hue + rng.normal(0, 0.04), 0.8, rng.uniform(0.5, 0.9)) for hue in (0.95, 0.33, 0.62)]
    pieces = []
    for index, tone in enumerate(_woods(rng) + painted):
        for _ in range(4 if index < 3 else 1):
            body = paint.veneer(rng, assets, "wood", tone * rng.uniform(0.92, 1.06), grain)
            disc = Thing(Kind.DISC, mesh, body * rings, body, finish, finish, 1, index)
            pieces.append(replace(disc, blank=True, stands=True))
    return pieces


def chips(rng: Rng, assets: Assets) -> list[Thing]:
    """Poker chips: one pattern of rim spots, in several colours."""
    mesh, finish = meshes.disc(rng.uniform(0.1, 0.2)), any_finish(rng, 0.5)
    spots = np.sin(paint.ANGLE * rng.choice([3, 4, 6, 8, 12])) > rng.uniform(-0.1, 0.7)
    dashes = (np.sin(paint.ANGLE * rng.integers(6, 20)) > rng.uniform(-1.5, 0.3)) * paint.ring(0.56, 0.62)
    pattern = np.maximum(spots * paint.ring(rng.uniform(0.68, 0.85), 2), dashes * rng.integers(2))
    inlay, pieces = paint.ring(-1, rng.uniform(0.45, 0.62)) * (rng.random() < 0.4), []
    for index, dye in enumerate(dyes(rng, 7)):
        ink = paint.pale_colour(rng) if dye.mean() < 0.7 else paint.hsv(rng.random(), 0.8, 0.4)
        body = paint.over(paint.coat(rng, dye, 0.015), ink, pattern)
        face = paint.over(body, paint.pale_colour(rng), inlay)
        number = paint.placed(paint.in_ink(assets.glyphs(rng, "text", 1)[0][..., 3], dye * 0.4), 0.4)
        face = paint.stamp(face, number * inlay[..., None])
        pieces.append(Thing(Kind.DISC, mesh, face, body, finish, finish, 1, index, blank=True))
    return pieces


def buttons(rng: Rng, assets: Assets) -> list[Thing]:
    pieces, finish = [], any_finish(rng)
    for index, dye in enumerate(dyes(rng, 7)):
        gap, width = rng.uniform(0.15, 0.3), rng.uniform(0.06, 0.12)
        places = [(gap, 0), (-gap, 0), (0, gap), (0, -gap)][: rng.choice([2, 4])]
        holes = np.sum([paint.blot(x, y, width, width, 0.3) for x, y in places], 0)
        body = paint.veneer(rng, assets, "texture", dye, rng.uniform(0, 0.06))
        face = paint.over(body * grooves(rng, 3), dye * rng.uniform(0.1, 0.5), holes)
        mesh = meshes.disc(rng.uniform(0.15, 0.35), 0.12)
        pieces.append(
            Thing(Kind.DISC, mesh, face, body, finish, finish, rng.uniform(0.85, 1.15), index, blank=True)
        )
    return pieces


def tablets(rng: Rng, assets: Assets) -> list[Thing]:
    """Glossy and alike, but for a small, faint print."""
    bulge, height, finish = rng.uniform(0.08, 0.4), rng.uniform(0.1, 0.3), any_finish(rng, 1.3)
    top = [(radius, -bulge * radius**2) for radius in (0, 0.2, 0.4, 0.6, 0.8, 0.95)]
    rows = [*top, (1, -bulge - height / 2), *((r, -2 * bulge - height - z) for r, z in top[::-1])]
    mesh, body = meshes.lathe(rows, 5), paint.coat(rng, dyes(rng, 1)[0], 0.01)
    ink, strength, span = paint.ink_colour(rng), rng.uniform(0.35, 1), rng.uniform(0.3, 0.65)
    pieces = [Thing(Kind.DISC, mesh, body, body, finish, finish, face_id=0, blank=True)] * 3
    for index, glyph in enumerate(assets.glyphs(rng, "text", 5), 1):
        face = paint.over(body, ink, strength * paint.placed(glyph, span)[..., 3])
        pieces.append(Thing(Kind.DISC, mesh, face, body, finish, finish, face_id=index))
    return pieces


def stones(rng: Rng, assets: Assets) -> list[Thing]:
    """Go stones and glass beads: mostly black and white."""
    shape, finish = meshes.stretched(meshes.ball(), (1, 1, rng.uniform(0.35, 0.6))), any_finish(rng, 1.3)
    tones = [
        paint.hsv(rng.random(), rng.uniform(0, 0.15), value) for value in rng.uniform([0.05, 0.8], [0.2, 1])
    ]
    tones += [paint.hsv(hue, 0.8, rng.uniform(0.5, 0.9)) for hue in rng.random() + np.arange(4) / 4]
    pieces = []
    for index, tone in enumerate(tones):
        body = paint.coat(rng, tone, 0.01)
        pieces += [Thing(Kind.SWEET, shape, body, body, finish, finish, 1, index)] * (5 if index < 2 else 1)
    return pieces


def nuts(rng: Rng, assets: Assets) -> list[Thing]:
    """Nuts and dried fruit: each kind has its colour and skin, and each one its own shape."""
    pieces = []
    tones = [
        *_woods(rng),
        *(paint.hsv(hue, rng.uniform(0.4, 0.9), rng.uniform(0.4, 0.8)) for hue in (0.97, 0.2, 0.7)),
    ]
    for index, tone in enumerate(tones):
        length, point, size = rng.uniform(1, 1.33), rng.uniform(0, 0.35), rng.uniform(0.8, 1.2)
        rough, furrows, finish = rng.uniform(0.02, 0.25), rng.uniform(0, 0.25), any_finish(rng)
        tip, stalked = paint.wood_colour(rng), rng.random() < 0.3
        scar = rng.random() * (rng.random() < 0.5)
        for _ in range(3):
            mesh = meshes.nut(rng, length * rng.uniform(0.96, 1.04), point, rough)
            mesh = meshes.with_stem(rng, mesh) if stalked else mesh
            body = paint.veneer(rng, assets, "texture", tone * rng.uniform(0.88, 1.1), rough)
            body *= 1 + furrows * paint.cloud(rng, paint.SIZE, paint.SIZE, 4, 36)[..., None]
            body = paint.over(
                body.clip(0, 1), tip, scar * paint.blot(0, rng.uniform(-1, -0.5), 0.8, 0.5, 0.3)
            )
            pieces.append(
                Thing(Kind.SWEET, mesh, body, body, finish, finish, size * rng.normal(1, 0.06), index)
            )
    return pieces


def counters(rng: Rng, assets: Assets) -> list[Thing]:
    """Thick printed discs, with each drawing in two inks."""
    mesh = meshes.disc(rng.uniform(0.25, 0.9), rng.uniform(0.03, 0.3))
    base = paint.pale_colour(rng) if rng.random() < 0.65 else paint.wood_colour(rng)
    inks = [
        paint.hsv(rng.random(), 0.3, 0.12),
        paint.hsv(rng.choice([0, 0, rng.random()]), 0.8, rng.uniform(0.45, 0.9)),
    ]
    edge = rng.uniform(0.62, 0.88)
    border = paint.ring(edge, edge + rng.uniform(0.02, 0.07)) * (rng.random() < 0.7) * rng.uniform(0.4, 1)
    span, finish = edge * rng.uniform(0.62, 0.85), any_finish(rng)
    pieces: list[Thing] = []
    engraved = rng.random() * (rng.random() < 0.5)
    for glyph in paint.artwork(rng, assets, 7, inks[0], lettered=0.7):
        one_ink = glyph[..., :3].std((0, 1)).max() < 0.01
        for ink in inks[: 1 + (one_ink and rng.random() < 0.6)]:
            body = paint.coat(rng, base, 0.015)
            sheet = paint.placed(paint.in_ink(glyph[..., 3], ink) if one_ink else glyph, span)
            face = paint.stamp(paint.over(body, ink, border), sheet)
            glints = np.clip(paint.cloud(rng, paint.SIZE, paint.SIZE, 40, 40) - 0.5, 0, 1) * engraved
            face = paint.over(
                face, np.minimum(1, ink * 1.5 + 0.3), glints * np.maximum(border, sheet[..., 3])
            )
            pieces.append(
                Thing(Kind.DISC, mesh, face, body, finish, finish, face_id=len(pieces), stands=True)
            )
    return pieces


def caps_and_coins(rng: Rng, assets: Assets) -> list[Thing]:
    tin = paint.coat(rng, paint.hsv(0.12, rng.uniform(0, 0.4), rng.uniform(0.5, 0.85)), 0.1)
    shiny, lacquer = Finish(1, 40, 0.8), any_finish(rng)
    liner = paint.coat(
        rng, paint.hsv(rng.uniform(0.1, 0.2), rng.uniform(0, 0.2), rng.uniform(0.65, 0.9)), 0.02
    )
    pieces = [
        Thing(
            Kind.DISC, meshes.crown_cap(True), liner, tin, any_finish(rng, 0.4), shiny, face_id=0, blank=True
        )
    ] * 3
    pieces.append(Thing(Kind.DISC, meshes.crown_cap(True), tin, tin, shiny, shiny, face_id=1, blank=True))
    for index in range(5):
        colour = paint.any_colour(rng) if index else paint.pale_colour(rng)
        ink = paint.ink_colour(rng) if colour.mean() > 0.5 else paint.pale_colour(rng)
        body = paint.over(paint.coat(rng, colour, 0.02), ink, paint.ring(0.68, 0.73) * rng.integers(2))
        face = paint.stamp(
            body, paint.placed(paint.artwork(rng, assets, 1, ink, 0.5)[0], rng.uniform(0.4, 0.65))
        )
        skirt = tin if rng.random() < 0.4 else body
        pieces.append(
            Thing(Kind.DISC, meshes.crown_cap(False), face, skirt, lacquer, shiny, face_id=2 + index)
        )
    return pieces + [coin(rng, assets, metal, 10 + metal) for metal in (0, 0, 1, 1, 2)]


def sweets(rng: Rng, assets: Assets) -> list[Thing]:
    pieces: list[Thing] = []
    finish = any_finish(rng)
    for index, hue in enumerate(rng.random() + np.cumsum(rng.uniform(0.03, 0.16, 8))):
        long = rng.uniform(1.1, 1.3) if rng.random() < 0.45 else rng.uniform(1, 1.06)
        shape = meshes.stretched(meshes.ball(), (long, 2 - long, (2 - long) * rng.uniform(0.6, 1)))
        colour, size = paint.hsv(hue, rng.uniform(0.5, 1), rng.uniform(0.3, 1)), rng.uniform(0.8, 1.1)
        for _ in range(2):
            body = paint.coat(rng, colour * rng.uniform(0.93, 1.05), 0.03)
            pieces.append(
                Thing(Kind.SWEET, shape, body, body, finish, finish, size * rng.normal(1, 0.04), index)
            )
    return pieces
