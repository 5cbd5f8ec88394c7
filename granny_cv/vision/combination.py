"""Add up what the witnesses say, with the fitted weights, into each thing's chance of each outcome."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from granny_cv.game.decoding import SURE
from granny_cv.game.tallies import TOO_FEW
from granny_cv.vision.models import Weights
from granny_cv.vision.scene import Arrival, Scene
from granny_cv.vision.witnesses import WITNESSES, Witness

_SLIPS = 0.7  # the share of the corrections that the other samples speak against which are slips
SAME_LOOK, _COPY, _NEARLY = 0.65, 0.8, 0.03  # similarities
_MISREAD = 0.02  # odds
_SURE_ODDS = SURE / (1 - SURE)
_ASKED_ODDS = 0.8 * _SURE_ODDS * TOO_FEW  # on an eighth piece: a little short of what a total needs


@dataclass(frozen=True, eq=False)
class Testimony:
    """`said` is what each witness adds to the log-odds of each of the scene's things and outcomes."""

    scene: Scene
    said: dict[str, np.ndarray]

    @cached_property
    def chances(self) -> np.ndarray:
        """(things, outcomes)."""
        scene = self.scene
        log_odds = sum(self.said.values(), np.zeros((len(scene.things), len(scene.outcomes))))
        # What lay there before is heard, and was fitted, only in short rolls. That must not count twice.
        log_odds[np.array(scene.arrivals) == Arrival.EARLIER, -1] -= np.log(TOO_FEW)
        # However it looks, a thing that has lain beside a whole set is none of that set, unless we misread.
        any_piece = np.logaddexp.reduce(log_odds[:, :-1], 1)
        ceiling = any_piece - np.log(_MISREAD)
        is_fixture = np.array(scene.arrivals) == Arrival.FIXTURE
        log_odds[is_fixture, -1] = np.maximum(log_odds[:, -1], ceiling)[is_fixture]
        log_odds[:, -1] += _against_copies(scene, any_piece - log_odds[:, -1])
        odds = np.exp(log_odds - log_odds.max(1, keepdims=True))
        return _allowing_for_disputes(scene, odds / odds.sum(1, keepdims=True))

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


def _against_copies(scene: Scene, as_a_piece: np.ndarray) -> np.ndarray:
    """Where tokens copy a face, a thing like them must be sure by its looks, with no help from counting.

    From each thing's log-odds of being a piece, how much to take off them.
    """
    lying = scene.similarity[np.array(scene.arrivals) >= Arrival.EARLIER].max(0, initial=0)
    taught = scene.similarity_to_ignored.max(1, initial=0)
    is_suspect = np.maximum(lying[scene.similarity.argmax(1)], taught) > _COPY
    return np.asarray(
        is_suspect * (as_a_piece < np.log(_SURE_ODDS)) * np.maximum(as_a_piece - np.log(_ASKED_ODDS), 0)
    )


def _allowing_for_disputes(scene: Scene, chances: np.ndarray) -> np.ndarray:
    """The piece that looks most like a disputed correction may be what that says, so it is asked about."""
    disputed = scene.gallery.disputed
    for sample, alike in zip(disputed, scene.similarity_to(disputed).T, strict=True):
        alike = alike * (alike > scene.similarity.max(1) - _NEARLY) * (chances[:, -1] < 0.5)
        if alike[at := alike.argmax()] > SAME_LOOK:
            moved = (1 - _SLIPS) * chances[at, :-1]
            chances[at, :-1] -= moved
            chances[at, scene.outcomes.index(sample.label)] += moved.sum()
    return chances
