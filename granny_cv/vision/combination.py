"""Add up what the witnesses say, with the fitted weights, into each thing's chance of each outcome."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from granny_cv.vision.models import Weights
from granny_cv.vision.safeguards import safeguarded
from granny_cv.vision.scene import Scene
from granny_cv.vision.witnesses import WITNESSES, Witness


@dataclass(frozen=True, eq=False)
class Testimony:
    """`said` is what each witness adds to the log-odds of each of the scene's things and outcomes."""

    scene: Scene
    said: dict[str, np.ndarray]

    @cached_property
    def chances(self) -> np.ndarray:
        """(things, outcomes)."""
        silence = np.zeros((len(self.scene.things), len(self.scene.outcomes)))
        return safeguarded(self.scene, sum(self.said.values(), silence))

    def about(self, at: int) -> dict[str, dict[str, float]]:
        """What each witness said of one thing, as log-odds against its being no piece."""
        outcomes = self.scene.outcomes[:-1]
        return {
            witness: dict(zip(outcomes, (said[at, :-1] - said[at, -1]).round(2).tolist(), strict=True))
            for witness, said in self.said.items()
        }


class Combination:
    """A weighted sum of the terms of the `witnesses`. One that has no `weights` is not heard."""

    def __init__(self, weights: Weights, witnesses: Mapping[str, Witness] = WITNESSES) -> None:
        self._weights, self._witnesses = weights, witnesses

    def __call__(self, scene: Scene) -> Testimony:
        said = {}
        for name, weights in self._weights.items():
            terms = self._witnesses[name](scene) if name in self._witnesses else {}
            if weights.keys() - terms.keys():
                raise scene.models.misfit()
            said[name] = np.stack([terms[term] for term in weights], 2) @ [*weights.values()]
        return Testimony(scene, said)
