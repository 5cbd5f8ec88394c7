"""The classifier's batches and loss."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from granny_cv.vision.candidates import Arrival
from scripts.training.cases import Case
from scripts.training.scene_library import on_device

_GENERATED, _REAL = 26, 10  # cases in a batch
_REAL_WEIGHT = 0.5
_HIDDEN = -1e4
_EDGE, _UNCLEAR = -3, -2  # among the outcomes
# No renderer shows a family's habits, so these are guesses. Each row has a share for each Arrival.
_WATCHED = 0.45
_PIECES = (0.925, 0.025, 0.044, 0.005, 0.001)
_OTHER_THINGS = (0.25, 0.1, 0.1, 0.3, 0.25)
_COPIES = (
    0,
    0.0005,
    0.001,
    0.012,
    0.012,
)  # of what looks just like a piece: a spare set's, or a photo of one
_SIZE_ERROR = 0.09  # of a log size: lenses and tables differ more than the generator's do
_RESIZED = 0.01  # the share of pieces that are made a thing like them, but of another size
# A face is unreadable with less of it in view, seen more nearly edge on, or burnt white with no pips to show.
_LEGIBLE, _FACE_ROUNDNESS, _BURNT, _PLAINLY = 0.3, 0.22, 0.8, 4
# These say much of which few photos a real set has, and little of any piece. Each is shifted by so much.
_INCIDENTAL = {"crowd": 0.5, "log pixels": 0.3, "brightness": 0.3, "camera height": 0.15, "detection": 0.08}


class ClassifierLoss:
    """`real` holds each real set's cases. The sets count alike, however many photos each has."""

    def __init__(self, generated: Sequence[Case], real: Sequence[Sequence[Case]], seed: int) -> None:
        self._rng = np.random.default_rng(seed)
        self._at = {
            group: {name: at for at, name in enumerate(names)} for group, names in generated[0].names.items()
        }
        self._generated = sorted(map(self._with_unreadable_faces, generated), key=lambda one: len(one.right))
        self._real = [cases for cases in real if cases]

    def _with_unreadable_faces(self, case: Case) -> Case:
        """A name needs evidence for it. A face that shows nothing is not plain for want of a drawing."""
        own = dict(zip(case.names["candidates"], case.inputs["candidates"].T, strict=True))
        is_blank = (own["burnt"] > _BURNT) & (np.abs(own["plain"]) < _PLAINLY)
        is_blank |= (own["legible"] < _LEGIBLE) | (own["face roundness"] < _FACE_ROUNDNESS)
        is_flat_side = (own["chance of flat"] > 0.5) & case.right[:, 1:_EDGE].any(1) & ~case.right[:, -1]
        right = case.right.copy()
        right[is_blank & is_flat_side, :_EDGE], right[is_blank & is_flat_side, _UNCLEAR] = False, True
        return Case(case.inputs, case.names, right)

    def __call__(self, network: nn.Module) -> dict[str, Tensor]:
        rng, count = self._rng, len(self._generated)
        near = rng.integers(count) + rng.integers(count // 8 + 1, size=_GENERATED)  # of a size, to pad less
        losses = {"generated": self._loss(network, [self._generated[at % count] for at in near])}
        if self._real:
            sets = (self._real[at] for at in rng.integers(len(self._real), size=_REAL))
            cases = [self._elsewhere(one[rng.integers(len(one))]) for one in sets]
            losses["real"] = _REAL_WEIGHT * self._loss(network, cases)
        return losses

    def _loss(self, network: nn.Module, cases: Sequence[Case]) -> Tensor:
        varied = [self._varied(one) for one in cases]
        inputs = {group: _padded([one.inputs[group] for one in varied]).float() for group in cases[0].inputs}
        right, present = _padded([one.right for one in varied]), _padded([one.right | True for one in varied])
        apart, unused = _HIDDEN * ~present[:, None, :, 0], _HIDDEN * ~present[:, :1]
        chances = network(**inputs, apart=apart, unused=unused).log_softmax(-1)
        losses = -chances.masked_fill(~right, _HIDDEN).logsumexp(-1) * present[..., 0]
        return losses.sum() / len(cases)

    def _varied(self, case: Case) -> Case:
        """With some candidates left out, so that their number says nothing, and as a watcher might see it."""
        rng = self._rng
        kept = np.flatnonzero(
            rng.random(len(case.right)) > rng.choice([0, 0, 0.15, 0.5, 0.9], p=[0.3, 0.3, 0.3, 0.07, 0.03])
        )
        kept = kept if len(kept) else np.arange(1)
        inputs, right = {group: each[kept] for group, each in case.inputs.items()}, case.right[kept]
        inputs["pairs"], is_piece = inputs["pairs"][:, kept], ~right[:, -1]
        is_copy = is_piece & (rng.random(len(kept)) < _RESIZED) & (len(kept) > 4)
        growth = is_copy * rng.choice([-1, 1], len(kept)) * rng.uniform(0.4, 0.9, len(kept))
        self._resize(inputs, growth + rng.normal(0, _SIZE_ERROR, len(kept)))
        if rng.random() < _WATCHED:
            is_spare = is_piece & (rng.random(len(kept)) < sum(_COPIES))
            shares = np.array([_OTHER_THINGS, _PIECES, _COPIES])[is_piece + is_spare.astype(int)]
            came, first = (
                (shares / rng.exponential(size=shares.shape)).argmax(1),
                self._at["candidates"]["arrived with_throw"],
            )
            inputs["candidates"][:, first : first + len(Arrival)] = np.eye(len(Arrival))[came]
            is_copy |= is_spare
        right[is_copy] = np.arange(right.shape[1]) == right.shape[1] - 1
        return Case(inputs, case.names, right)

    def _resize(self, inputs: dict[str, np.ndarray], growth: np.ndarray) -> None:
        """By these logarithms of a ratio, within the bounds that the features have."""

        def grow(group: str, name: str, by: np.ndarray, most: float) -> None:
            values = inputs[group][..., self._at[group][name]]
            values[:] = (values + by).clip(-most, most)

        taught = inputs["outcomes"][..., self._at["outcomes"]["taught"]]
        grow("candidates", "size beside the pieces", growth, 0.7)
        grow("outcomes", "size", growth[:, None] * taught, 1)
        grow("outcomes", "size in this view", growth[:, None] * taught, 0.7)
        grow("pairs", "size", growth[:, None] - growth, 0.5)

    def _elsewhere(self, case: Case) -> Case:
        candidates = case.inputs["candidates"].copy()
        for name, spread in _INCIDENTAL.items():
            candidates[:, self._at["candidates"][name]] += self._rng.normal(0, spread)
        # No family rolls a stand-in that plays no face, so such a thing must not cast doubt on its like.
        is_spare = case.right[:, _UNCLEAR:].all(1, keepdims=True)
        return Case(case.inputs | {"candidates": candidates}, case.names, case.right | is_spare)


def _padded(arrays: Sequence[np.ndarray]) -> Tensor:
    padded = np.zeros((len(arrays), *np.max([one.shape for one in arrays], 0)), arrays[0].dtype)
    for place, one in zip(padded, arrays, strict=True):
        place[tuple(map(slice, one.shape))] = one
    return on_device(padded)


def examples(cases: Sequence[Case]) -> dict[str, Tensor]:
    """Rows of each group of features, to standardise by."""
    some = cases[:: len(cases) // 500 + 1]
    rows = {
        group: [one.inputs[group].reshape(-1, len(names)) for one in some]
        for group, names in some[0].names.items()
    }
    found = {group: torch.from_numpy(np.concatenate(each)).float() for group, each in rows.items()}
    for at, name in enumerate(some[0].names["candidates"]):
        if name.startswith("arrived"):
            found["candidates"][:, at] = torch.arange(len(found["candidates"])) % len(Arrival) == 0
    return found
