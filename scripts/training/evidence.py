"""Fit the witnesses' weights: a multinomial logistic regression, by Newton's method."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from granny_cv.vision.models import Weights
from granny_cv.vision.witnesses import WITNESSES
from scripts.training.cases import Case

GENERATED = "generated"
_REAL_SHARE = 0.3  # of the loss, shared evenly among the real sets
_RIDGE = 2e-5
_ANY_SIGN = "prior"  # every other witness's terms are stated so that more is likelier
_STEPS = 30


@dataclass(frozen=True, eq=False)
class Table:
    """The terms of many things. Those with as many outcomes are stacked: (things, outcomes, terms)."""

    names: list[tuple[str, str]]  # each term's witness, and its own name
    stacks: list[tuple[np.ndarray, np.ndarray]]  # with which outcomes are right

    def __len__(self) -> int:
        return sum(len(right) for _, right in self.stacks)


def tabulated(cases: Iterable[Case]) -> Table:
    names: list[tuple[str, str]] = []
    stacks = defaultdict(list)
    for case in cases:
        heard = {name: witness(case.scene) for name, witness in WITNESSES.items()}
        names = [(name, term) for name, terms in heard.items() for term in terms]
        terms = np.stack([heard[name][term] for name, term in names], -1, dtype=np.float32)
        known = ~case.right.all(1)
        stacks[case.right.shape[1]].append((terms[known], case.right[known]))
    return Table(
        names,
        [
            (np.concatenate([t for t, _ in rows]), np.concatenate([r for _, r in rows]))
            for rows in stacks.values()
        ],
    )


def joined(tables: Iterable[Table]) -> Table:
    filled = [table for table in tables if table.stacks]
    return Table(filled[0].names if filled else [], [stack for table in filled for stack in table.stacks])


def fit_weights(
    tables: Mapping[str, Table], without: Collection[str] = (), start: Weights | None = None
) -> Weights:
    """`tables` are the GENERATED one, and one for each real set. `without` names witnesses to leave out."""
    names, real = tables[GENERATED].names, len(tables) - 1
    shares = {
        name: (1 - _REAL_SHARE * bool(real) if name == GENERATED else _REAL_SHARE / real) for name in tables
    }
    stacks = [(*stack, shares[name] / len(table)) for name, table in tables.items() for stack in table.stacks]
    heard = np.array([witness not in without for witness, _ in names])
    least = np.array([-np.inf if witness == _ANY_SIGN else 0 for witness, _ in names])
    weights = heard * np.array([start[witness][term] if start else 0.0 for witness, term in names])
    for _ in range(_STEPS):
        loss, slope, curvature = _loss(stacks, weights, derivatives=True)
        free, step = heard & ((weights > least) | (slope < 0)), np.zeros(len(names))
        step[free] = np.linalg.solve(curvature[free][:, free], slope[free])
        tries = (np.maximum(weights - step / 2**halvings, least) for halvings in range(10))
        better = next((each for each in tries if _loss(stacks, each)[0] < loss - 1e-6), None)
        if better is None:
            break
        weights = better
    fitted: Weights = defaultdict(dict)
    for (witness, term), weight in zip(names, weights.tolist(), strict=True):
        if witness not in without:
            fitted[witness][term] = round(weight, 3)
    return dict(fitted)


def _loss(
    stacks: list[tuple[np.ndarray, np.ndarray, float]], weights: np.ndarray, derivatives: bool = False
) -> tuple[float, np.ndarray, np.ndarray]:
    loss, slope, curvature = _RIDGE * weights @ weights / 2, _RIDGE * weights, _RIDGE * np.eye(len(weights))
    for terms, right, share in stacks:
        log_odds = (terms @ weights.astype(np.float32)).astype(float)
        odds = np.exp(log_odds - log_odds.max(1, keepdims=True)) + 1e-30
        chances, if_right = (each / each.sum(1, keepdims=True) for each in (odds, odds * right))
        loss -= share * np.log((chances * right).sum(1)).sum()
        if derivatives:
            slope += share * np.einsum("no,not->t", (chances - if_right).astype(np.float32), terms)
            unsure = chances.max(1) < 0.9999  # the rest add nothing
            terms, chances = terms[unsure], chances[unsure, :, None].astype(np.float32)
            spread = ((terms - (chances * terms).sum(1, keepdims=True)) * np.sqrt(chances)).reshape(
                -1, len(weights)
            )
            curvature += share * spread.T @ spread
    return float(loss), slope, curvature
