"""The chance of every roll that some things could make, by dynamic programming over tallies of their labels.

It leaves out only tallies that are 100,000 times less likely than the best so far and, to bound the time
that a hopeless picture takes, those beyond the likeliest 200.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from heapq import nlargest

from granny_cv.reading import EDGE, IGNORE

# A short roll is held as likely as a whole one, so that a token never fills the gap. The odds of one piece
# too many are also far higher than in life, so that counting does not explain a ninth away.
TOO_MANY = 0.015
_YET_MORE = 0.3  # for each thing beyond the first too many: lookalikes come in crowds
_NEGLIGIBLE, _MOST_TALLIES = 1e-5, 200

Tally = tuple[str, ...]  # labels, sorted
MANY: Tally = ("", "")  # stands for every tally of more pieces than the set has
Odds = Mapping[str, float]  # of each label, against being no piece


class Tallies:
    """`places` each hold one piece at most. `known` are the labels that are not in question."""

    def __init__(self, places: Sequence[Odds], known: Iterable[str], inventory: Mapping[str, int]) -> None:
        self._inventory, self._count = inventory, sum(inventory.values())
        start = tuple(sorted(known))
        self._start = start if len(start) <= self._count else MANY
        self._steps: list[list[tuple[Tally, str, Tally, float]]] = []
        self._forward = [{self._start: 1.0}]
        for odds in places:
            self._add(odds)
        self._total = sum(self._forward[-1].values())
        self.chances = {tally: weight / self._total for tally, weight in self._forward[-1].items()}

    def is_short(self, tally: Tally) -> bool:
        return tally != MANY and len(tally) < self._count

    def joint(self, wanted: Callable[[Tally], bool]) -> list[Counter[str]]:
        """For each place, the chance that it has each label and that the tally is a wanted one."""
        after = {tally: 1 / self._total for tally in self.chances if wanted(tally)}
        joint = []
        for before, steps in zip(reversed(self._forward[:-1]), reversed(self._steps), strict=True):
            earlier: dict[Tally, float] = defaultdict(float)
            shares: dict[str, float] = defaultdict(float)
            for old, label, new, weight in steps:
                if onward := weight * after.get(new, 0.0):
                    earlier[old] += onward
                    shares[label] += before[old] * onward
            after = earlier
            joint.append(Counter(shares))
        return joint[::-1]

    def likeliest_way_to(self, tally: Tally) -> list[str]:
        """A label for each place."""
        labels = []
        for before, steps in zip(reversed(self._forward[:-1]), reversed(self._steps), strict=True):
            _, tally, label = max(
                (before[old] * w, old, label) for old, label, new, w in steps if new == tally
            )
            labels.append(label)
        return labels[::-1]

    def _add(self, odds: Odds) -> None:
        before, steps = self._forward[-1], []
        for tally in before:
            steps.append((tally, IGNORE, tally, 1.0))
            is_full = tally == MANY or len(tally) == self._count
            # Each flat face that shows uses up a piece, which makes the faces that are left the likelier.
            # A piece on edge may show its face too, so it gains as much.
            shown = sum(map(self._inventory.__contains__, tally)) + tally.count(EDGE)
            others = self._count / max(self._count - shown, 1)
            for label, each in odds.items():
                if is_full:
                    steps.append((tally, label, MANY, each * (_YET_MORE if tally == MANY else TOO_MANY)))
                elif (left := self._left(tally, label, others)) > 0:
                    steps.append((tally, label, tuple(sorted((*tally, label))), each * left))
        after: dict[Tally, float] = defaultdict(float)
        for old, _, new, weight in steps:
            after[new] += before[old] * weight
        most = max(after.values())
        likeliest = nlargest(_MOST_TALLIES, after, key=after.__getitem__)
        kept = {tally: after[tally] / most for tally in likeliest if after[tally] > _NEGLIGIBLE * most}
        self._steps.append([(old, label, new, w / most) for old, label, new, w in steps if new in kept])
        self._forward.append(kept)

    def _left(self, tally: Tally, label: str, others: float) -> float:
        if label not in self._inventory:
            return others if label == EDGE else 1.0
        return (1 - tally.count(label) / max(self._inventory[label], 1)) * others
