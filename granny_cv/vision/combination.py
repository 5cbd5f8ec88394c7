"""Add up what the witnesses say, with the fitted weights, into each thing's chance of each outcome."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from granny_cv.vision.models import Weights
from granny_cv.vision.scene import Scene
from granny_cv.vision.witnesses import WITNESSES, Witness

_SLIPS = 0.7  # the share of the corrections that the other samples speak against which are slips
_ITS_LIKE, _NEARLY = 0.6, 0.03  # similarities


@dataclass(frozen=True, eq=False)
class Testimony:
    """`said` is what each witness adds to the log-odds of each of the scene's things and outcomes."""

    scene: Scene
    said: dict[str, np.ndarray]

    @cached_property
    def chances(self) -> np.ndarray:
        """(things, outcomes). A thing that looks most like a disputed correction may be what that says."""
        scene, log_odds = (
            self.scene,
            sum(self.said.values(), np.zeros((len(self.scene.things), len(self.scene.outcomes)))),
        )
        odds = np.exp(log_odds - log_odds.max(1, keepdims=True))
        chances = odds / odds.sum(1, keepdims=True)
        if disputed := scene.gallery.disputed:
            alike = scene.similarity_to(disputed)
            for at in np.flatnonzero(alike.max(1) > np.maximum(scene.similarity.max(1) - _NEARLY, _ITS_LIKE)):
                said = scene.outcomes.index(disputed[alike[at].argmax()].label)
                moved = (1 - _SLIPS) * chances[at, :-1]  # it makes no piece of a token
                chances[at, :-1] -= moved
                chances[at, said] += moved.sum()
        return np.asarray(chances)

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
