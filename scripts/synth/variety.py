"""More variety than the benchmark's homes have, so that no network can count on this renderer's habits."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from scripts.synth import meshes, paint, things
from scripts.synth.assets import Assets
from scripts.synth.paint import Rng
from scripts.synth.render import Camera, Lighting, lighting
from scripts.synth.rooms import Room, any_room
from scripts.synth.surfaces import Surface, game_board, surface
from scripts.synth.things import Finish, Kind, Thing, any_finish
from scripts.synth.tokens import Tokens, tokens
from scripts.synth.webcam import Webcam, webcam


def any_half_apples(rng: Rng, assets: Assets, pictures: int = 4) -> list[Thing]:
    pieces = things.half_apples(rng, assets, pictures, unpainted=0.15)
    if (shape := rng.random()) < 0.75:
        mesh = meshes.turned_half(rng) if shape < 0.5 else meshes.carved_half(rng)
        mesh = meshes.with_stem(rng, mesh, rng.random() < 0.08) if rng.random() < 0.3 else mesh
        pieces = [replace(piece, mesh=mesh) for piece in pieces]
    if rng.random() < 0.35:
        pieces = _reddened(rng, assets, pieces)
    if rng.random() < 0.2:  # varnished all over
        finish = any_finish(rng, 1.5)
        pieces = [replace(piece, face_finish=finish, body_finish=finish) for piece in pieces]
    grain = rng.uniform(0, 0.07) * (rng.random() < 0.6)
    return [_grained(rng, assets, piece, grain) for piece in pieces]


def _reddened(rng: Rng, assets: Assets, pieces: list[Thing]) -> list[Thing]:
    """Painted or stained red, as the real game's are said to be. The paint may creep round the rim."""
    red = paint.hsv(rng.normal(0, 0.015), rng.uniform(0.65, 0.97), rng.uniform(0.4, 0.92))
    stain, creep = rng.uniform(0.04, 0.2) * (rng.random() < 0.3), rng.uniform(0.85, 1.3)
    made = []
    for piece in pieces:
        body = paint.veneer(rng, assets, "wood", red * rng.uniform(0.93, 1.05), stain)
        body[:3, :3] = piece.body[:3, :3]
        face = paint.over(piece.face, red, paint.ring(creep, 3))
        made.append(replace(piece, body=body, face=face, body_id=things.DOME_ID))
    return made


def any_tokens(rng: Rng, assets: Assets, plain_half: Thing) -> Tokens:
    """Often so like the pieces that only their thickness gives them away."""
    made = tokens(rng, assets, plain_half, lookalike=0.55)
    whole, half = made.whole, made.half
    if rng.random() < 0.35:
        half = replace(whole, face=plain_half.face, face_id=half.face_id, face_finish=plain_half.face_finish)
        half = replace(half, body=plain_half.body) if rng.random() < 0.4 else half
    if rng.random() < 0.3:
        whole = replace(whole, face=paint.picture_of_a_dome(rng, plain_half.body))
        whole = replace(whole, body=plain_half.body * rng.uniform(0.5, 1)) if rng.random() < 0.5 else whole
    grain = rng.uniform(0, 0.06) * (rng.random() < 0.5)
    half = replace(half, plain=True)
    return Tokens(_grained(rng, assets, whole, grain), _grained(rng, assets, half, grain))


def _grained(rng: Rng, assets: Assets, thing: Thing, strength: float) -> Thing:
    if not strength:
        return thing
    grain = paint.veneer(rng, assets, str(rng.choice(["wood", "wood", "texture"])), np.ones(3), strength)
    return replace(thing, face=thing.face * grain, body=thing.body * grain)


def any_top(rng: Rng, assets: Assets, piece: Thing) -> tuple[Surface, bool]:
    """A table top, and whether it has the piece's own colour."""
    skin, flesh = np.median(piece.body[::8, ::8], (0, 1)), piece.face[48, 12]
    genuine = piece.kind == Kind.HALF_APPLE
    if rng.random() < (0.02 if genuine else 0.22):
        return game_board(rng, assets, flesh if rng.random() < 0.5 else None), False
    if rng.random() < (0.5 if genuine and np.abs(skin - flesh).max() < 0.12 else 0.12):
        return surface(rng, assets, skin if rng.random() < 0.3 else flesh), True
    if not genuine and rng.random() < 0.2:  # paper
        return surface(rng, assets, np.full(3, rng.uniform(0.6, 0.95))), False
    return surface(rng, assets), False


