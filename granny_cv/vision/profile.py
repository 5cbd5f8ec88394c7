"""What the reader knows of one family's set. It keeps pictures, so that a later model can use it too."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from granny_cv.game.faces import INVENTORY, piece_count
from granny_cv.game.scoring import Rules
from granny_cv.reading import IGNORE, NOT_FACES

SAMPLE_SIZE = 128
SAMPLE_RADIUS = 32

CALIBRATION = "calibration"
CORRECTION = "correction"
ORIGINS = (CALIBRATION, CORRECTION, IGNORE)  # IGNORE is also such a sample's label

CORRECTIONS_PER_LABEL = 12
MOST_IGNORED = 96


@dataclass(frozen=True, eq=False)
class Sample:
    """One known piece: a 128 x 128 x 3 BGR crop with the piece, of radius 32 px, in the middle.

    `radius` is the piece's radius over the longer side of the photo that it came from. `lesson` is the id
    of the correction that made it, by which Undo finds it after a restart.
    """

    label: str
    image: NDArray[np.uint8] = field(repr=False)
    radius: float
    origin: str = CALIBRATION
    lesson: str = ""

    @property
    def shows_a_face(self) -> bool:
        """The others are of pieces on edge, and of things that are no pieces."""
        return self.label not in NOT_FACES


@dataclass(frozen=True)
class Profile:
    """`inventory` counts the flat faces, one a piece. It is None for a set taught from marked photos."""

    samples: tuple[Sample, ...] = ()
    inventory: Mapping[str, int] | None = field(default_factory=lambda: dict(INVENTORY))

    @property
    def piece_count(self) -> int:
        return piece_count(self.inventory)

    @property
    def labels(self) -> list[str]:
        """Every face that the set has or was taught."""
        taught = (sample.label for sample in self.samples if sample.shows_a_face)
        return list(dict.fromkeys([*(self.inventory or ()), *taught]))

    @property
    def corrections(self) -> tuple[Sample, ...]:
        return tuple(sample for sample in self.samples if sample.origin == CORRECTION)

    @property
    def laid_out(self) -> tuple[Sample, ...]:
        """The faces that calibration taught."""
        return tuple(one for one in self.samples if one.origin == CALIBRATION and one.shows_a_face)

    def faces_on_offer(self, rules: Rules) -> list[str]:
        """Every face that has a value or was taught, spelt as it was taught."""
        return list(dict.fromkeys([*rules.faces(self.labels), *self.labels]))

    def with_samples(self, samples: Iterable[Sample]) -> Profile:
        """Add samples. The oldest corrections and ignored things make way, so a profile stays small."""
        limits = {CORRECTION: CORRECTIONS_PER_LABEL, IGNORE: MOST_IGNORED}
        seen: Counter[tuple[str, str]] = Counter()
        kept = []
        for sample in reversed((*self.samples, *samples)):
            seen[sample.origin, sample.label] += 1
            if sample.origin not in limits or seen[sample.origin, sample.label] <= limits[sample.origin]:
                kept.append(sample)
        return replace(self, samples=tuple(reversed(kept)))

    def with_names_swapped(self, one: str, other: str) -> Profile:
        """Corrections were made with the right names in mind, and stay."""
        swap = {one: other, other: one}
        samples = tuple(
            replace(sample, label=swap[sample.label])
            if sample.origin == CALIBRATION and sample.label in swap
            else sample
            for sample in self.samples
        )
        return replace(self, samples=samples)

    def without_last_correction(self) -> Profile:
        """The profile as it is, if it holds no correction."""
        if not self.corrections:
            return self
        last = max(at for at, sample in enumerate(self.samples) if sample.origin == CORRECTION)
        return replace(self, samples=self.samples[:last] + self.samples[last + 1 :])
