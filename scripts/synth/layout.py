"""Where things come to rest: scattered, touching, heaped, on edge, and under a hand."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from scripts.synth import meshes, paint
from scripts.synth.paint import Rng
from scripts.synth.raster import draw_heights
from scripts.synth.things import Finish, Kind, Thing

_CELLS, _REACH = 8, 55  # the height map's cells a radius, and its half width in radii


@dataclass(frozen=True)
class Placed:
    thing: Thing
    rotation: np.ndarray
    position: np.ndarray

    @property
    def points(self) -> np.ndarray:
        return np.asarray(self.thing.mesh.points @ (self.rotation.T * self.thing.size) + self.position)

    @property
    def tilt(self) -> float:
        """0 degrees with the flat side up, 180 with it down."""
        return float(np.degrees(np.arccos(np.clip(self.rotation[2, 2], -1, 1))))


def turned(axis: tuple[float, float, float], angle: float) -> np.ndarray:
    return np.asarray(cv2.Rodrigues(np.array(axis, float) * angle)[0])


def tilted(rng: Rng, degrees: float) -> np.ndarray:
    heading, spin = rng.uniform(0, 2 * np.pi, 2)
    return np.asarray(
        turned((np.cos(heading), np.sin(heading), 0), np.radians(degrees)) @ turned((0, 0, 1), spin)
    )


def resting_tilt(rng: Rng, side: str) -> float:
    """For a half apple lying by itself "flat" side up, "dome" up or on its "edge"."""
    return {"flat": abs(rng.normal(0, rng.choice([4, 4, 13]))), "dome": 180, "edge": rng.uniform(76, 102)}[
        side
    ]


def edge_tilt(rng: Rng) -> float:
    """For a thick disc or a cap that stands on its rim."""
    return rng.uniform(86, 94)


class Table:
    """Things laid down one by one."""

    def __init__(self, rng: Rng) -> None:
        self.rng = rng
        self.placed: list[Placed] = []
        self._heights = np.zeros((2 * _REACH * _CELLS, 2 * _REACH * _CELLS), np.float32)
        self._footprints = np.empty((0, 4))  # x, y, radius, dome up

    def put(self, thing: Thing, spot: np.ndarray, tilt: float = 0) -> bool:
        """Stand it on the table, unless something is in the way."""
        reach = (
            thing.size * np.hypot(*thing.mesh.points[:, :2].T).max()
            if thing.kind == Kind.CLUTTER
            else thing.size
        )
        x, y, radius, dome = self._footprints.T
        # A dome can tuck under the overhang of a piece that is flat side up.
        tuck = np.where((dome != (tilt > 150)) & (thing.kind == Kind.HALF_APPLE), 0.88, 0.99)
        if (
            np.abs(spot).max() > _REACH - 10
            or (np.hypot(x - spot[0], y - spot[1]) < (radius + reach) * tuck).any()
        ):
            return False
        rotation = tilted(self.rng, tilt)
        lift = -(thing.mesh.points[thing.mesh.solid] @ rotation[2]).min() * thing.size
        self._add(Placed(thing, rotation, np.array([*spot, lift])), reach)
        return True

    def drop(self, thing: Thing, spot: np.ndarray, tilt: float, most_lean: float = 58) -> bool:
        """Let it fall on whatever is there, and lean the way that lets it lie lowest."""
        if np.abs(spot).max() > _REACH - 10:
            return False
        tries = []
        for lean in [0, *self.rng.uniform(most_lean / 7, most_lean, 7)]:
            rotation = tilted(self.rng, abs(tilt - lean))
            points = thing.mesh.points[thing.mesh.solid][::3] @ (rotation.T * thing.size)
            column, row = ((points[:, :2] + spot + _REACH) * _CELLS).astype(int).T
            lift = (self._heights[row, column] - points[:, 2]).max()
            tries.append((lift + points[:, 2].mean(), lift, rotation))
        height, lift, rotation = min(tries, key=lambda attempt: attempt[0])
        if height > 1.3:
            return False
        self._add(Placed(thing, rotation, np.array([*spot, lift])), thing.size)
        return True

    def pile(self, tokens: Sequence[Thing], spot: np.ndarray, spread: float) -> None:
        """Drop them about one spot, but on nothing that lay there before."""
        x, y, radius, _ = self._footprints.T
        for token in tokens:
            place = spot + self.rng.normal(0, spread, 2)
            if (np.hypot(x - place[0], y - place[1]) > radius + token.size).all():
                self.drop(token, place, 0, most_lean=24)

    def box(self, box: Thing, tokens: Sequence[Thing], spot: np.ndarray) -> bool:
        """Stand an open box on the table, with the tokens in it."""
        if not self.put(box, spot):
            return False
        inside, frame = box.mesh.points[:, :2].max(0) - 1.6, self.placed[-1].rotation[:2, :2]
        for token in tokens:
            self.drop(token, spot + frame @ self.rng.uniform(-inside, inside), 0, most_lean=24)
        return True

    def spread(self, sheets: Sequence[Placed]) -> None:
        """Paper lies under everything, and is in nothing's way."""
        self.placed[:0] = sheets

    def copy(self, rng: Rng) -> Table:
        table = Table(rng)
        table.placed, table._heights = list(self.placed), self._heights.copy()
        table._footprints = self._footprints
        return table

    def beside(self, distance: float, heading: float | None = None) -> np.ndarray:
        """A spot that far from one of the last few things."""
        heading = self.rng.uniform(0, 2 * np.pi) if heading is None else heading
        other = self.placed[-1 - self.rng.integers(min(len(self.placed), 5))]
        return np.asarray(other.position[:2] + distance * np.array([np.cos(heading), np.sin(heading)]))

    def _add(self, placed: Placed, reach: float) -> None:
        self.placed.append(placed)
        self._footprints = np.vstack([self._footprints, [*placed.position[:2], reach, placed.tilt > 150]])
        points = placed.points
        points[:, :2] = (points[:, :2] + _REACH) * _CELLS
        draw_heights(self._heights, points, placed.thing.mesh.triangles)


