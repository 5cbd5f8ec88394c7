"""Whole pictures of one family's game: the two calibration photos, and rolls of every kind."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import cv2
import numpy as np

from granny_cv.game.faces import HALF, PICTURES, WHOLE
from granny_cv.reading import EDGE
from scripts.synth import things
from scripts.synth.assets import Assets
from scripts.synth.exposure import expose
from scripts.synth.layout import Placed, Table, edge_tilt, hand, resting_tilt
from scripts.synth.paint import Rng
from scripts.synth.render import Camera, Lighting, lighting
from scripts.synth.rooms import Room, any_room
from scripts.synth.surfaces import Surface
from scripts.synth.things import Thing
from scripts.synth.tokens import Tokens
from scripts.synth.webcam import Webcam, white_balance

LABELS = (*PICTURES, HALF, HALF, HALF, HALF)
KINDS = {"roll": 0.74, "heap": 0.12, "edge": 0.06, "missing": 0.05, "hand": 0.03}
Mark = dict[str, Any]


@dataclass(frozen=True)
class Photo:
    """`expect` is "total", "reroll", "incomplete", or "either" for a roll that may be refused."""

    jpeg: bytes
    pieces: list[Mark]
    expect: str

    def image(self) -> np.ndarray:
        return np.asarray(cv2.imdecode(np.frombuffer(self.jpeg, np.uint8), cv2.IMREAD_COLOR))


@dataclass(frozen=True)
class Game:
    pieces: list[Thing]  # in the order of LABELS
    tokens: Tokens
    top: Surface
    camera: Camera
    light: Lighting | Room
    webcam: Webcam
    lying: Table | None = None  # what stays on the table between rolls
    wholes: list[Thing] = field(default_factory=list)  # for stand-ins: what each piece is when "dome up"

    def table(self, rng: Rng) -> Table:
        return self.lying.copy(rng) if self.lying else Table(rng)

    def relit(self, rng: Rng, assets: Assets) -> Game:
        brightness = self.webcam.brightness * rng.uniform(0.7, 1.25)
        lens = replace(self.webcam, tint=white_balance(rng), brightness=brightness)
        if isinstance(self.light, Room):
            return replace(self, light=any_room(rng, assets, self.camera, self.top.gloss), webcam=lens)
        return replace(self, light=lighting(rng, assets), webcam=lens)

    def shoved(self, rng: Rng, hard: float = 1) -> Game:
        camera = replace(
            self.camera,
            radius=max(11, self.camera.radius * np.exp(rng.uniform(-0.11, 0.11) * hard)),
            elevation=float(np.clip(self.camera.elevation + rng.normal(0, 4 * hard), 21, 90)),
            heading=self.camera.heading + rng.normal(0, 8 * hard),
        )
        return replace(self, camera=camera)

    def laid_out(self, rng: Rng, side: str) -> list[Placed]:
        """In two rows, with whatever was in their way cleared off."""
        table, away = Table(rng), self.camera.away
        right = np.array([away[1], -away[0]])
        for index in range(len(self.pieces)):
            spot = (
                right * (index % 4 - 1.5) * 3.1 + away * (2 if index < 4 else -2) + rng.uniform(-0.3, 0.3, 2)
            )
            piece, tilt = self._landed(rng, index, side)
            table.put(piece, spot, tilt if tilt > 90 else min(tilt, 8))
        return table.placed + [
            item
            for item in self.table(rng).placed
            if (np.abs(item.points[:, :2] @ np.column_stack([right, away])) > [6.5, 4]).any(1).all()
        ]

    def thrown(self, rng: Rng, kind: str, strays: int = 0, others: Sequence[Thing] = ()) -> list[Placed]:
        """`strays` is how many tokens are dropped among the pieces. The `others` land there too."""
        table, middle, spread = self.table(rng), rng.uniform(0.42, 0.58, 2), rng.uniform(2.2, 5)
        sides, before = list(rng.choice(["flat", "dome"], 8)), len(table.placed)
        order = rng.permutation(len(self.pieces))[kind == "missing" :]
        if kind == "edge":
            sides[order[0]] = "edge"
        landing = [self._landed(rng, index, sides[index]) for index in order]
        for thing, tilt in landing + [(one, 0) for one in (*self.tokens.handful(rng, strays, 0.4), *others)]:
            for attempt in range(200):
                if kind == "heap" and len(table.placed) >= before + 5 and attempt < 20 and not self.wholes:
                    done = table.drop(thing, table.beside(rng.uniform(1.4, 2.1)), tilt)
                elif kind == "heap" and len(table.placed) > before and attempt < 20:
                    done = table.put(thing, table.placed[-1].position[:2] + rng.normal(0, 1.7, 2), tilt)
                else:
                    spot = self.camera.table_spot(*middle) + rng.normal(0, spread, 2)
                    x, y, _ = self.camera.project(np.array([[*spot, 0.5]]))[0]
                    in_view = 0.08 < x / self.camera.width < 0.92 and 0.12 < y / self.camera.height < 0.88
                    done = in_view and table.put(thing, spot, tilt)
                if done:
                    break
        if kind == "hand":
            palm = np.array([*table.placed[-1].position[:2] + rng.normal(0, 3, 2), 4])
            return table.placed + hand(rng, palm, rng.uniform(0, 6.3))
        return table.placed

    def photo(self, rng: Rng, placed: list[Placed]) -> Photo:
        jpeg, truths, _ = expose(rng, placed, self.top, self.camera, self.light, self.webcam)
        labels = {id(piece): label for piece, label in zip(self.pieces, LABELS, strict=True)}
        labels |= {id(piece): WHOLE for piece in self.wholes}
        marks = []
        for item, truth in zip(placed, truths, strict=True):
            if id(item.thing) in labels:
                label = EDGE if 68 < item.tilt < 112 else WHOLE if item.tilt > 90 else labels[id(item.thing)]
                x, y = truth["face_centre"].tolist()
                figures = {"x": x, "y": y, "radius": float(truth["radius"]), "tilt": item.tilt}
                figures["outline_x"], figures["outline_y"] = truth["centre"].tolist()
                figures["visible"] = float(min(truth["visible"], truth["legible"] if label != EDGE else 1))
                about = {"label": label, "stand_in": item.thing.kind != things.Kind.HALF_APPLE}
                marks.append({name: round(value, 2) for name, value in figures.items()} | about)
        return Photo(jpeg, marks, _expectation(marks, len(self.pieces)))

    def _landed(self, rng: Rng, index: int, side: str) -> tuple[Thing, float]:
        if self.wholes and self.wholes[index].kind != things.Kind.HALF_APPLE:
            if side == "edge" and (thing := (self.wholes, self.pieces)[rng.integers(2)][index]).stands:
                return thing, edge_tilt(rng)
            return (self.wholes if side == "dome" else self.pieces)[index], 0
        return self.pieces[index], resting_tilt(rng, side)


def _expectation(marks: list[Mark], count: int) -> str:
    if sum(mark["visible"] > 0.02 for mark in marks) < count:
        return "incomplete"
    if any(mark["label"] == EDGE for mark in marks):
        return "reroll"
    return "total" if all(m["visible"] >= 0.8 and not 30 < m["tilt"] < 150 for m in marks) else "either"
