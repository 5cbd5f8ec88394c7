"""Crowded little scenes for training: one invented set, seen on several tables under several lights."""

from __future__ import annotations

from typing import NamedTuple

import cv2
import numpy as np

from scripts.synth import things, variety
from scripts.synth.assets import Assets
from scripts.synth.exposure import expose
from scripts.synth.layout import Table, edge_tilt, hand, resting_tilt
from scripts.synth.paint import Rng
from scripts.synth.render import Camera
from scripts.synth.snacks import leaflet, snacks
from scripts.synth.stand_ins import stand_ins
from scripts.synth.surfaces import Surface
from scripts.synth.things import Kind, Thing
from scripts.synth.tokens import Tokens, box
from scripts.synth.truth import TRUTH

VIEWS = 3
SCENE_WIDTH = 22  # in piece radii
_MOST_MOTIFS, _BARE_SPOTS = 8, 10


class TrainingScene(NamedTuple):
    jpeg: bytes
    owners: bytes  # a PNG of the index of the thing at each pixel, plus one
    truth: np.ndarray


def training_scenes(rng: Rng, assets: Assets, traced: float) -> list[TrainingScene]:
    """`traced` is the chance that a scene is path-traced."""
    genuine = rng.random() < 0.7
    pieces = variety.any_half_apples(rng, assets, 7) if genuine else stand_ins(rng, assets)
    scoring = variety.any_tokens(rng, assets, pieces[-1]) if genuine else None
    fruit = snacks(rng, pieces[-1]) if genuine and rng.random() < 0.65 else []
    return [_scene(rng, assets, pieces, scoring, fruit, rng.random() < traced) for _ in range(VIEWS)]


