"""One throw of the pieces: what was seen, and each change that the players made."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from statistics import median
from typing import Any, Literal

from granny_cv.game.questions import answered, usual_radius
from granny_cv.game.rounds import APPLE, GRANNY_APPLES, Call, Outcome
from granny_cv.game.scoring import Rules, Score
from granny_cv.game.verdict import Verdict, judge
from granny_cv.reading import IGNORE, Piece, Reading

Origin = Literal["camera", "photo", "hand"]
Cause = Literal["roll", "reroll", "nudge", "correction"]


@dataclass(frozen=True)
class Lesson:
    """What a correction teaches the profile. `piece` is as it was read."""

    photo: Any = field(compare=False)
    piece: Piece
    label: str

    @property
    def id(self) -> str:
        """By this the profile's sample is found again, after a restart too."""
        return f"{self.piece.x:.3f},{self.piece.y:.3f}={self.label}"


@dataclass(frozen=True)
class Version:
    """The pieces of a roll at one moment. `photo` is only carried along, and is never stored."""

    reading: Reading
    origin: Origin = "camera"
    cause: Cause = "roll"
    photo: Any = None
    lessons: tuple[Lesson, ...] = ()
    unseen: tuple[tuple[float, float], ...] = ()  # the places given to pieces that the photo does not show
    repeated: bool = False

    def without_pictures(self) -> Version:
        lessons = tuple(replace(one, photo=None) for one in self.lessons)
        return replace(self, reading=_without_outlines(self.reading), photo=None, lessons=lessons)

    def answering(self, piece: Piece, label: str, rules: Rules) -> Version:
        """`piece` is one of the reading's pieces or spares, and `ignore` says that it is no piece."""
        reading = answered(self.reading, piece, label, rules)
        return replace(self._teaching(piece, label), reading=reading, cause="correction")

    def adding(self, label: str, at: tuple[float, float] | None, rules: Rules) -> Version:
        """With no place, the piece is set down beside the others and teaches nothing."""
        radius = usual_radius(self.reading)
        place = at or _free_place(self.reading, radius)
        version = self if at else replace(self, unseen=(*self.unseen, place))
        return version.answering(Piece(*place, radius, label), label, rules)

    def with_names_swapped(self, one: str, other: str) -> Version:
        """The pieces that the players have named stay as they named them."""
        swap, named = {one: other, other: one}, {(lesson.piece.x, lesson.piece.y) for lesson in self.lessons}

        def mended(piece: Piece) -> Piece:
            if (piece.x, piece.y) in named:
                return piece
            evidence = piece.evidence and replace(
                piece.evidence, chances=tuple((swap.get(name, name), p) for name, p in piece.evidence.chances)
            )
            return replace(piece, label=swap.get(piece.label, piece.label), evidence=evidence)

        pieces, spares = (tuple(map(mended, some)) for some in (self.reading.pieces, self.reading.spares))
        return replace(self, reading=replace(self.reading, pieces=pieces, spares=spares), cause="correction")

    def _teaching(self, piece: Piece, label: str) -> Version:
        """A second thought about a piece replaces the first, so a slip of the finger is not learned."""
        others = [old for old in self.lessons if (old.piece.x, old.piece.y) != (piece.x, piece.y)]
        is_taken_back = label == IGNORE and len(others) < len(self.lessons)  # it was just added or named
        if is_taken_back or not self.photo or (piece.x, piece.y) in self.unseen:
            return replace(self, lessons=tuple(others))
        return replace(self, lessons=(*others, Lesson(self.photo, piece, label)))


@dataclass(frozen=True)
class Shouter:
    """Who shouted or, with no `player`, that nobody did. `right` is None until somebody has checked.

    A count that the player has entered is `said`, and needs no check.
    """

    player: int | None
    right: bool | None = True
    said: Call | None = None


@dataclass(frozen=True)
class Roll:
    id: str
    number: int
    rules: Rules
    versions: tuple[Version, ...]  # the first is as it was seen
    seen: Reading | None = None  # the latest that a camera or a photo showed, by which it is known again
    revision: int = 0  # a tap on an older picture of this roll must not land on another piece
    revealed: bool = False
    rival: Version | None = None  # the same throw as it lies now, if pieces have moved or turned over
    set_aside: bool = False  # it was paid, and then repeated or left with no total
    twin: str | None = None  # an earlier roll that may be this very throw
    asked: bool = False  # for its total, which a question may still hold back
    shouters: tuple[Shouter, ...] = ()  # who are yet to be paid or fined

    @property
    def unchecked(self) -> tuple[int, ...]:
        return tuple(one.player for one in self.shouters if one.right is None and one.player is not None)

    @property
    def now(self) -> Version:
        return self.versions[-1]

    @property
    def verdict(self) -> Verdict:
        return judge(self.now.reading, self.rules)

    @property
    def nudged(self) -> Version | None:
        """The rival, if it is worth something else, or may be since a piece moved."""
        if not self.rival or self.outcome() in (None, worth := self.outcome(self.rival)):
            return None
        return self.rival if worth or self.rival.cause == "nudge" else None

    def outcome(self, version: Version | None = None) -> Outcome | None:
        version = version or self.now
        score = judge(version.reading, self.rules).score
        if not score or version.repeated:
            return None
        return Outcome(right_call(score), score.basket * APPLE)

    def changed_to(self, version: Version) -> Roll:
        return self._with_versions((*self.versions, version))

    def change_undone(self) -> Roll:
        return self._with_versions(self.versions[:-1]) if len(self.versions) > 1 else self

    def rerolled(self, version: Version) -> Roll:
        """The same round, but a new race. What its corrections taught stays taught."""
        versions = (replace(version, cause="reroll", lessons=self.now.lessons),)
        roll = replace(self._with_versions(versions), rival=None, set_aside=False)
        return replace(roll, revealed=False, asked=False, shouters=())

    def without_pictures(self) -> Roll:
        versions = tuple(version.without_pictures() for version in self.versions)
        rival, seen = self.rival and self.rival.without_pictures(), self.seen and _without_outlines(self.seen)
        return replace(self, versions=versions, rival=rival, seen=seen)

    def _with_versions(self, versions: tuple[Version, ...]) -> Roll:
        roll = replace(self, versions=versions, revision=self.revision + 1)
        return replace(roll, rival=roll.nudged)


def right_call(score: Score) -> Call:
    return GRANNY_APPLES if score.granny_apples else score.halves


def entered_reading(labels: Sequence[str], expected: int) -> Reading:
    """A roll entered by hand, set out in rows of four on an imaginary table."""
    gap = 200
    pieces = (Piece((at % 4 + 1) * gap, (at // 4 + 1) * gap, 55, label) for at, label in enumerate(labels))
    return Reading(tuple(pieces), expected, width=5 * gap, height=(math.ceil(len(labels) / 4) + 1) * gap)


def _without_outlines(reading: Reading) -> Reading:
    """They are of use only on the photo."""
    pieces, spares = (
        tuple(replace(one, outline=()) for one in some) for some in (reading.pieces, reading.spares)
    )
    return replace(reading, pieces=pieces, spares=spares)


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
