"""Fit the thresholds that depend on how sure a classifier tends to be, on homes that it never saw."""

from __future__ import annotations

import math
from dataclasses import replace
from pathlib import Path

import numpy as np

from granny_cv.game.verdict import judge
from granny_cv.reading import EDGE
from granny_cv.vision.calibration import CalibrationError, from_photos
from granny_cv.vision.reader import Reader
from granny_cv.vision.thresholds import Thresholds
from scripts.evaluation.outcomes import is_wrong
from scripts.synth.assets import Assets
from scripts.synth.homes import album, seeded

_ROLLS_A_HOME = 12
_SURE_ROLL = (0.95, 0.96, 0.97, 0.98)  # never lower: a few hundred rolls cannot show that to be safe
_SURE_EDGE = (0.18, 0.14, 0.25, 0.35, 0.5)
_COST_OF_WRONG, _COST_OF_FALSE_REROLL = 100, 2  # against a roll that is read, or an edge that is told


def fit_thresholds(folder: Path, assets: Assets, homes: int) -> Thresholds:
    totals, edges = [], []
    for number in range(homes):
        photos = album(seeded("thresholds", number), assets, _ROLLS_A_HOME)
        try:
            reader = Reader(from_photos(photos.faces.image(), photos.domes.image(), models=folder), folder)
        except CalibrationError:
            continue
        for roll in photos.rolls:
            found = reader.examine(reader.inspect(roll.image()))
            if (verdict := judge(found.reading)).score:
                worth = -_COST_OF_WRONG if is_wrong(verdict, roll.pieces) else 1
                totals.append((min(piece.confidence for piece in found.reading.pieces), worth))
            if roll.expect in ("total", "reroll"):
                chance = 1 - math.prod(1 - one.chances[EDGE] for one in found.chosen)
                edges.append((chance, 1 if roll.expect == "reroll" else -_COST_OF_FALSE_REROLL))
    return replace(Thresholds(), sure_roll=_best(_SURE_ROLL, totals), sure_edge=_best(_SURE_EDGE, edges))


def _best(thresholds: tuple[float, ...], calls: list[tuple[float, int]]) -> float:
    """The first at which the calls that pass are worth most. Each has a chance and a worth."""
    worths = [sum(worth for chance, worth in calls if chance >= threshold) for threshold in thresholds]
    return thresholds[int(np.argmax(worths))]
