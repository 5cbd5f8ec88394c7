"""The one thing to ask about a roll that has no total, and the roll once it has been answered."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from statistics import median

from granny_cv.game.decoding import decode, piece_chance
from granny_cv.game.faces import HALF, WHOLE, surplus
from granny_cv.game.scoring import Rules
from granny_cv.game.verdict import Status, judge
from granny_cv.reading import EDGE, IGNORE, UNCLEAR, Piece, Reading

Inventory = Mapping[str, int] | None
# Once a thing is known to be no piece, so very likely are those of its look that had not much better odds.
_NOT_MUCH_BETTER, _AFTER_ITS_LIKE = 20, 0.01
_HOPELESS = 1e-6  # the chance that spares make up a short roll; a heap of tokens on a bare table has less


@dataclass(frozen=True)
class Question:
    """`guesses` are one or two of the `answers`, or none. `ignore` says that it is no piece."""

    piece: Piece
    guesses: tuple[str, ...]
    answers: tuple[str, ...]


def question_about(reading: Reading, rules: Rules) -> Question | None:
    if judge(reading, rules).status in (Status.TOTAL, Status.REROLL):
        return None
    doubtful = [piece for piece in reading.pieces if piece.label == UNCLEAR and piece.radius]
    if (missing := reading.expected - len(reading.pieces)) > 0:  # first, whether the roll is all there
        doubtful = [thing for thing in reading.spares if thing.guesses]
        likeliest = sorted(map(piece_chance, doubtful))[-missing:]
        doubtful *= len(likeliest) == missing and math.prod(likeliest) > _HOPELESS
    elif missing:
        doubtful = [piece for piece in doubtful if IGNORE in piece.guesses]
    if not doubtful:
        return None
    piece = max(doubtful, key=lambda one: (piece_chance(one) if missing > 0 else one.worth, -one.confidence))
    possible = [*_still_possible(reading, rules), EDGE, IGNORE]
    guesses = [label for label in piece.guesses if label in possible]
    if missing < 0:  # one of them must be no piece
        guesses.sort(key=IGNORE.__ne__)
    if piece.guesses[:1] == (UNCLEAR,):  # a picture that it does not know
        return Question(
            piece, (), tuple(sorted(possible, key=lambda label: label in (WHOLE, HALF, EDGE, IGNORE)))
        )
    return Question(piece, tuple(guesses[:2]), tuple(dict.fromkeys((*guesses, *possible))))


def thing_at(reading: Reading, x: float, y: float) -> Piece:
    """The piece or spare at that pixel or, if the reader saw nothing there, one that it may have missed."""
    things = [*reading.pieces, *reading.spares]
    nearest = min(things, key=lambda one: math.dist((x, y), (one.x, one.y)), default=None)
    if nearest and math.dist((x, y), (nearest.x, nearest.y)) <= nearest.radius:
        return nearest
    return Piece(x, y, usual_radius(reading), UNCLEAR)


def usual_radius(reading: Reading) -> float:
    things = reading.pieces or reading.spares
    return median(one.radius for one in things) if things else reading.width / 30


def answered(reading: Reading, thing: Piece, label: str, rules: Rules) -> Reading:
    """The reading with `thing` known to be `label`. It is a piece, a spare, or one that was missed."""
    had_total = judge(reading, rules).score is not None
    named = [] if label == IGNORE else [thing.named(label)]
    pieces = [new for old in reading.pieces for new in (named if old == thing else [old])]
    pieces += [] if thing in reading.pieces else named
    spares = [one for one in reading.spares if one != thing]
    if had_total:  # the players are putting it right, and what they leave alone stands
        return replace(reading, pieces=tuple(piece.named(piece.label) for piece in pieces), spares=())
    if label == IGNORE:
        pieces, spares = ([_after_a_token(one, thing) for one in some] for some in (pieces, spares))
    return decode(replace(reading, pieces=tuple(pieces), spares=tuple(spares)), rules)


def _after_a_token(thing: Piece, token: Piece) -> Piece:
    if not (thing.evidence and token.evidence and thing.evidence.look == token.evidence.look):
        return thing
    ours, its = piece_chance(thing), piece_chance(token)
    if ours * (1 - its) > _NOT_MUCH_BETTER * its * (1 - ours):
        return thing
    total = 1 - ours + ours * _AFTER_ITS_LIKE
    chances = tuple(
        (label, chance * (1 if label == IGNORE else _AFTER_ITS_LIKE) / total)
        for label, chance in thing.evidence.chances
    )
    return replace(thing, evidence=replace(thing.evidence, chances=chances))


def _still_possible(reading: Reading, rules: Rules) -> list[str]:
    """The faces that are not already up as often as the set has them."""
    inventory, up = dict(reading.inventory), [piece.label for piece in reading.pieces]
    weighed = [label for piece in reading.pieces if piece.evidence for label, _ in piece.evidence.chances]
    faces = rules.faces([*weighed, *inventory])
    return [face for face in faces if face not in surplus([*up, face], inventory)]
