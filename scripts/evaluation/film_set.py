"""Cheap video of a table: a few rendered stills, from which the pieces and a hand are cut out and moved."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from granny_cv.game.faces import WHOLE
from scripts.synth.exposure import lit
from scripts.synth.games import LABELS, Game, Photo
from scripts.synth.layout import Placed, Table, hand, resting_tilt
from scripts.synth.paint import Rng
from scripts.synth.webcam import develop

_SHEETS = 2  # of all eight pieces, each way up
_REACH = 2.1  # radii: a cut-out holds its piece's shadow
_NOISE_TAKES = 4
_TRIES, _WIDEST = 20, 9.0


class NoRoom(Exception):
    """The camera's view is too full for eight pieces to lie in it."""


@dataclass(frozen=True)
class Lying:
    """One piece of the set, at a spot on the table in radii. `speed` is in radii a frame."""

    piece: int
    is_flat_up: bool
    take: int
    spot: np.ndarray
    speed: tuple[float, float] = (0, 0)

    @property
    def label(self) -> str:
        return LABELS[self.piece] if self.is_flat_up else WHOLE


@dataclass(frozen=True)
class _CutOut:
    """The first of its `layers` is how much it darkens what lies under it. The second is what it adds."""

    layers: np.ndarray
    anchor: np.ndarray  # its pixel that stands on the table
    nearness: float


