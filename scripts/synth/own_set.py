"""A set with the project's own faces, on a drawn table. It holds nobody else's art, so it can ship."""

from __future__ import annotations

from dataclasses import replace

import cv2
import numpy as np
import resvg_py

from granny_cv.bundled import calibration_dir
from scripts.synth import meshes, paint
from scripts.synth.games import LABELS, Game
from scripts.synth.paint import Rng
from scripts.synth.render import Camera, Lighting
from scripts.synth.surfaces import Surface
from scripts.synth.things import Finish, Kind, Thing
from scripts.synth.tokens import Tokens
from scripts.synth.webcam import Webcam


def face_png(label: str, size: int) -> bytes:
    svg = (calibration_dir() / "faces" / f"{label}.svg").read_text()
    return bytes(resvg_py.svg_to_bytes(svg, width=size, height=size, skip_system_fonts=True))


def _printed(rng: Rng, label: str) -> np.ndarray:
    drawing = cv2.imdecode(np.frombuffer(face_png(label, paint.SIZE), np.uint8), cv2.IMREAD_UNCHANGED)
    sheet = paint.placed(np.asarray(drawing) / np.float32(255), 0.92)
    return paint.stamp(paint.coat(rng, paint.hsv(0.12, 0.14, 0.94), 0.008), sheet)


def _tabletop(rng: Rng) -> Surface:
    grain = 0.035 * paint.cloud(rng, 1024, 1024, 260, 10) + 0.04 * paint.cloud(rng, 1024, 1024, 22, 3)
    return Surface(
        cv2.convertScaleAbs(paint.hsv(0.075, 0.48, 0.66) * (1 + grain[..., None]), alpha=255), 22, 0.15
    )


def _kitchen_light() -> Lighting:
    heading, rise = np.array([2.3, 5.0, *np.arange(6) * 1.26]), np.radians([55, 50, 42, 42, 42, 42, 42, 86])
    ways = np.column_stack([np.cos(heading) * np.cos(rise), np.sin(heading) * np.cos(rise), np.sin(rise)])
    power = np.array([0.6, 0.12, *[0.09] * 6])[:, None] * np.ones(3)
    softness = np.array([0.15, 0.3, *[0.42] * 6])
    return Lighting(np.hstack([ways, power]), softness, np.ones((8, 8, 3), np.float32), np.ones((4, 4)), 0.3)


def own_game(rng: Rng) -> Game:
    mesh, skin = (
        meshes.half_apple(np.random.default_rng(5)),
        paint.coat(rng, paint.hsv(0.25, 0.8, 0.72), 0.02),
    )
    matte, lacquer = Finish(0.1, 20), Finish(0.6, 70)
    pieces = [
        Thing(Kind.HALF_APPLE, mesh, _printed(rng, label), skin, matte, lacquer, face_id=index)
        for index, label in enumerate(LABELS)
    ]
    card = paint.coat(rng, paint.hsv(0.12, 0.1, 0.9))
    printed = paint.over(card, paint.hsv(0, 0.85, 0.8), paint.ring(-1, 0.7))
    token = Thing(Kind.DISC, meshes.disc(0.12), printed, card, matte, matte, 0.9)
    half = replace(token, face=paint.over(pieces[-1].face, paint.hsv(0, 0.85, 0.8), paint.ring(0.86, 3)))
    webcam = Webcam(0.27, np.ones(3), 0.55, (0, 0), 1.2, 0.5, 0.15, 1.0, 0.3, 84)
    camera = Camera(1280, 720, 36, 32, 60)
    return Game(pieces, Tokens(token, half), _tabletop(rng), camera, _kitchen_light(), webcam)


def with_lookalike_tokens(rng: Rng, game: Game) -> Game:
    """Apples cut out of card in the pieces' own green, and half tokens with the plain halves' own print."""
    piece, green = game.pieces[-1], paint.hsv(0.25, 0.8, 0.72)
    mesh = meshes.disc(0.12, outline=meshes.apple_outline(rng, 1))
    whole = replace(game.tokens.whole, mesh=mesh, face=paint.shaded_ball(rng, green), body=piece.body, size=1)
    return replace(
        game, tokens=Tokens(whole, replace(whole, face=paint.over(piece.face, green, paint.ring(0.9, 3))))
    )
