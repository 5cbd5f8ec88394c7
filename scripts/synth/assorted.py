"""Stand-ins out of a kitchen drawer, where colour says nothing of the face, and the oddments beside them."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from scripts.synth import meshes, paint
from scripts.synth.assets import Assets
from scripts.synth.paint import Rng
from scripts.synth.stand_ins import dyes, grooves, logo, stand_ins
from scripts.synth.things import Kind, Thing, any_finish

_OF_A_FACE = 6  # things that play each face


def assorted(rng: Rng, assets: Assets) -> list[Thing]:
    """Caps: hollow side up, top up, or with one of four prints. Each face comes in several colours."""
    colours, spread = dyes(rng, int(rng.integers(2, 7))), rng.uniform(0, 0.15)
    height, finish = rng.uniform(0.45, 1.15), any_finish(rng, 0.9)
    prints = [logo(rng, assets, colours[0]) for _ in range(4)]
    pieces = []
    for face_id in range(2 + len(prints)):
        for _ in range(_OF_A_FACE):
            dye = colours[rng.integers(len(colours))]
            ribs = np.sin(paint.ANGLE * rng.integers(24, 70)) * paint.ring(0.9, 2) * rng.uniform(0, 0.16)
            closed, hollow = meshes.screw_cap(rng, height * np.exp(rng.normal(0, spread)))
            face = paint.coat(rng, dye, 0.01) * grooves(rng, 1 if face_id else 4)
            if face_id > 1:
                sheet = prints[face_id - 2]
                face = paint.stamp(
                    face, paint.in_ink(sheet[..., 3], np.full(3, 0.95 - 0.85 * (dye.mean() > 0.5)))
                )
            body, size = paint.coat(rng, dye, 0.01) * (1 + ribs[..., None]), np.exp(rng.normal(0, spread))
            cap = Thing(Kind.DISC, closed if face_id else hollow, face, body, finish, finish, size, face_id)
            pieces.append(replace(cap, blank=face_id < 2, stands=True))
    return pieces


def oddments(rng: Rng, assets: Assets, pieces: list[Thing]) -> list[Thing]:
    """Knobs and beads in the pieces' colours, and a few things from some other drawer."""
    made = []
    for _ in range(4):
        like = pieces[rng.integers(len(pieces))]
        coat = paint.coat(rng, (np.median(like.face, (0, 1)) * rng.uniform(0.75, 1.2, 3)).clip(0, 1), 0.03)
        ball = meshes.stretched(meshes.ball(), (1, rng.uniform(0.6, 1), rng.uniform(0.5, 1.3)))
        knob = meshes.disc(rng.uniform(0.3, 1.6), rng.uniform(0.03, 0.3))
        mesh, finish = knob if like.kind == Kind.SWEET else ball, any_finish(rng)
        made.append(Thing(Kind.CLUTTER, mesh, coat, coat, finish, finish, like.size * rng.uniform(0.7, 1.5)))
    others = stand_ins(rng, assets)
    strangers = [others[at] for at in rng.integers(len(others), size=2)]
    return made + [one for one in strangers if one.kind != pieces[0].kind]
