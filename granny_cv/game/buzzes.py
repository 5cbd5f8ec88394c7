"""Who buzzed first, as far as the clocks can tell."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

_KEY_SCAN = 0.015  # seconds: one keyboard reports two keys in either order within this


@dataclass(frozen=True)
class Buzz:
    """`at` is in seconds on the referee's clock, give or take `slack`. One device shares one error."""

    player: int
    at: float
    slack: float = 0.0
    device: str = ""


@dataclass(frozen=True)
class Placing:
    player: int
    behind: float  # the first, in seconds
    is_first: bool  # several are, in a tie


def placings(buzzes: Iterable[Buzz]) -> list[Placing]:
    order = sorted(buzzes, key=lambda buzz: buzz.at)
    return [
        Placing(buzz.player, buzz.at - order[0].at, not any(_surely_before(other, buzz) for other in order))
        for buzz in order
    ]


def _surely_before(one: Buzz, other: Buzz) -> bool:
    return other.at - one.at > _KEY_SCAN + (0 if one.device == other.device else one.slack + other.slack)
