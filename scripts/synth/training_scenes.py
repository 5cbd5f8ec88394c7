"""Crowded little scenes for training: one invented set, seen on several tables under several lights."""

from __future__ import annotations

from typing import NamedTuple

import cv2
import numpy as np

from scripts.synth import things, tokens, variety
from scripts.synth.assets import Assets
from scripts.synth.layout import Table, edge_tilt, hand, resting_tilt
from scripts.synth.paint import Rng
from scripts.synth.render import Camera, render
from scripts.synth.stand_ins import stand_ins
from scripts.synth.surfaces import Surface, game_board, surface
from scripts.synth.things import Kind, Thing
from scripts.synth.truth import TRUTH, describe, printed_motifs
from scripts.synth.webcam import develop

VIEWS = 3
WIDTH, HEIGHT = 384, 288
_FARTHEST = 15  # radii from the middle; shadow maps grow with it


class TrainingScene(NamedTuple):
    """The truth lists the round things, then clutter and other places that might pass for one."""

    image: np.ndarray
    truth: np.ndarray
    radius: float  # of a piece in the middle, in pixels


def training_scenes(seed: int, assets: Assets) -> list[TrainingScene]:
    rng = np.random.default_rng([2, seed])
    genuine = rng.random() < 0.66
    pieces = variety.any_half_apples(rng, assets) if genuine else stand_ins(rng, assets)
    scoring = variety.any_tokens(rng, assets, pieces[-1]) if genuine else None
    return [_scene(rng, assets, pieces, scoring) for _ in range(VIEWS)]


def _scene(rng: Rng, assets: Assets, pieces: list[Thing], scoring: tokens.Tokens | None) -> TrainingScene:
    camera, table = _camera(rng, scoring is not None), Table(rng)
    top, camouflaged = _top(rng, assets, pieces[rng.integers(len(pieces))])
    extras = [variety.any_clutter(rng, assets) for _ in range(rng.choice([0, 0, 1, 2, 3]))]
    if scoring:
        _pile_up(rng, table, camera, scoring)
        extras += scoring.handful(rng, int(rng.integers(2, 9)), 0.5)
        extras += [things.coin(rng, assets, int(rng.integers(3))) for _ in range(rng.random() < 0.2)]
    if rng.random() < 0.03:  # a photograph, with nothing on it
        top = Surface(assets.picture(rng, str(rng.choice(["photo", "texture"]))), rng.uniform(10, 40), 0)
    else:
        _lay(rng, table, camera, top, pieces, extras)
    placed = table.placed
    if reaching := rng.random() < 0.12:
        placed += hand(rng, np.array([*_spot(rng, camera), rng.uniform(2, 5)]), rng.uniform(0, 2 * np.pi))
    traced = not reaching and rng.random() < 0.8  # a relief cannot hold a hand over a piece
    light, shown = render(placed, top, camera, variety.any_lighting(rng, assets, traced))
    light = variety.with_spill(rng, light, shown, camera.radius)
    jpeg = develop(rng, light, variety.any_webcam(rng, camera.radius, camouflaged and rng.random() < 0.7))
    image = np.asarray(cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR))
    if rng.random() < 0.15:  # a denoiser's smear
        image = cv2.bilateralFilter(image, 5, rng.uniform(15, 60), 2)
    truth = describe(placed, camera, shown)
    if rng.random() < 0.08:
        image = _paint_out(rng, image, truth)
    found = truth[(truth["kind"] < Kind.CLUTTER) & (truth["visible"] > 0.02)]
    clutter = [truth[(truth["kind"] == Kind.CLUTTER) & (truth["visible"] > 0.5)], printed_motifs(top, camera)]
    decoys = _decoys(rng, image, found, [each["centre"] for each in clutter], camera.radius)
    return TrainingScene(image, np.concatenate([found, decoys]), camera.radius)


def _camera(rng: Rng, genuine: bool) -> Camera:
    radius = float(np.exp(rng.uniform(np.log(11 if genuine else 13), np.log(34))))
    elevation = (
        rng.uniform(19, 40) if rng.random() < (0.25 if genuine else 0.1) else min(90, rng.uniform(38, 97))
    )
    roll = rng.uniform(0, 360) if elevation > 55 and rng.random() < 0.25 else rng.normal(0, 4)
    focal_length = rng.uniform(650 if elevation < 40 else 380, 1400)
    return Camera(WIDTH, HEIGHT, radius, focal_length / radius, elevation, rng.uniform(0, 360), roll)


def _top(rng: Rng, assets: Assets, piece: Thing) -> tuple[Surface, bool]:
    """A table top, and whether it has the piece's own colour."""
    skin, flesh = np.median(piece.body[::8, ::8], (0, 1)), piece.face[48, 12]
    genuine = piece.kind == Kind.HALF_APPLE
    if rng.random() < (0.02 if genuine else 0.22):
        return game_board(rng, assets, flesh if rng.random() < 0.5 else None), False
    if rng.random() < (0.45 if genuine and np.abs(skin - flesh).max() < 0.12 else 0.14):
        return surface(rng, assets, skin if rng.random() < 0.3 else flesh), True
    if not genuine and rng.random() < 0.2:  # paper
        return surface(rng, assets, np.full(3, rng.uniform(0.6, 0.95))), False
    return surface(rng, assets), False


