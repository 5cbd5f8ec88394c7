"""Sets and heaps by their places alone, so that no network's weights come into it."""

from __future__ import annotations

from collections.abc import Iterable
from types import SimpleNamespace
from typing import cast

import numpy as np
import pytest

from granny_cv.vision.calibration.arrangement import heaped, is_laid_out, is_part_of_a_set
from granny_cv.vision.encoder import Candidate

ROWS = [(3.0 * column, 4.0 * row) for row in range(2) for column in range(4)]  # in radii
BETWEEN = [(x + 1.3, y + 0.6) for x, y in ROWS]
FAR_TOKENS = [(20.0 + 3 * at, 20.0) for at in range(8)]


def things(places: Iterable[tuple[float, float]], solid: float = 1, squash: float = 1) -> list[Candidate]:
    seen = {"radius": 20, "half_apple": solid, "up": (0, 0, -squash)}
    return [
        cast(Candidate, SimpleNamespace(centre=20 * np.array([x, y * squash]), **seen)) for x, y in places
    ]


@pytest.mark.parametrize("squash", [1, 0.38])
@pytest.mark.parametrize("solid", [0, 1])
def test_rows_are_a_set_until_their_like_lie_among_them(solid: float, squash: float) -> None:
    rows, heap, far = (things(places, solid, squash) for places in (ROWS, BETWEEN, FAR_TOKENS))
    assert is_laid_out(rows, rows + far, 8) and not heaped(rows, rows + far).any()
    assert not is_laid_out(rows, rows + heap, 8) and heaped(rows, rows + heap).all()


def test_half_apples_may_lie_on_prints_or_touch_each_other() -> None:
    rows, tight = things(ROWS), things((x * 2 / 3, y / 2) for x, y in ROWS)
    assert is_laid_out(rows, rows + things(BETWEEN, solid=0), 8)
    assert is_laid_out(tight, tight, 8)


def test_seven_in_ragged_rows_are_part_of_a_set_and_take_in_no_token() -> None:
    seven = things((x, y + 0.9 * (-1) ** at) for at, (x, y) in enumerate(ROWS[:-1]))
    eight = seven + things([(12.5, 0)], solid=0)
    assert is_part_of_a_set(seven, eight, 8) and not is_laid_out(eight, eight, 8)


def test_half_apples_need_no_rows_where_nothing_is_like_them() -> None:
    loose = things([(0, 0), (3, 2), (7, -1), (1, 5), (5, 6), (9, 4), (2, 9), (7, 10)])
    assert is_laid_out(loose, loose + things(FAR_TOKENS, solid=0), 8)
    assert not is_laid_out(loose, loose + things(FAR_TOKENS), 8)


@pytest.mark.parametrize(("place", "is_the_eighth"), [(ROWS[1], True), ((12, 0), False), ((4, 7), False)])
def test_a_flat_thing_makes_seven_eight_only_in_the_gap(
    place: tuple[float, float], is_the_eighth: bool
) -> None:
    seven = things(ROWS[:1] + ROWS[2:])
    eight = seven + things([place], solid=0)
    assert is_laid_out(eight, eight, 8) == is_the_eighth
    assert is_part_of_a_set(seven, eight, 8)
