"""One roll as the page keeps it: what was seen, and each change that the players made."""

from __future__ import annotations

import math
import secrets
from dataclasses import dataclass, replace
from statistics import median
from typing import Literal

from granny_cv.game.rounds import APPLE, GRANNY_APPLES, Outcome
from granny_cv.game.scoring import Rules
from granny_cv.reading import IGNORE, Piece, Reading
from granny_cv.verdict import Verdict, judge
from granny_cv.web.photo import Photo

Origin = Literal["camera", "photo", "hand"]


@dataclass(frozen=True, eq=False)
class Lesson:
    """What a correction teaches the profile."""

    photo: Photo
    piece: Piece
    label: str


@dataclass(frozen=True)
class Version:
    reading: Reading
    photo: Photo | None = None
    lessons: tuple[Lesson, ...] = ()
    unseen: tuple[tuple[float, float], ...] = ()  # the places given to pieces that the photo does not show
    repeated: bool = False

    def renamed(self, index: int, label: str) -> Version:
        pieces = list(self.reading.pieces)
        pieces[index] = replace(pieces[index], label=label, confidence=1.0, doubt=None)
        return self._teaching(self.reading.pieces[index], label)._with(pieces)

    def without(self, index: int) -> Version:
        pieces = list(self.reading.pieces)
        return self._teaching(pieces.pop(index), IGNORE)._with(pieces)

    def adding(self, label: str, at: tuple[float, float] | None) -> Version:
        """With no place, the piece is set down beside the others and teaches nothing."""
        pieces = self.reading.pieces
        radius = median(piece.radius for piece in pieces) if pieces else self.reading.width / 30
        place = at or _free_place(self.reading, radius)
        piece = Piece(*place, radius, label)
        version = self._teaching(piece, label) if at else replace(self, unseen=(*self.unseen, place))
        return version._with([*pieces, piece])

    def _with(self, pieces: list[Piece]) -> Version:
        return replace(self, reading=replace(self.reading, pieces=tuple(pieces)))

    def _teaching(self, piece: Piece, label: str) -> Version:
        """A second thought about a piece replaces the first, so a slip of the finger is not learned."""
        if not self.photo or (piece.x, piece.y) in self.unseen:
            return self
        others = [old for old in self.lessons if (old.piece.x, old.piece.y) != (piece.x, piece.y)]
        if label == IGNORE and len(others) < len(self.lessons):  # taking back a piece just added or named
            return replace(self, lessons=tuple(others))
        return replace(self, lessons=(*others, Lesson(self.photo, piece, label)))


class Roll:
    def __init__(self, number: int, origin: Origin, rules: Rules, seen: Version) -> None:
        self.id = secrets.token_hex(6)
        self.number = number
        self.origin = origin
        self.rules = rules
        self.on_table = origin == "camera"
        self.revision = 0  # a tap on an older picture of this roll must not land on another piece
        self.start_over(seen)

    def start_over(self, seen: Version) -> None:
        """A piece was rolled again: the same round, but a new race."""
        self.revealed = False
        self.nudged: Version | None = None
        self._trail: list[tuple[Version, ...]] = []
        self._set((seen,))

    @property
    def now(self) -> Version:
        return self._versions[-1]

    @property
    def changed(self) -> bool:
        return len(self._versions) > 1

    @property
    def verdict(self) -> Verdict:
        return judge(self.now.reading, self.rules)

    def outcome(self, version: Version | None = None) -> Outcome | None:
        version = version or self.now
        score = judge(version.reading, self.rules).score
        if not score or version.repeated:
            return None
        return Outcome(GRANNY_APPLES if score.granny_apples else score.halves, score.basket * APPLE)

    def change(self, version: Version) -> None:
        self._set((*self._versions, version))

    def undo(self) -> None:
        self._set(self._versions[:-1] or self._versions)

    def return_to(self, outcome: Outcome) -> None:
        """Go back to how it last was when it was worth this."""
        self._set(
            next((old for old in self._trail[::-1] if self.outcome(old[-1]) == outcome), self._versions)
        )

    def _set(self, versions: tuple[Version, ...]) -> None:
        self._versions = versions
        self._trail.append(versions)
        self.revision += 1


def laid_out(labels: list[str], expected: int) -> Reading:
    """A roll entered by hand, set out in rows of four on an imaginary table."""
    gap = 200
    pieces = (Piece((at % 4 + 1) * gap, (at // 4 + 1) * gap, 55, label) for at, label in enumerate(labels))
    return Reading(tuple(pieces), expected, width=5 * gap, height=(math.ceil(len(labels) / 4) + 1) * gap)


def _free_place(reading: Reading, radius: float) -> tuple[float, float]:
    if not reading.pieces:
        return reading.width / 2, reading.height / 2
    others = [(piece.x, piece.y) for piece in reading.pieces]
    middle = median(x for x, _ in others), median(y for _, y in others)
    grid = [(reading.width * x / 20, reading.height * y / 12) for x in range(2, 19) for y in range(2, 11)]

    def merit(place: tuple[float, float]) -> tuple[float, float]:
        room = min(math.dist(place, other) for other in others)
        return min(room, 3.5 * radius), -math.dist(place, middle)

    return max(grid, key=merit)
