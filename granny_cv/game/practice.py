"""Rolls to practise on, thrown by a generator that the caller gives."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal, Protocol

from granny_cv.game.faces import HALF, WHOLE, piece_count
from granny_cv.game.rounds import APPLE, GRANNY_APPLES, Call
from granny_cv.game.scoring import Rules, score
from granny_cv.game.verdict import Verdict, judge, typed_reading
from granny_cv.reading import Piece, Reading

Level = Literal["wholes", "halves", "pictures"]

_EASY_FACES: dict[Level, tuple[str, ...]] = {"wholes": (WHOLE,), "halves": (WHOLE, HALF)}
_CELL, _RADIUS, _STRAY, _MARGIN = 240, 72, 16, 30  # so that pieces never touch, and leave room for tags


class Generator(Protocol):
    def random(self) -> float: ...


@dataclass(frozen=True)
class Keypad:
    """What an answer may need. It is the same for every roll of a level, so it gives nothing away."""

    most: int  # whole apples
    half: bool
    minus: bool
    granny_apples: bool


@dataclass(frozen=True)
class Guess:
    wholes: int = 0
    half: bool = False
    minus: bool = False
    granny_apples: bool = False

    @property
    def call(self) -> Call:
        halves = self.wholes * APPLE + self.half
        return GRANNY_APPLES if self.granny_apples else -halves if self.minus else halves


def faces_at(level: Level, inventory: Mapping[str, int], rules: Rules) -> list[str]:
    """Those that can be on the table. A house piece with no worth cannot be counted, so it never is."""
    return [face for face in _EASY_FACES.get(level, rules.faces(inventory)) if face in (WHOLE, *inventory)]


def throw(
    level: Level, inventory: Mapping[str, int], rules: Rules, generator: Generator, most: int | None = None
) -> list[str]:
    """Each piece lands either way up at even odds. One whose face is beyond the level is put aside.

    So are any beyond `most`. That is for beginners, so it never leaves a total below zero.
    """
    faces = faces_at(level, inventory, rules)
    while True:
        landed = [WHOLE if generator.random() < 0.5 else flat for flat in Counter(inventory).elements()]
        labels = [label for label in landed if label in faces]
        if most and most < len(landed):
            labels = sorted(labels, key=lambda _: generator.random())[:most]
            if score(labels, rules).halves < 0 <= (rules.value(WHOLE) or 0):
                continue
        if WHOLE in labels or (level == "pictures" and labels == landed):  # only then can all be up
            return labels


def verdict_on(labels: Sequence[str], inventory: Mapping[str, int], rules: Rules) -> Verdict:
    """A part of the set is only added up. It takes the whole set to make "Granny Apples!"."""
    verdict = judge(typed_reading(labels, len(labels)), rules)
    if not verdict.score or len(labels) == piece_count(inventory):
        return verdict
    basket = score([*labels, WHOLE], rules).basket
    return replace(verdict, score=replace(verdict.score, granny_apples=False, basket=basket))


def scattered(labels: Sequence[str], generator: Generator) -> Reading:
    """On an imaginary table, each piece somewhere in a square of its own."""
    rows = max(3, math.ceil(math.sqrt(len(labels))))
    columns = rows + 1
    squares = sorted(range(rows * columns), key=lambda _: generator.random())

    def within(place: int) -> int:
        return round(_MARGIN + (place + 0.5) * _CELL + (2 * generator.random() - 1) * _STRAY)

    pieces = tuple(  # in reading order, so that counting does not jump about
        Piece(within(square % columns), within(square // columns), _RADIUS, label)
        for square, label in sorted(zip(squares, labels, strict=False))
    )
    return Reading(
        pieces, len(pieces), width=columns * _CELL + 2 * _MARGIN, height=rows * _CELL + 2 * _MARGIN
    )


def keypad(level: Level, inventory: Mapping[str, int], rules: Rules) -> Keypad:
    worth = {face: rules.value(face) or 0 for face in faces_at(level, inventory, rules)}
    sides = [(worth[WHOLE], worth.get(flat, 0)) for flat in Counter(inventory).elements()]
    lowest, highest = sum(min(0, *both) for both in sides), sum(max(1, *both) for both in sides)
    return Keypad(
        most=max(highest, -lowest) // APPLE,
        half=level == "pictures" or any(halves % APPLE for halves in worth.values()),
        minus=lowest < 0,
        granny_apples=level == "pictures",
    )
