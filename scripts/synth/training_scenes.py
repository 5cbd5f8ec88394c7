"""Crowded little scenes for training: one invented set, seen on several tables under several lights."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from scripts.synth import things, tokens
from scripts.synth.assets import Assets
from scripts.synth.layout import Table, hand, resting_tilt
from scripts.synth.paint import Rng
from scripts.synth.render import Camera, lighting, render
from scripts.synth.stand_ins import stand_ins
from scripts.synth.surfaces import surface
from scripts.synth.things import Kind, Thing
from scripts.synth.truth import describe, printed_motifs
from scripts.synth.webcam import develop, webcam

VIEWS = 3
SCENE_WIDTH = 19  # in piece radii


class TrainingScene(NamedTuple):
    jpeg: bytes
    truth: np.ndarray


def _camera(rng: Rng) -> Camera:
    radius = float(np.exp(rng.uniform(np.log(11), np.log(34))))
    elevation = rng.uniform(19, 40) if rng.random() < 0.28 else min(90, rng.uniform(38, 95))
    roll = rng.uniform(0, 360) if elevation > 55 and rng.random() < 0.25 else rng.normal(0, 4)
    height = radius * (9 + 6 * np.sin(np.radians(elevation)))
    distance = rng.uniform(22 if elevation < 40 else 15, 65)
    return Camera(
        2 * round(radius * SCENE_WIDTH / 2),
        2 * round(height / 2),
        radius,
        distance,
        elevation,
        rng.uniform(0, 360),
        roll,
    )


def _pile_up(rng: Rng, table: Table, camera: Camera, scoring: tokens.Tokens) -> None:
    spot, kind = camera.table_spot(*rng.uniform(0, 1, 2)), rng.random()
    if kind < 0.12:
        table.box(tokens.box(rng, 3), scoring.handful(rng, int(rng.integers(8, 26))), spot)
    elif kind < 0.55:
        table.pile(scoring.handful(rng, int(rng.integers(3, 11)), 0.3), spot, rng.uniform(0.3, 1.6))


def _lay(rng: Rng, table: Table, camera: Camera, pieces: list[Thing], extras: list[Thing]) -> None:
    heaped, close = rng.choice([0, 0.12, 0.4]), rng.uniform(0.1, 0.8)
    count = int(rng.integers(11, 22) if rng.random() < 0.85 else rng.integers(1, 8))
    chosen = [pieces[index % len(pieces)] for index in rng.permutation(max(count, len(pieces)))[:count]]
    for thing in extras + chosen:
        tilt = 0.0
        if thing.kind == Kind.HALF_APPLE:
            tilt = resting_tilt(rng, str(rng.choice(["flat", "dome", "edge"], p=[0.45, 0.35, 0.2])))
        for _ in range(8):
            if (
                table.placed
                and thing.kind != Kind.CLUTTER
                and rng.random() < heaped * (1 if thing.body_id > 0 else 0.25)
            ):
                done = table.drop(thing, table.beside(rng.uniform(1.0, 1.9)), tilt)
            elif table.placed and camera.elevation < 50 and rng.random() < 0.5 * close:
                heading = np.arctan2(*camera.axes[2, 1::-1]) + rng.choice([0, np.pi]) + rng.normal(0, 0.35)
                done = table.put(
                    thing, table.beside(rng.uniform(1.8, 2.9), heading), tilt
                )  # one hides another
            elif table.placed and rng.random() < close:
                done = table.put(thing, table.beside(rng.uniform(1.8, 2.4)), tilt)
            else:
                done = table.put(thing, camera.table_spot(*rng.uniform(0.05, 0.95, 2)), tilt)
            if done:
                break


def training_scenes(seed: int, assets: Assets) -> list[TrainingScene]:
    rng = np.random.default_rng([2, seed])
    genuine = rng.random() < 0.8
    pieces = things.half_apples(rng, assets, pictures=8, halves=3) if genuine else stand_ins(rng, assets)
    scoring = tokens.tokens(rng, assets, pieces[-1], lookalike=0.5)
    made = []
    for _ in range(VIEWS):
        camera, table = _camera(rng), Table(rng)
        extras = [things.clutter(rng, assets) for _ in range(rng.choice([0, 0, 1, 2, 3]))]
        if genuine:
            _pile_up(rng, table, camera, scoring)
            extras += scoring.handful(rng, int(rng.integers(2, 7)), 0.45)
            extras += [things.coin(rng, assets, int(rng.integers(3))) for _ in range(rng.random() < 0.3)]
        _lay(rng, table, camera, pieces, extras)
        placed = table.placed
        if rng.random() < 0.17:
            palm = np.array([*camera.table_spot(*rng.uniform(0, 1, 2)), rng.uniform(2, 5)])
            placed += hand(rng, palm, rng.uniform(0, 2 * np.pi))
        camouflage = pieces[0].body.mean((0, 1)) if rng.random() < 0.1 else pieces[0].face[48, 12]
        unpainted = np.abs(pieces[0].body.mean((0, 1)) - pieces[0].face[48, 12]).max() < 0.1
        hidden = rng.random() < (0.5 if unpainted else 0.12)
        top = surface(rng, assets, camouflage if hidden else None)
        light, shown = render(placed, top, camera, lighting(rng, assets))
        truth = describe(placed, camera, shown)
        lens = webcam(rng, 2.0 if hidden else 0.8)
        lens = replace(lens, blur=min(lens.blur, camera.radius / 13))
        if rng.random() < 0.06:  # out of focus
            lens = replace(lens, blur=camera.radius * rng.uniform(0.04, 0.09))
        jpeg = develop(rng, light, lens)
        truth = np.concatenate([truth[truth["kind"] != Kind.HAND], printed_motifs(top, camera)])
        made.append(TrainingScene(jpeg, truth))
    return made
