"""Whole 720p pictures of one family's game: the two calibration photos, and rolls of every kind."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from granny_cv.game.faces import HALF, PICTURES, WHOLE
from granny_cv.reading import EDGE
from scripts.scenes import things
from scripts.scenes.assets import Assets
from scripts.scenes.layout import Placed, Table, hand, resting_tilt
from scripts.scenes.paint import Rng
from scripts.scenes.render import Camera, Lighting, lighting, render
from scripts.scenes.surfaces import Surface, surface
from scripts.scenes.things import Thing
from scripts.scenes.truth import describe
from scripts.scenes.webcam import Webcam, develop, webcam, white_balance

LABELS = (*PICTURES, HALF, HALF, HALF, HALF)
KINDS = {"roll": 0.74, "heap": 0.12, "edge": 0.06, "missing": 0.05, "hand": 0.03}
DRILL_KINDS = {"roll": 0.45, "heap": 0.25, "edge": 0.24, "hand": 0.06}  # more of what is hard to judge


@dataclass(frozen=True)
class Photo:
    """`expect` is "total", "reroll", "incomplete", or "either" for a roll that may be refused."""

    jpeg: bytes
    pieces: list[dict]
    expect: str


@dataclass(frozen=True)
class Game:
    pieces: list[Thing]  # in the order of LABELS
    tokens: list[Thing]
    top: Surface
    camera: Camera
    light: Lighting
    webcam: Webcam
    mess: int = 0  # further coins and other clutter on the table

    def moved(self, rng: Rng, assets: Assets) -> Game:
        """Later in the evening: other light, and the laptop has been shoved."""
        camera = replace(
            self.camera,
            radius=self.camera.radius * rng.uniform(0.9, 1.12),
            elevation=float(np.clip(self.camera.elevation + rng.normal(0, 4), 22, 90)),
            heading=self.camera.heading + rng.normal(0, 10),
        )
        lens = replace(
            self.webcam, tint=white_balance(rng), brightness=self.webcam.brightness * rng.uniform(0.7, 1.25)
        )
        return replace(self, camera=camera, light=lighting(rng, assets), webcam=lens)

    def made_harder(self, rng: Rng, assets: Assets) -> Game:
        """For drills: more mess, and often tokens or a table in the pieces' own colour, or a changed set."""
        harder, change = replace(self, mess=int(rng.integers(6))), rng.random()
        if rng.random() < 0.15:
            harder = replace(harder, tokens=things.lookalike_tokens(rng, assets, self.pieces[0]))
        if change < 0.25:
            piece, lens = self.pieces[0], webcam(rng, 4.0)
            colour = piece.body.mean((0, 1)) if rng.random() < 0.5 else piece.face[48, 12]
            return replace(
                harder, top=surface(rng, assets, colour), webcam=replace(lens, blur=rng.uniform(0.7, 1.7))
            )
        if change < 0.35:
            return harder._with_stand_in(rng, assets) if change < 0.32 else harder._of_counters(rng, assets)
        return harder

    def _with_stand_in(self, rng: Rng, assets: Assets) -> Game:
        """One piece is lost, and a counter, cap or coin plays its part."""
        family = things.counters(rng, assets) if rng.random() < 0.5 else things.caps_and_coins(rng, assets)
        pieces, lost = list(self.pieces), rng.integers(len(self.pieces))
        size, part = rng.uniform(0.8, 1.15), pieces[lost].face_id
        pieces[lost] = replace(family[rng.integers(len(family))], size=size, face_id=part)
        return replace(self, pieces=pieces)

    def _of_counters(self, rng: Rng, assets: Assets) -> Game:
        """A home-made set of flat discs."""
        family = things.counters(rng, assets)
        return replace(self, pieces=[replace(family[p.face_id], face_id=p.face_id) for p in self.pieces])

    def laid_out(self, rng: Rng, side: str) -> list[Placed]:
        table = Table(rng)
        right = self.camera.axes[0, :2] / np.linalg.norm(self.camera.axes[0, :2])
        away = np.array([-right[1], right[0]])
        for index, piece in enumerate(self.pieces):
            spot = (
                right * (index % 4 - 1.5) * 3.1 + away * (2 if index < 4 else -2) + rng.uniform(-0.3, 0.3, 2)
            )
            table.put(piece, spot, 180 if side == "dome" else rng.uniform(0, 8))
        return table.placed

    def thrown(self, rng: Rng, assets: Assets, kind: str, sides: list[str] | None = None) -> list[Placed]:
        table = Table(rng)
        sides = sides or list(rng.choice(["flat", "dome"], 8))
        order = rng.permutation(len(self.pieces))[kind == "missing" :]
        if kind == "edge":
            sides[order[0]] = "edge"
        middle, spread = rng.uniform(0.42, 0.58, 2), rng.uniform(2.2, 5)
        for index in order:
            piece, tilt = self.pieces[index], resting_tilt(rng, sides[index])
            for attempt in range(200):
                if kind == "heap" and table.placed and attempt < 20:
                    done = table.drop(piece, table.beside(rng.uniform(1.4, 2.1)), tilt)
                else:
                    spot = self.camera.table_spot(*middle) + rng.normal(0, spread, 2)
                    x, y, _ = self.camera.project(np.array([[*spot, 0.5]]))[0]
                    in_view = 0.08 < x / self.camera.width < 0.92 and 0.12 < y / self.camera.height < 0.88
                    done = in_view and table.put(piece, spot, tilt)
                if done:
                    break
        extras = [self.tokens[rng.integers(len(self.tokens))] for _ in range(rng.choice([0, 3, 9]))]
        extras += [things.coin(rng, assets, int(rng.integers(3))) for _ in range(self.mess // 2)]
        for extra in extras + [things.clutter(rng, assets) for _ in range(rng.integers(3) + self.mess)]:
            table.put(extra, self.camera.table_spot(rng.uniform(0.1, 0.9), rng.uniform(0.2, 0.9)))
        if kind == "hand":
            return table.placed + hand(
                rng, np.array([*table.placed[0].position[:2] + rng.normal(0, 3, 2), 4]), rng.uniform(0, 6.3)
            )
        return table.placed

    def photo(self, rng: Rng, placed: list[Placed]) -> Photo:
        light, shown = render(placed, self.top, self.camera, self.light)
        marks = []
        for item, truth in zip(placed, describe(placed, self.camera, shown), strict=True):
            if any(item.thing is piece for piece in self.pieces):
                label = (
                    EDGE if 68 < item.tilt < 112 else WHOLE if item.tilt > 90 else LABELS[item.thing.face_id]
                )
                x, y = truth["face_centre"].tolist()
                figures = {"x": x, "y": y, "radius": float(truth["radius"]), "tilt": item.tilt}
                figures["outline_x"], figures["outline_y"] = truth["centre"].tolist()
                figures["visible"] = float(min(truth["visible"], truth["legible"] if label != EDGE else 1))
                marks.append({name: round(value, 2) for name, value in figures.items()} | {"label": label})
        return Photo(develop(rng, light, self.webcam), marks, _expectation(marks, len(self.pieces)))


def _expectation(marks: list[dict], count: int) -> str:
    if sum(mark["visible"] > 0.02 for mark in marks) < count:
        return "incomplete"
    if any(mark["label"] == EDGE for mark in marks):
        return "reroll"
    return "total" if all(m["visible"] >= 0.8 and not 30 < m["tilt"] < 150 for m in marks) else "either"


def game(rng: Rng, assets: Assets) -> Game:
    pieces = things.half_apples(rng, assets)
    elevation = rng.uniform(24, 40) if rng.random() < 0.15 else rng.uniform(40, 90)
    radius = rng.uniform(26, 40) if elevation < 40 else rng.uniform(19, 38)
    camera = Camera(
        1280, 720, radius, rng.uniform(950, 1350) / radius, elevation, rng.uniform(0, 360), rng.normal(0, 2)
    )
    top = surface(rng, assets, pieces[0].face[48, 12] if rng.random() < 0.1 else None)
    return Game(
        pieces, things.tokens(rng, assets, pieces[0]), top, camera, lighting(rng, assets), webcam(rng, 0.5)
    )
