"""What a roll is worth. Every amount but the basket's is in halves of an apple, so sums are exact."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from graphlib import CycleError, TopologicalSorter
from typing import Literal

from granny_cv.errors import GrannyError
from granny_cv.game.faces import BIRD, FACES, GRANNY, HALF, PIE, WHOLE, WORM
from granny_cv.names import plain_name

WORM_HALF = "worm-half"
BIRD_EATS_PIE = "bird-eats-pie"
GRANNY_SCARES_BIRD = "granny-scares-bird"
ADVANCED_RULES = (WORM_HALF, BIRD_EATS_PIE, GRANNY_SCARES_BIRD)

_PRINTED_VALUES = {WHOLE: 2, HALF: 1, WORM: -2, BIRD: 0, PIE: -4, GRANNY: 0}
_ALL_UP_BASKET = 2

Effect = Literal["counted", "cancelled", "helped"]


@dataclass(frozen=True)
class Rules:
    """The printed rules, with any advanced and house rules on top.

    `values` gives a face its worth in halves. `cancels` replaces the faces that a face cancels.
    A cancelled face is worth nothing and does nothing. Both hold names as `plain_name` spells them,
    while a label is spelt as it was taught.
    """

    advanced: frozenset[str] = frozenset()
    values: Mapping[str, int] = field(default_factory=dict)
    cancels: Mapping[str, tuple[str, ...]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if unknown := sorted(set(self.advanced) - set(ADVANCED_RULES)):
            raise GrannyError("no-such-rule", name=unknown[0], choices=", ".join(ADVANCED_RULES))
        try:
            TopologicalSorter(self.cancellers()).prepare()
        except CycleError as error:
            ring = " > ".join(error.args[1])
            raise GrannyError("rules-circle", ring=ring) from None

    def with_advanced(self, names: Iterable[str]) -> Rules:
        return replace(self, advanced=self.advanced.union(names))

    def value(self, label: str) -> int | None:
        """A face's worth in halves, or None if these rules give it none."""
        return self.values.get(plain_name(label), _PRINTED_VALUES.get(label))

    def faces(self, taught: Iterable[str] = ()) -> list[str]:
        """Every face that has a value, spelt as in `taught` if it is there."""
        spellings = {plain_name(label): label for label in taught}
        return [*FACES, *(spellings.get(name, name) for name in self.values if name not in FACES)]

    def cancellers(self) -> dict[str, list[str]]:
        """For each face that can be cancelled, the faces that do it."""
        victims = {BIRD: (WORM,), **self.cancels}
        pairs = [(face, victim) for face in victims for victim in victims[face]]
        if BIRD_EATS_PIE in self.advanced:
            pairs.append((BIRD, PIE))
        if GRANNY_SCARES_BIRD in self.advanced:
            pairs.append((GRANNY, BIRD))
        cancellers: dict[str, list[str]] = {}
        for face, victim in pairs:
            if not (WORM_HALF in self.advanced and (face, victim) == (BIRD, WORM)):
                cancellers.setdefault(victim, []).append(face)
        return cancellers


@dataclass(frozen=True)
class Step:
    """One line of the sum: `count` pieces show `label` and add `halves`, which makes `running`."""

    label: str
    count: int
    halves: int
    running: int
    effect: Effect = "counted"
    by: str | None = None  # the face that cancelled or helped this one
    usual: int = field(default=0, compare=False)  # what one such piece is worth by itself


@dataclass(frozen=True)
class Score:
    halves: int
    basket: int  # whole apples for Granny's basket
    granny_apples: bool
    steps: tuple[Step, ...]

    @property
    def total(self) -> float:
        return self.halves / 2

    @property
    def telling_steps(self) -> list[Step]:
        """Without the faces that are worth nothing anyway."""
        return [step for step in self.steps if step.halves or (step.by and step.usual)]


def score(labels: Iterable[str], rules: Rules | None = None) -> Score:
    """Count a roll, given the label of every piece of the set."""
    rules = rules or Rules()
    counts = Counter(labels)
    cancellers, up = rules.cancellers(), set(map(plain_name, counts))

    def cancelled_by(label: str) -> str | None:
        return next((face for face in cancellers.get(plain_name(label), ()) if acts(face)), None)

    def acts(label: str) -> bool:
        return label in up and cancelled_by(label) is None

    steps: list[Step] = []
    running = 0
    for label in [face for face in FACES if face in counts] + sorted(set(counts) - set(FACES)):
        value = rules.value(label)
        if value is None:
            raise GrannyError("face-without-value", label=label)
        effect: Effect = "counted"
        usual = value
        if by := cancelled_by(label):
            effect, value = "cancelled", 0
        elif label == WORM and WORM_HALF in rules.advanced and acts(BIRD):
            effect, value, by = "helped", 1, BIRD
        running += value * counts[label]
        steps.append(Step(label, counts[label], value * counts[label], running, effect, by, usual))

    all_up = bool(counts) and WHOLE not in counts
    basket = _ALL_UP_BASKET if all_up else counts[GRANNY] * acts(GRANNY)
    return Score(running, basket, all_up, tuple(steps))
