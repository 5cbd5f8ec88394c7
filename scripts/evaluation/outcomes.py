"""Tallies of generated rolls. What counts as wrong is defined in `granny_cv.evaluation`."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Callable, Sequence
from math import dist
from multiprocessing import Pool

import cv2

from granny_cv.evaluation.trials import Result, result_of
from granny_cv.game.questions import answered, question_about
from granny_cv.game.scoring import Rules
from granny_cv.game.verdict import judge, typed_reading
from granny_cv.reading import IGNORE, Reading
from scripts.synth.games import Mark

_WORDS = {Result.RIGHT: "read", Result.WRONG: "wrong"}


def outcome(reading: Reading, marks: Sequence[Mark]) -> str:
    """ "wrong", "read", or the status that gave no total."""
    said = judge(reading)
    truth = judge(typed_reading((mark["label"] for mark in marks), reading.expected))
    return _WORDS.get(result_of(said, truth), said.status.value)


def after_true_answers(reading: Reading, marks: Sequence[Mark]) -> Reading:
    """Once players who never slip have answered each question."""
    while question := question_about(reading, Rules()):
        thing = question.piece
        apart = [
            dist((one["outline_x"], one["outline_y"]), (thing.x, thing.y)) / one["radius"] for one in marks
        ]
        label = marks[apart.index(min(apart))]["label"] if min(apart, default=1) < 1 else IGNORE
        reading = answered(reading, thing, label, Rules())
    return reading


def count(tally: Counter[str], expected: str = "", came: str = "") -> int:
    """Of the rolls in a tally; an empty word stands for any."""
    return sum(n for key, n in tally.items() if f"{expected}: {came}" in key)


def summary(tally: Counter[str]) -> str:
    shares = {
        "readable, read": ("total", "read"),
        "awkward, read": ("either", "read"),
        "edges told": ("reroll", "reroll"),
    }
    parts = [f"{name} {count(tally, *key)}/{count(tally, key[0])}" for name, key in shares.items()]
    return "; ".join([f"wrong {count(tally, came='wrong')}/{count(tally)}", *parts])


def report(measure: Callable[[int], Counter[str]], homes: range, workers: int) -> None:
    tally: Counter[str] = Counter()
    with Pool(workers, cv2.setNumThreads, (1,)) as pool:
        for number, result in zip(homes, pool.imap(measure, homes), strict=True):
            print(f"home {number}: {summary(result)}", flush=True)
            tally += result
    print(json.dumps(dict(sorted(tally.items())), indent=1))
    print(summary(tally))
