"""Counts a roll aloud, piece by piece, as one would for a child."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from granny_cv.game.apple_row import Row, alike_at_first, row_of
from granny_cv.game.faces import BIRD, HALF, WHOLE, WORM
from granny_cv.game.rounds import APPLE
from granny_cv.game.scoring import WORM_HALF, Rules, Step
from granny_cv.game.verdict import Verdict
from granny_cv.language.catalogue import catalogue, phrase
from granny_cv.language.numbers import amount_in_words, apples_in_words, number_words
from granny_cv.language.phrases import capital, the_face
from granny_cv.names import plain_name


@dataclass(frozen=True)
class Line:
    """`pieces` are the places, in the reading, of those that it speaks of. `running` is in halves.

    The rest is what to draw. The row was `before` and is now `row`, and the first `kept` apples are the same.
    The pieces bring `gained`, or take `lost` out of the row; what they cannot take is owed. `joins` if two
    halves become one. `prey` is the face of all the pieces but the last, which shows `hunter` and cancels it.
    """

    text: str
    pieces: tuple[int, ...]
    running: int
    before: Row
    row: Row
    kept: int
    gained: Row = ()
    lost: Row = ()
    joins: bool = False
    prey: str | None = None
    hunter: str | None = None


def remark(text: str, running: int, pieces: tuple[int, ...] = ()) -> Line:
    """A line in which nothing moves."""
    row = row_of(running)
    return Line(text, pieces, running, row, row, len(row))


def seconds_to_read(text: str) -> float:
    """How long a line stays when there is no voice to wait for."""
    return 0.7 + 0.05 * len(text)


def narrate(verdict: Verdict, language: str) -> list[Line]:
    """Empty without a total. The last line gives it."""
    score = verdict.score
    if not score:
        return []
    up: dict[str, tuple[int, ...]] = {}
    for index, piece in enumerate(verdict.reading.pieces):
        up[plain_name(piece.label)] = (*up.get(plain_name(piece.label), ()), index)
    counted = [step for step in score.telling_steps if step.label in (WHOLE, HALF)]
    stopped = [
        step for step in score.steps if step.by and not step.usual and _acts_on(step, up, verdict.rules)
    ]
    lines: list[Line] = []
    for step in dict.fromkeys((*counted, *stopped, *score.telling_steps)):
        lines += _lines(step, up, lines[-1].running if lines else 0, language)
    total = apples_in_words(score.halves, language)
    if score.basket and not score.granny_apples:
        words = phrase("count.basket", language, count=number_words(score.basket, language))
        lines.append(remark(words, score.halves, up["granny"]))
    ending = phrase("count.all-up" if score.granny_apples else "count.total", language, apples=total)
    return [*lines, remark(ending, score.halves)]


def _acts_on(step: Step, up: dict[str, tuple[int, ...]], rules: Rules) -> bool:
    """Whether this face, had it not been cancelled, would have done anything to another."""
    helps = step.label == BIRD and WORM_HALF in rules.advanced and WORM in up
    return helps or any(plain_name(step.label) in rules.cancellers().get(other, ()) for other in up)


def _lines(step: Step, up: dict[str, tuple[int, ...]], running: int, language: str) -> Iterator[Line]:
    pieces, each = up[plain_name(step.label)], step.halves // step.count
    names = {"name": the_face(step.label, language), "by": the_face(step.by or "", language)}

    def line(key: str, some: tuple[int, ...], count: int = 1) -> Line:
        nonlocal running
        halves = each * count
        held, before, running = max(running, 0), row_of(running), running + halves
        amounts = {
            "apples": apples_in_words(abs(halves), language),
            "sum": amount_in_words(running, language),
        }
        row, gained = row_of(running), row_of(max(each, 0)) * count
        is_cancelled = step.effect == "cancelled"
        return Line(
            capital(phrase(key, language, **names, **amounts)),
            some,
            running,
            before,
            row,
            alike_at_first(before, row),
            gained=gained,
            lost=row_of(min(held, max(-halves, 0))),
            joins=(*before, *gained).count("half") > 1,
            prey=step.label if is_cancelled else None,
            hunter=step.by if is_cancelled else None,
        )

    def own_or(key: str, general: str) -> str:
        return key if key in catalogue(language)["say"] else general

    if step.by:
        key = own_or(f"count.{step.by}-{step.effect}-{step.label}", "count.cancelled")
        for some in [pieces] if step.effect == "cancelled" else [(piece,) for piece in pieces]:
            yield line(key, (*some, up[step.by][0]))
    elif step.label == WHOLE and each == APPLE:
        for number, piece in enumerate(pieces):
            yield line("count.next-whole" if number else "count.whole", (piece,))
    elif step.label == HALF and each == 1:
        for at in range(0, len(pieces), 2):
            pair = pieces[at : at + 2]
            key = "count.half" if len(pair) == 1 else "count.next-pair" if at else "count.pair"
            yield line(key, pair, len(pair))
    else:
        key = "count.adds" if each > 0 else own_or(f"count.{step.label}-takes", "count.takes")
        for piece in pieces:
            yield line(key, (piece,))
