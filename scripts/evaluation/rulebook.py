"""The printed rules once more, sharing no code with the referee, to check it by. Amounts are in halves."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

ALL_UP = "granny-apples"


def worth(labels: Sequence[str]) -> tuple[int | str, int]:
    """The right call, and what Granny's basket gets."""
    if "whole" not in labels:
        return ALL_UP, 4
    bites = "worm" in labels and "bird" not in labels
    halves = 2 * labels.count("whole") + labels.count("half") - 2 * bites - 4 * ("pie" in labels)
    return halves, 2 * ("granny" in labels)


@dataclass
class Piles:
    apples: list[int]
    basket: int = 0
    keeper: int = 0

    @property
    def orchard(self) -> int:
        return 160 - sum(self.apples) - self.basket

    def pay(self, labels: Sequence[str], right: Sequence[int], wrong: Sequence[int]) -> None:
        (call, for_granny), seats = worth(labels), len(self.apples)
        for player in wrong:
            self.apples[player] -= self.apples[player] // 2
        self.basket += min(for_granny, self.orchard)
        prize = min(call * len(right), self.orchard) if isinstance(call, int) else 0
        for player in set(range(seats)) - set(right) if call == ALL_UP and right else ():
            prize += (toll := min(4, self.apples[player]))
            self.apples[player] -= toll
        from_the_left = sorted(right, key=lambda player: (player - self.keeper - 1) % seats)
        for half in range(prize):
            self.apples[from_the_left[half % len(right)]] += 1
        self.keeper = right[0] if len(right) == 1 else (self.keeper + 1) % seats