def _scene(
    rng: Rng, assets: Assets, pieces: list[Thing], scoring: Tokens | None, fruit: list[Thing], traced: bool
) -> TrainingScene:
    camera, table = _camera(rng, 0.22 if scoring else 0.1), Table(rng)
    top, camouflaged = variety.any_top(rng, assets, pieces[rng.integers(len(pieces))])
    extras = [variety.any_clutter(rng, assets) for _ in range(rng.choice([0, 0, 1, 2, 3]))]
    extras += [fruit[at] for at in rng.permutation(len(fruit))[:6]]
    if scoring:
        _pile_up(rng, table, camera, scoring)
        extras += scoring.handful(rng, int(rng.integers(2, 8)), 0.55)
        extras += [things.coin(rng, assets, int(rng.integers(3))) for _ in range(rng.random() < 0.2)]
    _lay(rng, table, camera, top, pieces, extras)
    if scoring and rng.random() < 0.2:
        table.spread(leaflet(rng, pieces, camera.table_spot(*rng.uniform(0.1, 0.9, 2))))
    placed = table.placed
    if rng.random() < 0.12:
        palm = np.array([*camera.table_spot(*rng.uniform(0, 1, 2)), rng.uniform(2, 5)])
        placed += hand(rng, palm, rng.uniform(0, 2 * np.pi))
    light = variety.any_light(rng, assets, camera, top, traced)
    lens = variety.any_webcam(rng, camera.radius, dim=camouflaged and rng.random() < 0.5)
    jpeg, truth, shown = expose(rng, placed, top, camera, light, lens)
    owners = cv2.imencode(".png", (shown // 2 + 1).astype(np.uint8))[1].tobytes()
    return TrainingScene(jpeg, owners, np.concatenate([truth, _decoys(rng, top, camera, truth)]))


def _decoys(rng: Rng, top: Surface, camera: Camera, truth: np.ndarray) -> np.ndarray:
    """Records, as clutter, of spots to learn nothing from: prints, shadows, gaps and the bare table."""
    motifs = rng.permutation(np.reshape(top.motifs, (-1, 2))) / top.texels_per_radius
    printed = camera.project(np.column_stack([motifs, np.zeros(len(motifs))]))[:, :2]
    printed = printed[((printed > 0) & (printed < [camera.width, camera.height])).all(1)][:_MOST_MOTIFS]
    beside = rng.choice(truth["centre"], _BARE_SPOTS) + rng.normal(0, 1.2 * camera.radius, (_BARE_SPOTS, 2))
    spots = np.vstack([printed, beside, rng.uniform(0, [camera.width, camera.height], (_BARE_SPOTS // 2, 2))])
    records = np.zeros(len(spots), TRUTH)
    records["kind"], records["identity"], records["visible"] = Kind.CLUTTER, -1, 1
    records["centre"], records["radius"] = spots, camera.radius
    return records


def _camera(rng: Rng, low: float) -> Camera:
    """`low` is the chance that it is less than 40 degrees above the table."""
    radius = float(np.exp(rng.uniform(np.log(11), np.log(32))))
    elevation = rng.uniform(19, 40) if rng.random() < low else min(90, rng.uniform(38, 96))
    roll = rng.uniform(0, 360) if elevation > 55 and rng.random() < 0.25 else rng.normal(0, 4)
    height = radius * (10 + 6 * np.sin(np.radians(elevation)))
    distance = rng.uniform(22 if elevation < 40 else 15, 65)
    width, heading = 2 * round(radius * SCENE_WIDTH / 2), rng.uniform(0, 360)
    return Camera(width, 2 * round(height / 2), radius, distance, elevation, heading, roll)


def _pile_up(rng: Rng, table: Table, camera: Camera, scoring: Tokens) -> None:
    spot, kind = camera.table_spot(*rng.uniform(0, 1, 2)), rng.random()
    if kind < 0.13:
        table.box(box(rng, 3), scoring.handful(rng, int(rng.integers(12, 28)), 0.25), spot)
    elif kind < 0.45:
        table.pile(scoring.handful(rng, int(rng.integers(3, 11)), 0.3), spot, rng.uniform(0.3, 1.6))


def _tilt(rng: Rng, thing: Thing) -> float:
    if thing.kind == Kind.HALF_APPLE:
        return resting_tilt(rng, str(rng.choice(["flat", "dome", "edge"], p=[0.47, 0.35, 0.18])))
    return edge_tilt(rng) if thing.stands and rng.random() < 0.2 else 0.0


def _lay(
    rng: Rng, table: Table, camera: Camera, top: Surface, pieces: list[Thing], extras: list[Thing]
) -> None:
    heaped, close = rng.choice([0, 0, 0.12, 0.4]), rng.uniform(0, 0.75)
    count = int(rng.integers(11, 22) if rng.random() < 0.88 else rng.integers(1, 8))
    chosen = [pieces[index % len(pieces)] for index in rng.permutation(max(count, len(pieces)))[:count]]
    squares = np.array(top.motifs).reshape(-1, 2) / top.texels_per_radius
    on_squares = len(squares) > 0 and rng.random() < 0.5
    for thing in extras + chosen:
        tilt = _tilt(rng, thing)
        may_lean = thing.kind != Kind.CLUTTER and (thing.kind == Kind.HALF_APPLE or not tilt)
        for _ in range(8):
            spot = camera.table_spot(*rng.uniform(0.05, 0.95, 2))
            if on_squares and rng.random() < 0.7:
                nearest = squares[np.linalg.norm(squares - spot, axis=1).argmin()]
                done = table.put(thing, nearest + rng.normal(0, 0.15, 2), tilt)
            elif table.placed and may_lean and rng.random() < heaped * (1 if thing.body_id > 0 else 0.25):
                lean = 58 if thing.kind == Kind.HALF_APPLE else 30
                done = table.drop(thing, table.beside(rng.uniform(1.0, 1.9)), tilt, lean)
            elif table.placed and camera.elevation < 50 and rng.random() < 0.5 * close:  # one hides another
                heading = np.arctan2(*camera.axes[2, 1::-1]) + rng.choice([0, np.pi]) + rng.normal(0, 0.35)
                done = table.put(thing, table.beside(rng.uniform(1.8, 2.9), heading), tilt)
            elif table.placed and rng.random() < close:
                done = table.put(thing, table.beside(rng.uniform(1.8, 2.4)), tilt)
            else:
                done = table.put(thing, spot, tilt)
            if done:
                break
