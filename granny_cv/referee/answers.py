"""The answers to a question about a piece. Each has the same place, key and number in every question."""

from __future__ import annotations

from dataclasses import dataclass

from granny_cv.game.faces import BIRD, GRANNY, HALF, PIE, WHOLE, WORM
from granny_cv.game.questions import Question
from granny_cv.game.rolls import Roll
from granny_cv.game.scoring import Rules
from granny_cv.reading import EDGE, IGNORE, UNCLEAR

# No player's number, and none of the letters that `keys` gives a meaning.
_KEYS = {WHOLE: "d", HALF: "h", WORM: "w", BIRD: "b", PIE: "i", GRANNY: "g", EDGE: "e", IGNORE: "k"}
_HOUSE_KEYS = "fjqruz"


@dataclass(frozen=True)
class Choice:
    """`number` is for the terminal, which has no players. A face that is used up is not `offered`."""

    label: str
    number: int
    key: str | None
    offered: bool


def choices(question: Question, rules: Rules) -> list[Choice]:
    house = [label for label in rules.faces(question.answers) if label not in _KEYS]
    keys = _KEYS | dict(zip(house, _HOUSE_KEYS, strict=False))
    return [
        Choice(label, number, keys.get(label), label in question.answers)
        for number, label in enumerate((*_KEYS, *house), 1)
    ]


def progress(roll: Roll) -> tuple[int, int]:
    """Which question this is, and of how many at most, as far as can be told: an answer may settle others."""
    reading, answered = roll.now.reading, len(roll.versions) - 1
    unclear = sum(piece.label == UNCLEAR for piece in reading.pieces)
    return answered + 1, answered + max(1, unclear + max(0, reading.expected - len(reading.pieces)))