class FilmSet:
    """One home under one light."""

    def __init__(self, rng: Rng, game: Game) -> None:
        self._rng, self._game, self.camera = rng, game, game.camera
        self._empty_light, _ = lit([], game.top, game.camera, game.light)
        light, shown = lit(game.table(rng).placed, game.top, game.camera, game.light)
        self._exposure = light[::8, ::8].mean()
        self._table, self._clutter = self._developed(light), shown >= 0
        self._pieces = {
            (piece, is_flat_up, take): cut_out
            for is_flat_up in (True, False)
            for take in range(_SHEETS)
            for piece, cut_out in enumerate(self._sheet(is_flat_up))
        }
        self._hand = self._cut_hand()
        spread = max(1.0, game.webcam.noise)
        self._noise = (
            rng.normal(0, spread, (len(light) + _NOISE_TAKES, *light.shape[1:])).round().astype(np.int8)
        )
        self._frames = 0

    def thrown(self, flat_up: Sequence[bool]) -> list[Lying]:
        spots = self.free_spots(len(flat_up), np.zeros(2), self._rng.uniform(2.5, 4.5))
        takes = self._rng.integers(_SHEETS, size=len(spots)).tolist()
        return [Lying(piece, *rest) for piece, rest in enumerate(zip(flat_up, takes, spots, strict=True))]

    def free_spots(self, count: int, middle: np.ndarray, spread: float) -> list[np.ndarray]:
        """About `spread` radii from the middle, or further if that is crowded."""
        for _ in range(_TRIES):
            spots: list[np.ndarray] = []
            for wider in np.geomspace(spread, _WIDEST, 600):
                spot = middle + self._rng.normal(0, wider, 2)
                spots += [spot] * self._is_free(spot, spots)
                if len(spots) == count:
                    return spots
        raise NoRoom

    def _is_free(self, spot: np.ndarray, others: Sequence[np.ndarray]) -> bool:
        """Whether a piece there would be in full view."""
        (x, y), radius = self.pixel(spot), self.camera.radius
        if not (
            3 * radius < x < self.camera.width - 3 * radius
            and 3 * radius < y < self.camera.height - 3 * radius
        ):
            return False
        round_it = (slice(round(at - 1.5 * radius), round(at + 1.5 * radius)) for at in (y, x))
        is_hidden = any(np.linalg.norm(self.pixel(other) - (x, y)) < 1.8 * radius for other in others)
        touches = any(np.linalg.norm(other - spot) < 2.1 for other in others)
        return not (is_hidden or touches or self._clutter[tuple(round_it)].any())

    def pixel(self, spot: np.ndarray) -> np.ndarray:
        return np.asarray(self.camera.project(np.array([[*spot, 0.5]]))[0, :2])

    def picture(self, pieces: Sequence[Lying], palm: np.ndarray | None = None) -> np.ndarray:
        image = self._table.copy()
        for one in sorted(pieces, key=lambda one: -one.spot @ self.camera.away):
            streak = self.pixel(one.spot + one.speed) - self.pixel(one.spot)
            self._paste(image, self._pieces[one.piece, one.is_flat_up, one.take], one.spot, 0.5 * streak)
        if palm is not None:
            self._paste(image, self._hand, palm, np.zeros(2))
        return image

    def frame(self, picture: np.ndarray, gain: float) -> np.ndarray:
        """No two in a row have the same noise."""
        self._frames += 1
        noise = self._noise[self._frames % _NOISE_TAKES :][: len(picture)]
        return np.asarray(cv2.addWeighted(picture, gain, noise, 1, 0, dtype=cv2.CV_8U))

    def _developed(self, light: np.ndarray) -> np.ndarray:
        """At the bare table's exposure, and with no noise, since each frame gets its own."""
        lens = self._game.webcam
        brightness = lens.brightness * light[::8, ::8].mean() / self._exposure
        return Photo(develop(self._rng, light, replace(lens, brightness=brightness, noise=0)), [], "").image()

    def _layers(self, placed: list[Placed]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        light, shown = lit(placed, self._game.top, self.camera, self._game.light)
        shade = np.sqrt(np.clip(light / np.maximum(self._empty_light, 1e-4), 0, 1))
        return self._developed(light).astype(np.float32), shade.astype(np.float32), shown

    def _sheet(self, is_flat_up: bool) -> list[_CutOut]:
        table, away = Table(self._rng), self.camera.away
        for piece, place in zip(self._game.pieces, self._rng.permutation(8), strict=True):
            spot = np.array([away[1], -away[0]]) * (place % 4 - 1.5) * 4.6 + away * (
                3.4 if place < 4 else -3.4
            )
            table.put(piece, spot, min(resting_tilt(self._rng, "flat"), 12) if is_flat_up else 180)
        image, shade, shown = self._layers(table.placed)
        cut_outs = []
        for index, item in enumerate(table.placed):
            *anchor, nearness = self.camera.project(np.array([[*item.position[:2], 0.5]]))[0]
            half = round(_REACH * self.camera.radius * self.camera.distance * nearness)
            size, middle = (2 * half + 1,) * 2, (float(anchor[0]), float(anchor[1]))
            cover = cv2.getRectSubPix((shown // 2 == index).astype(np.float32), size, middle)
            colour, dark = (cv2.getRectSubPix(layer, size, middle) for layer in (image, 1 - shade))
            fade = np.clip(4 - 4 * np.hypot(*np.mgrid[-half : half + 1, -half : half + 1]) / half, 0, 1)
            cut_outs.append(_cut_out(colour, dark * fade[..., None], cover, np.array([half, half]), nearness))
        return cut_outs

    def _cut_hand(self) -> _CutOut:
        away = self.camera.away
        image, shade, shown = self._layers(
            hand(self._rng, np.array([0, 0, 2.5]), np.arctan2(away[1], away[0]))
        )
        *anchor, nearness = self.camera.project(np.array([[0, 0, 0.5]]))[0]
        left, top, width, _ = cv2.boundingRect(((shown >= 0) | (shade.min(2) < 0.97)).astype(np.uint8))
        part = slice(top, None), slice(left, left + width)
        # The arm goes on beyond the picture, for when the hand reaches further in.
        colour, dark, cover = (
            cv2.copyMakeBorder(layer[part], 0, len(image) // 2, 0, 0, cv2.BORDER_REPLICATE)
            for layer in (image, 1 - shade, (shown >= 0).astype(np.float32))
        )
        return _cut_out(colour, dark, cover, np.array(anchor) - (left, top), nearness)

    def _paste(self, image: np.ndarray, cut_out: _CutOut, spot: np.ndarray, streak: np.ndarray) -> None:
        *at, nearness = self.camera.project(np.array([[*spot, 0.5]]))[0]
        scale, blur = nearness / cut_out.nearness, np.ceil(np.abs(streak) / 2)
        corner = np.array(at) - scale * cut_out.anchor
        far_corner = corner + scale * np.array(cut_out.layers.shape[2:0:-1])
        left, top = np.maximum(corner - blur, 0).astype(int)
        right, bottom = np.minimum(far_corner + blur, image.shape[1::-1]).astype(int)
        if right <= left or bottom <= top or scale > 3:
            return
        steps = np.linspace(-0.5, 0.5, 5 if blur.any() else 1) * blur.any()
        moves = [np.column_stack([scale * np.eye(2), corner + step * streak - (left, top)]) for step in steps]
        dark, colour = (
            np.mean(
                [cv2.warpAffine(layer, move, (right - left, bottom - top)) for move in moves], 0, np.float32
            )
            for layer in cut_out.layers
        )
        under = image[top:bottom, left:right]
        under[:] = cv2.convertScaleAbs(under * (1 - dark / 255) + colour)


def _cut_out(
    colour: np.ndarray, dark: np.ndarray, cover: np.ndarray, anchor: np.ndarray, nearness: float
) -> _CutOut:
    cover = cv2.GaussianBlur(cover, (0, 0), 0.6)[..., None]
    layers = np.stack([255 * (dark * (1 - cover) + cover), colour * cover])
    return _CutOut(layers.round().clip(0, 255).astype(np.uint8), anchor, nearness)