def _spot(rng: Rng, camera: Camera) -> np.ndarray:
    spot = camera.table_spot(*rng.uniform(0.05, 0.95, 2))
    return np.asarray(spot * min(1, _FARTHEST * rng.uniform(0.6, 1) / (np.linalg.norm(spot) + 1e-6)))


def _pile_up(rng: Rng, table: Table, camera: Camera, scoring: tokens.Tokens) -> None:
    spot, kind = _spot(rng, camera), rng.random()
    if kind < 0.13:
        table.box(tokens.box(rng, 3), scoring.handful(rng, int(rng.integers(8, 20))), spot)
    elif kind < 0.52:
        table.pile(scoring.handful(rng, int(rng.integers(3, 14)), 0.3), spot, rng.uniform(0.3, 1.6))


def _tilt(rng: Rng, thing: Thing) -> float:
    if thing.kind == Kind.HALF_APPLE:
        return resting_tilt(rng, str(rng.choice(["flat", "dome", "edge"], p=[0.48, 0.35, 0.17])))
    return edge_tilt(rng) if thing.stands and rng.random() < 0.2 else 0.0


def _lay(
    rng: Rng, table: Table, camera: Camera, top: Surface, pieces: list[Thing], extras: list[Thing]
) -> None:
    heaped, close = rng.choice([0, 0, 0.12, 0.4]), rng.uniform(0, 0.75)
    count = int(rng.uniform(220, 400) / camera.radius if rng.random() < 0.9 else rng.integers(1, 8))
    chosen = [pieces[index % len(pieces)] for index in rng.permutation(max(count, len(pieces)))[:count]]
    squares = np.array(top.motifs).reshape(-1, 2) / top.texels_per_radius
    on_squares = len(squares) > 0 and rng.random() < 0.5
    for thing in extras + chosen:
        tilt = _tilt(rng, thing)
        may_lean = thing.kind != Kind.CLUTTER and (thing.kind == Kind.HALF_APPLE or not tilt)
        for _ in range(8):
            if on_squares and rng.random() < 0.7:
                nearest = np.linalg.norm(squares - _spot(rng, camera), axis=1).argmin()
                done = table.put(thing, squares[nearest] + rng.normal(0, 0.15, 2), tilt)
            elif table.placed and may_lean and rng.random() < heaped * (1 if thing.body_id > 0 else 0.25):
                lean = 58 if thing.kind == Kind.HALF_APPLE else 30
                done = table.drop(thing, table.beside(rng.uniform(1.0, 1.9)), tilt, lean)
            elif table.placed and camera.elevation < 50 and rng.random() < 0.5 * close:  # one hides another
                heading = np.arctan2(*camera.axes[2, 1::-1]) + rng.choice([0, np.pi]) + rng.normal(0, 0.35)
                done = table.put(thing, table.beside(rng.uniform(1.8, 2.9), heading), tilt)
            elif table.placed and rng.random() < close:
                done = table.put(thing, table.beside(rng.uniform(1.8, 2.4)), tilt)
            else:
                done = table.put(thing, _spot(rng, camera), tilt)
            if done:
                break


def _paint_out(rng: Rng, image: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """Leave smudges where some lone things lay, and mark them in `truth` as clutter."""
    apart = np.linalg.norm(truth["centre"][:, None] - truth["centre"], axis=2)
    lone = (
        ((apart < 2.5 * truth["radius"]).sum(1) == 1)
        & (truth["kind"] < Kind.CLUTTER)
        & (truth["visible"] > 0.9)
    )
    mask = np.zeros(image.shape[:2], np.uint8)
    for index in rng.permutation(np.flatnonzero(lone))[:3]:
        reach = round(truth["radius"][index] * rng.uniform(1.25, 1.5))
        cv2.circle(mask, truth["centre"][index].astype(int).tolist(), reach, 255, -1)
        truth["kind"][index] = Kind.CLUTTER
    return cv2.inpaint(image, mask, 3, cv2.INPAINT_TELEA)


def _decoys(
    rng: Rng, image: np.ndarray, found: np.ndarray, clutter: list[np.ndarray], radius: float
) -> np.ndarray:
    """Places with no piece that a detector might fall for: clutter, prints, blots, a piece's side."""
    step = round(radius / 3)
    small = image[::step, ::step].astype(np.float32)
    blots = np.abs(cv2.blur(small, (4, 4)) - cv2.blur(small, (10, 10))).sum(2)
    rows, columns = np.nonzero(blots == cv2.dilate(blots, np.ones((5, 5))))
    strongest = np.argsort(-blots[rows, columns] * rng.uniform(0.4, 1, len(rows)))
    sides = rng.permutation(found["centre"]) + rng.normal(0, 0.7 * radius, (len(found), 2))
    sorts = [
        *map(rng.permutation, clutter),
        np.column_stack([columns, rows])[strongest] * step - step / 2,
        sides,
    ]
    places = []
    for sort, most in zip(sorts, (3, 3, 1, 1), strict=True):
        apart = np.linalg.norm(sort[:, None] - found["centre"], axis=2) / found["radius"]
        places += list(sort[(apart > 0.85).all(1)][:most])
    decoys = np.zeros(len(places), TRUTH)
    decoys["kind"], decoys["identity"], decoys["visible"] = Kind.CLUTTER, -1, 1
    decoys["centre"], decoys["radius"] = (
        np.reshape(places, (-1, 2)),
        radius * rng.uniform(0.65, 1.35, len(places)),
    )
    return decoys