def hand(rng: Rng, palm: np.ndarray, heading: float) -> list[Placed]:
    """A hand and forearm, with the palm at (x, y, z) and the fingers pointing along `heading`."""
    scale = rng.uniform(0.65, 1.15)
    tone = paint.hsv(rng.uniform(0.025, 0.085), rng.uniform(0.22, 0.6), rng.uniform(0.35, 0.97))
    skin, finish = paint.coat(rng, tone, 0.04), Finish(0.2, 10)
    frame = turned((0, 0, 1), heading) @ turned((1, 0, 0), rng.normal(0, 0.3))
    parts: list[Placed] = []

    def limb(
        start: np.ndarray, way: np.ndarray, radii: tuple[float, float], length: float, cover: np.ndarray
    ) -> np.ndarray:
        way = frame @ way / np.linalg.norm(way)
        side = np.cross([0.01, 0, 1], way)
        side /= np.linalg.norm(side)
        thing = Thing(Kind.HAND, meshes.capsule(*radii, length), cover, cover, finish, finish, scale)
        parts.append(Placed(thing, np.column_stack([side, np.cross(way, side), way]), start))
        return np.asarray(start + way * length * scale)

    back = meshes.stretched(meshes.ball(14), (4, 3.2, 1.25))
    parts.append(Placed(Thing(Kind.HAND, back, skin, skin, finish, finish, scale), frame, palm))
    wrist = limb(
        palm - frame[:, 0] * 2.5 * scale, np.array([-1, 0, 0.2]), (1.9, 2.2), rng.uniform(3, 12), skin
    )
    sleeve = skin if rng.random() < 0.6 else paint.coat(rng, paint.any_colour(rng), 0.1)
    for _ in range(3):
        wrist = limb(wrist, np.array([-1, 0, 0.15]), (2.4, 2.6), 6, sleeve)
    curl, spread = rng.uniform(0, 0.8), rng.uniform(0, 0.13)
    for across, length in ((-2.2, 1.5), (-0.75, 1.9), (0.75, 2.1), (2.2, 1.9), (2.9, 1.6)):
        thumb = across > 2.5
        joint = palm + frame @ np.array([-0.8 if thumb else 2.6, across * 0.9, 0]) * scale
        bend = curl * rng.uniform(0.6, 1.3)
        for step in range(3):
            way = np.array([np.cos(bend * step), 0.8 if thumb else across * spread, -np.sin(bend * step)])
            joint = limb(
                joint, way, (0.8 - 0.07 * step, 0.73 - 0.07 * step), length * (1 - 0.15 * step), skin
            )
    return parts
