"""Fit the whole model of the evidence: the sum, then the interplay, then the sum again with that in it."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from functools import partial

import numpy as np

from granny_cv.vision.combination import INTERPLAY
from granny_cv.vision.models import Weights
from scripts.training.evidence import GENERATED, Table, fit_weights, joined, log_loss, named, with_interplay
from scripts.training.interplay import Ensemble, fit_interplay, said_by

_FOLDS = 4


class Stacking:
    """`shards` are of generated homes. Each is weighed with the member that never saw it.

    `without` names witnesses to leave out, and may name the interplay.
    """

    def __init__(
        self, shards: Sequence[Table], real: Mapping[str, Table], steps: int, without: Collection[str] = ()
    ) -> None:
        generated, folds = joined(shards), min(_FOLDS, len(shards))
        heard = np.array([witness not in without for witness, _ in generated.names])
        sums = fit_weights({GENERATED: generated}, heard, np.zeros(len(heard)))
        seen = ([one for at, one in enumerate(shards) if at % folds != fold] for fold in range(folds))
        members = [
            fit_interplay(joined(some or shards), sums, heard, steps, fold) for fold, some in enumerate(seen)
        ]
        self.network, self.terms = Ensemble(members), len(heard)
        held_out = (with_interplay(one, partial(said_by, members[at % folds])) for at, one in enumerate(shards))
        self.tables = {GENERATED: joined(held_out)} | {
            name: with_interplay(table, partial(said_by, self.network)) for name, table in real.items()
        }
        self._names = self.tables[GENERATED].names
        self._heard = np.array([witness not in without for witness, _ in self._names])
        start = np.concatenate([sums, [1.0 for witness, _ in self._names if witness == INTERPLAY]])
        self._weights = fit_weights(self.tables, self._heard, start)

    def weights(self, left_out: str | None = None) -> Weights:
        return named(self._names, self._leaving_out(left_out))

    def log_loss(self, name: str) -> float:
        """Of a real set, with that set left out of the fit."""
        return log_loss(self.tables[name], self._leaving_out(None if name == GENERATED else name))

    def _leaving_out(self, name: str | None) -> np.ndarray:
        others = {other: table for other, table in self.tables.items() if other != name}
        return fit_weights(others, self._heard, self._weights) if name else self._weights