def any_clutter(rng: Rng, assets: Assets) -> Thing:
    kind = rng.random()
    if kind < 0.7:
        return things.clutter(rng, assets)
    body = paint.veneer(rng, assets, "photo", paint.any_colour(rng), rng.uniform(0.05, 0.3))
    finish = Finish(rng.random(), 30, rng.random() * (rng.random() < 0.5))
    if kind < 0.82:  # a folded cap
        mesh = meshes.stretched(
            meshes.halved(meshes.crown_cap(rng.random() < 0.5)), (rng.uniform(0.5, 0.9), 1.1, 1)
        )
    elif kind < 0.9:  # something crumpled
        ball = meshes.ball(8)
        mesh = replace(ball, points=ball.points * rng.uniform(0.3, 1.3, (len(ball.points), 1)))
        mesh = meshes.stretched(mesh, rng.uniform([1.3, 0.6, 0.3], [2.2, 1.2, 0.8]))
    else:  # a playing card
        mesh, body = meshes.block((2.6, 3.6, 0.03)), paint.coat(rng, paint.pale_colour(rng))
        pip = paint.in_ink(assets.glyphs(rng, "game-icons", 1)[0][..., 3], paint.ink_colour(rng))
        for shift in rng.uniform(-0.7, 0.7, (rng.integers(1, 8), 2)):
            body = paint.stamp(body, paint.placed(pip, 0.2, shift))
    return Thing(Kind.CLUTTER, mesh, body, body, finish, finish)


def any_light(rng: Rng, assets: Assets, camera: Camera, top: Surface, traced: bool) -> Lighting | Room:
    """From a window or a bare bulb, low over the table, to a white room with no shadows."""
    if traced:
        return any_room(rng, assets, camera, top.gloss)
    light = lighting(rng, assets)
    if rng.random() < 0.3:
        return light
    lamps, softness = light.lamps.copy(), light.softness.copy()
    window = rng.random() < 0.12
    key = rng.uniform(14, 35 if window else 88)
    rise = np.radians([key, rng.uniform(15, 80), *rng.uniform(18, 52, 5), rng.uniform(65, 88)])
    heading, level = np.arctan2(lamps[:, 1], lamps[:, 0]), np.cos(rise)
    lamps[:, :3] = np.column_stack([np.cos(heading) * level, np.sin(heading) * level, np.sin(rise)])
    lamps[:, 3:] *= np.exp(rng.normal(0, 0.4, (len(lamps), 1)))
    lamps[0, 3:] *= 4 if window else 1
    lamps[:, 3:] /= lamps[:, 3:].mean(1) @ lamps[:, 2]
    softness[0], softness[2:] = np.exp(rng.uniform(np.log(0.03), np.log(0.55))), rng.uniform(0.25, 0.7)
    contact = rng.uniform(-0.9, 0) if rng.random() < 0.75 else rng.uniform(0, 0.5)
    return replace(
        light, lamps=lamps, softness=softness, contact=contact, bounce=np.exp(rng.uniform(-0.6, 0.85))
    )


def any_webcam(rng: Rng, radius: float, dim: bool) -> Webcam:
    lens = webcam(rng, 2.5 if dim else 0.6)
    lens = replace(lens, blur=min(lens.blur, radius / 13), quality=int(rng.integers(45, 98)))
    if rng.random() < (0.35 if dim else 0.06):  # out of focus
        lens = replace(lens, blur=radius * rng.uniform(0.04, 0.09))
    if not dim and rng.random() < 0.12:  # pale faces burn out
        lens = replace(lens, brightness=rng.uniform(0.4, 0.75))
    return replace(
        lens,
        mosaic=rng.random() < 0.35,
        smoothing=np.exp(rng.uniform(2, 4.6)) * (rng.random() < 0.22),
        shadow_lift=rng.uniform(0, 0.5) * (rng.random() < 0.25),
        glare=rng.random() < 0.12,
        knee=rng.random() < 0.4,
    )
