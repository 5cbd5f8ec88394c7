"""The one thing to ask about a roll that has no total, and what needs no asking."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import product

from granny_cv.game.faces import surplus
from granny_cv.game.scoring import Rules, score
from granny_cv.game.verdict import Status, judge
from granny_cv.reading import IGNORE, NOT_FACES, UNCLEAR, Doubt, Piece, Reading

Inventory = Mapping[str, int] | None
_MOST_IN_DOUBT = 3  # with more, the view or the set is wrong, and answers would not mend that


@dataclass(frozen=True)
class Question:
    """`guesses` are one or two of the `answers`, or none. `ignore` says that it is no piece."""

    piece: Piece
    guesses: tuple[str, ...]
    answers: tuple[str, ...]


def question_about(reading: Reading, rules: Rules, inventory: Inventory) -> Question | None:
    doubtful = [piece for piece in reading.pieces if piece.guesses]
    missing = reading.expected - len(reading.pieces)
    if len(doubtful) + max(missing, 0) > _MOST_IN_DOUBT or judge(reading, rules).status is Status.REROLL:
        return None
    if missing < 0:
        doubtful = [piece for piece in doubtful if IGNORE in piece.guesses]
        doubtful.sort(key=lambda piece: (piece.doubt is not Doubt.TOKEN, piece.guesses.index(IGNORE)))
    elif missing:
        doubtful = list(reading.spares) if len(reading.spares) >= missing else []
    else:
        doubtful.sort(key=lambda piece: piece.confidence)
    if not doubtful:
        return None
    piece = doubtful[0]
    possible = [*still_possible(reading, rules.faces(inventory or ()), inventory), IGNORE]
    guesses = [label for label in piece.guesses if label in possible]
    if missing or piece.doubt is Doubt.TOKEN:  # whether it is a piece at all comes first
        faces = [label for label in guesses if label != IGNORE]
        guesses = [*faces[:1], IGNORE] if missing > 0 else [IGNORE, *faces[:1]]
    elif piece.guesses[0] == UNCLEAR:
        guesses = []
    return Question(piece, tuple(guesses[:2]), tuple(dict.fromkeys((*guesses[:2], *possible))))


def without_idle_doubts(reading: Reading, rules: Rules, inventory: Inventory) -> Reading:
    """Named by best guess, if every guess gives one outcome. Otherwise as it is."""
    doubtful = [piece for piece in reading.pieces if piece.label == UNCLEAR]
    if not 0 < len(doubtful) <= _MOST_IN_DOUBT or len(reading.pieces) != reading.expected:
        return reading
    options = [piece.guesses if piece.label == UNCLEAR else (piece.label,) for piece in reading.pieces]
    if any(label in NOT_FACES or rules.value(label) is None for some in options for label in some):
        return reading
    rolls = [labels for labels in product(*options) if not surplus(labels, inventory or {})]
    scores = (score(labels, rules) for labels in rolls)
    if len({(one.halves, one.basket, one.granny_apples) for one in scores}) != 1:
        return reading
    pieces = (
        replace(piece, label=label, doubt=None, guesses=())
        for piece, label in zip(reading.pieces, rolls[0], strict=True)
    )
    return replace(reading, pieces=tuple(pieces))


def still_possible(reading: Reading, faces: Iterable[str], inventory: Inventory) -> list[str]:
    """The faces that are not already up as often as the set has them."""
    up = [piece.label for piece in reading.pieces]
    return [face for face in faces if face not in surplus([*up, face], inventory or {})]
