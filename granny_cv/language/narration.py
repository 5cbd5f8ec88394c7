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

    The rest is what to draw. Of `row`, the first `kept` were there before. Each piece brings `gained`, or
    takes `lost` away. `joins` if two halves become one. `prey` is a face that the last piece carries off.
    """

    text: str
    pieces: tuple[int, ...]
    running: int
    row: Row
    kept: int
    gained: Row = ()
    lost: Row = ()
    joins: bool = False
    prey: str | None = None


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
    total, row = apples_in_words(score.halves, language), row_of(score.halves)
    if score.basket and not score.granny_apples:
        words = phrase("count.basket", language, count=number_words(score.basket, language))
        lines.append(Line(words, up["granny"], score.halves, row, len(row)))
    ending = phrase("count.all-up" if score.granny_apples else "count.total", language, apples=total)
    return [*lines, Line(ending, (), score.halves, row, len(row))]


def _acts_on(step: Step, up: dict[str, tuple[int, ...]], rules: Rules) -> bool:
    """Whether this face, had it not been cancelled, would have done anything to another."""
    helps = step.label == BIRD and WORM_HALF in rules.advanced and WORM in up
    return helps or any(plain_name(step.label) in rules.cancellers().get(other, ()) for other in up)


def _lines(step: Step, up: dict[str, tuple[int, ...]], running: int, language: str) -> Iterator[Line]:
    pieces, each = up[plain_name(step.label)], step.halves // step.count
    names = {"name": the_face(step.label, language), "by": the_face(step.by or "", language)}

    def line(key: str, some: tuple[int, ...], halves: int) -> Line:
        nonlocal running
        before, running = row_of(running), running + halves
        amounts = {
            "apples": apples_in_words(abs(halves), language),
            "sum": amount_in_words(running, language),
        }
        row, moved = row_of(running), row_of(abs(each)) if halves else ()
        return Line(
            capital(phrase(key, language, **names, **amounts)),
            some,
            running,
            row,
            alike_at_first(before, row),
            gained=moved if halves > 0 else (),
            lost=moved if halves < 0 else (),
            joins=each % APPLE == 1 and halves > 0 and row.count("whole") > before.count("whole"),
            prey=step.label if step.effect == "cancelled" else None,
        )

    def own_or(key: str, general: str) -> str:
        return key if key in catalogue(language)["say"] else general

    if step.by:
        key = own_or(f"count.{step.by}-{step.effect}-{step.label}", "count.cancelled")
        yield line(key, (*pieces, *up[step.by]), step.halves)
    elif step.label == WHOLE and each == APPLE:
        for number, piece in enumerate(pieces):
            yield line("count.next-whole" if number else "count.whole", (piece,), each)
    elif step.label == HALF and each == 1:
        for at in range(0, len(pieces), 2):
            pair = pieces[at : at + 2]
            key = "count.half" if len(pair) == 1 else "count.next-pair" if at else "count.pair"
            yield line(key, pair, len(pair))
    else:
        key = "count.adds" if each > 0 else own_or(f"count.{step.label}-takes", "count.takes")
        for piece in pieces:
            yield line(key, (piece,), each)
