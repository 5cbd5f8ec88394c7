"""Fit the witnesses' weights: a multinomial logistic regression, by Newton's method."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace

import numpy as np

from granny_cv.reading import EDGE, NOT_FACES
from granny_cv.vision.models import Weights
from granny_cv.vision.witnesses import WITNESSES
from scripts.training.cases import Case

GENERATED = "generated"
_REAL_SHARE = 0.45  # of the loss, shared evenly among the real sets
_MISLABELLED = 0.03  # a chance that is added to each real mark's, so that a few false ones blunt no weight
_RIDGE = 2e-5
_ANY_SIGN = "prior"  # every other witness's terms are stated so that more is likelier
# Generated homes have far more lookalikes than a table has, which is not to count against the pieces.
_LEAST = dict.fromkeys(("dome", "half", "picture"), 0.0)
# Generated homes are harder than life, and are heard through one member where families get the ensemble.
_TEMPERATURE = 0.91
_STEPS = 30
_POSED_EDGES = 2.5  # real sets are posed with about so many times more pieces on edge than a throw gives


@dataclass(frozen=True, eq=False)
class Stack:
    """Things that have as many outcomes."""

    terms: np.ndarray  # (things, outcomes, terms)
    right: np.ndarray  # (things, outcomes)
    is_real: bool = False


@dataclass(frozen=True, eq=False)
class Table:
    names: list[tuple[str, str]]  # each term's witness, and its own name
    stacks: list[Stack]

    def __len__(self) -> int:
        return sum(len(stack.right) for stack in self.stacks)


def tabulated(cases: Iterable[Case]) -> Table:
    names: list[tuple[str, str]] = []
    rows = defaultdict(list)
    for case in cases:
        heard = {name: witness(case.scene) for name, witness in WITNESSES.items()}
        names = [(name, term) for name, terms in heard.items() for term in terms]
        terms = np.stack([heard[name][term] for name, term in names], -1, dtype=np.float32)
        known = ~case.right.all(1)
        rows[case.right.shape[1]].append((terms[known], case.right[known]))
    columns = (map(np.concatenate, zip(*some, strict=True)) for some in rows.values())
    return Table(names, [Stack(terms, right) for terms, right in columns])


def joined(tables: Iterable[Table]) -> Table:
    filled = [table for table in tables if table.stacks]
    return Table(filled[0].names if filled else [], [stack for table in filled for stack in table.stacks])


def fit_weights(
    tables: Mapping[str, Table], without: Collection[str] = (), start: Weights | None = None
) -> Weights:
    """`tables` are the GENERATED one, and one for each real set. `without` names witnesses to leave out."""
    names, real = tables[GENERATED].names, len(tables) - 1
    heard = np.array([witness not in without for witness, _ in names])
    shares = {name: _REAL_SHARE / max(real, 1) for name in tables} | {GENERATED: 1 - _REAL_SHARE * bool(real)}
    stacks = [
        (replace(stack, is_real=name != GENERATED), shares[name] / len(table))
        for name, table in tables.items()
        for stack in table.stacks
    ]
    least = np.array([_LEAST.get(term, -np.inf if witness == _ANY_SIGN else 0) for witness, term in names])
    least[~heard] = 0
    weights = np.maximum(_vector(names, start or {}) * heard, least)
    for _ in range(_STEPS):
        loss, slope, curvature = _loss(stacks, weights, derivatives=True)
        free, step = heard & ((weights > least + 1e-3) | (slope < 0)), np.zeros(len(names))
        step[free] = np.linalg.solve(curvature[free][:, free], slope[free])
        tries = (np.maximum(weights - step / 2**halvings, least) for halvings in range(10))
        better = next((each for each in tries if _loss(stacks, each)[0] < loss - 1e-6), None)
        if better is None:
            break
        weights = better
    fitted: Weights = defaultdict(dict)
    for (witness, term), weight in zip(names, weights.round(3).tolist(), strict=True):
        if weight:
            fitted[witness][term] = weight
    return dict(fitted)


def tempered(weights: Weights) -> Weights:
    """The weights to read with."""
    return {
        witness: {term: round(weight / _TEMPERATURE, 3) for term, weight in terms.items()}
        for witness, terms in weights.items()
    }


def log_loss(table: Table, weights: Weights) -> float:
    """For each thing, on average."""
    vector = _vector(table.names, weights)
    return _loss([(stack, 1 / len(table)) for stack in table.stacks], vector)[0] - _penalty(vector)


def _vector(names: list[tuple[str, str]], weights: Weights) -> np.ndarray:
    return np.array([weights.get(witness, {}).get(term, 0.0) for witness, term in names])


def _penalty(weights: np.ndarray) -> float:
    return float(_RIDGE * weights @ weights / 2)


def _loss(
    stacks: list[tuple[Stack, float]], weights: np.ndarray, derivatives: bool = False
) -> tuple[float, np.ndarray, np.ndarray]:
    loss, slope, curvature = _penalty(weights), _RIDGE * weights, _RIDGE * np.eye(len(weights))
    for stack, share in stacks:
        flat = stack.terms.reshape(-1, len(weights))
        log_odds = (flat @ weights.astype(np.float32)).reshape(stack.right.shape).astype(float)
        log_odds[:, NOT_FACES.index(EDGE) - len(NOT_FACES)] += np.log(_POSED_EDGES) * stack.is_real
        odds = np.exp(log_odds - log_odds.max(1, keepdims=True)) + 1e-30
        chances, if_right = (each / each.sum(1, keepdims=True) for each in (odds, odds * stack.right))
        of_the_label, slips = (chances * stack.right).sum(1, keepdims=True), _MISLABELLED * stack.is_real
        loss -= share * np.log(of_the_label + slips).sum()
        if derivatives:
            pull = (chances - if_right) * of_the_label / (of_the_label + slips)
            slope += share * (pull.astype(np.float32).ravel() @ flat)
            unsure = chances.max(1) < 0.999  # the rest add next to nothing
            terms, chances = stack.terms[unsure], chances[unsure, :, None].astype(np.float32)
            spread = (terms - (chances * terms).sum(1, keepdims=True)) * np.sqrt(chances)
            curvature += share * (spread.reshape(-1, len(weights)).T @ spread.reshape(-1, len(weights)))
    return float(loss), slope, curvature
