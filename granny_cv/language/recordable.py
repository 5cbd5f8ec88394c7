"""The calls that a family can record in its own voice."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache

from granny_cv.language.catalogue import phrase
from granny_cv.language.phrases import basket_sentence, total_sentence

_TOTALS = (*range(17), *range(-1, -6, -1))  # in halves: all that the printed rules can give


@cache
def recordable_calls(language: str) -> Mapping[str, str]:
    """Each sentence, by the name of its recording. The names are stored, so they never change."""
    return {
        "granny-apples": phrase("granny-apples", language),
        "edge": phrase("edge", language),
        "repeat": phrase("repeat", language),
        **{f"basket-{apples}": basket_sentence(apples, language) for apples in (1, 2)},
        **{f"halves{halves:+}": total_sentence(halves, language) for halves in _TOTALS},
    }
