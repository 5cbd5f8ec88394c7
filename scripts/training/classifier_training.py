"""The classifier's batches and loss."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from granny_cv.vision.candidates import Arrival
from scripts.training.cases import Case
from scripts.training.scene_library import DEVICE

_GENERATED, _REAL = 32, 10  # cases in a batch
_HIDDEN = -1e4
_EDGE, _UNCLEAR, _IGNORE = -3, -2, -1  # among the outcomes
# The shares of a picture's candidates that may be left out, so that their number says nothing.
_DROPPED = {0.0: 0.6, 0.15: 0.3, 0.5: 0.06, 0.9: 0.04}
# No renderer shows a family's habits, so these are guesses. Each row has a share for each Arrival.
_WATCHED = 0.45
_OTHER_THINGS = (0.25, 0.1, 0.1, 0.3, 0.25)
_PIECES = (0.925, 0.025, 0.044, 0.005, 0.001)
_COPIES = (0, 0.0005, 0.001, 0.012, 0.012)  # things just like a piece: a spare set's, or a photo of one
_SIZE_ERROR = 0.04  # of a log size, at most. More would hide the size that gives a token away
_RESIZED = 0.01  # the share of pieces that are made a thing like them, but of another size
# A face is unreadable with less of it in view, seen more nearly edge on, or burnt white with no pips to show.
_LEGIBLE, _FACE_ROUNDNESS, _BURNT, _PLAINLY = 0.3, 0.12, 0.8, 4
# These say much of which few photos a real set has, and little of any piece. Each is shifted by so much.
_INCIDENTAL = {
    "crowd": 0.5, "log pixels": 0.3, "brightness": 0.3, "camera height": 0.15, "detection": 0.08,
    "log distance from the pieces": 0.3,
}  # fmt: skip
# Real sets are few, and would be learned by heart. So every measure of a real picture is shifted too.
_ELSEWHERE = 0.5  # standard deviations
_FLAGS = ("is ", "has ", "was ", "taught", "arrived")
# On real things, the networks that saw only renders may not tell two faces apart. The head then has to.
_BLUNTED = 0.2  # a share of the cases
_FROM_RENDERS = ("embedding", "mean embedding", "appearance", "mean appearance", "shape")


class Batch:
    """Cases, padded to one size. Outcomes are padded at the front, so that the last three keep their places.

    `right` is all false for padding.
    """

    def __init__(self, cases: Sequence[Case]) -> None:
        count, kinds = np.max([one.right.shape for one in cases], 0)
        self.names = cases[0].names
        shapes = {"candidates": (count,), "outcomes": (count, kinds), "pairs": (count, count)}
        inputs = {
            group: np.zeros((len(cases), *shape, len(self.names[group])), np.float16)
            for group, shape in shapes.items()
        }
        right, used = np.zeros((len(cases), count, kinds), bool), np.zeros((len(cases), 1, kinds), bool)
        for at, one in enumerate(cases):
            count, kinds = one.right.shape
            inputs["candidates"][at, :count] = one.inputs["candidates"]
            inputs["outcomes"][at, :count, -kinds:] = one.inputs["outcomes"]
            inputs["pairs"][at, :count, :count] = one.inputs["pairs"]
            right[at, :count, -kinds:], used[at, :, -kinds:] = one.right, True
        self.inputs = {group: torch.from_numpy(each).to(DEVICE).float() for group, each in inputs.items()}
        self.right, self._used = torch.from_numpy(right).to(DEVICE), torch.from_numpy(used).to(DEVICE)

    def feature(self, group: str, name: str) -> Tensor:
        """A view, which can be changed."""
        return self.inputs[group][..., self.names[group].index(name)]

    def losses(self, network: nn.Module) -> Tensor:
        """(cases, candidates): the negative log chance of being right."""
        present = self.right.any(-1)
        logits = network(**self.inputs, apart=_HIDDEN * ~present[:, None], unused=_HIDDEN * ~self._used)
        return -logits.log_softmax(-1).masked_fill(~self.right, _HIDDEN).logsumexp(-1) * present

    def any(self, *shape: int) -> Tensor:
        """Numbers from 0 to 1: for each case, or for each of so many things in each."""
        return torch.rand(len(self.right), *(shape or [1]), device=DEVICE)

    def make_no_pieces(self, which: Tensor) -> None:
        self.right &= ~which[..., None]
        self.right[..., _IGNORE] |= which


class ClassifierLoss:
    """`real` holds each real set's cases. The sets count alike, however many photos each has."""

    def __init__(self, generated: Sequence[Case], real: Sequence[Sequence[Case]], seed: int) -> None:
        self._rng = np.random.default_rng(seed)
        self._generated = sorted(map(with_unreadable_faces, generated), key=lambda one: len(one.right))
        self._real = [cases for cases in real if cases]
        self._shifts = {}
        for group, rows in examples(generated).items():
            is_a_measure = torch.tensor([not name.startswith(_FLAGS) for name in generated[0].names[group]])
            self._shifts[group] = (_ELSEWHERE * rows.std(0) * is_a_measure).to(DEVICE)

    def __call__(self, network: nn.Module) -> dict[str, Tensor]:
        rng, count = self._rng, len(self._generated)

        near = rng.integers(count) + rng.integers(count // 8 + 1, size=_GENERATED)  # of a size, to pad less
        batch = Batch([self._generated[at % count] for at in near])
        losses = {"generated": _varied(batch).losses(network).sum(1).mean()}
        if self._real:
            sets = (self._real[at] for at in rng.integers(len(self._real), size=_REAL))
            batch = _elsewhere(Batch([one[rng.integers(len(one))] for one in sets]), self._shifts)
            losses["real"] = _varied(batch).losses(network).sum(1).mean()
        return losses


def with_unreadable_faces(case: Case) -> Case:
    """A name needs evidence for it. A face that shows nothing is not plain for want of a drawing."""
    own = dict(zip(case.names["candidates"], case.inputs["candidates"].T, strict=True))
    is_blank = (own["burnt"] > _BURNT) & (np.abs(own["plain"]) < _PLAINLY)
    is_blank |= (own["legible"] < _LEGIBLE) | (own["face roundness"] < _FACE_ROUNDNESS)
    is_flat_side = (own["chance of flat"] > 0.5) & case.right[:, 1:_EDGE].any(1) & ~case.right[:, _IGNORE]
    right = case.right.copy()
    right[is_blank & is_flat_side, :_EDGE], right[is_blank & is_flat_side, _UNCLEAR] = False, True
    return Case(case.inputs, case.names, right)


def _varied(batch: Batch) -> Batch:
    """With some candidates left out, with errors of size, and as a watcher might see it."""
    _blunt(batch)
    count = batch.right.shape[1]
    shares, chances = (torch.tensor(each, device=DEVICE) for each in zip(*_DROPPED.items(), strict=True))
    dropped = shares[chances.multinomial(len(batch.right), replacement=True), None]
    luck = batch.any(count) * batch.right.any(-1)
    batch.right &= (luck >= torch.minimum(dropped, luck.amax(1, keepdim=True)))[..., None]
    is_piece = batch.right.any(-1) & ~batch.right[..., _IGNORE]
    is_resized = is_piece & (batch.any(count) < _RESIZED) & (is_piece.sum(1, keepdim=True) > 4)
    growth = is_resized * (batch.any(count) - 0.5).sign() * (0.4 + 0.5 * batch.any(count))
    _resize(batch, growth + _SIZE_ERROR * batch.any() * torch.randn_like(growth))
    is_watched = batch.any() < _WATCHED
    is_copy = is_watched & is_piece & (batch.any(count) < sum(_COPIES))
    habits = torch.tensor([_OTHER_THINGS, _PIECES, _COPIES], device=DEVICE)[is_piece.long() + is_copy]
    came = habits.flatten(0, 1).multinomial(1).view_as(is_copy) * is_watched
    for arrival in Arrival:
        batch.feature("candidates", f"arrived {arrival.name.lower()}")[:] = came == arrival
    batch.make_no_pieces(is_resized | is_copy)
    return batch


def _resize(batch: Batch, growth: Tensor) -> None:
    """By these logarithms of a ratio, within the bounds that the features have."""
    for_outcomes = growth[..., None] * batch.feature("outcomes", "taught")
    batch.feature("candidates", "size beside the pieces").add_(growth).clamp_(-0.7, 0.7)
    batch.feature("candidates", "size beside the tokens").add_(growth).clamp_(-0.4, 0.4)
    batch.feature("outcomes", "size").add_(for_outcomes).clamp_(-1, 1)
    batch.feature("outcomes", "size in this view").add_(for_outcomes).clamp_(-0.7, 0.7)
    batch.feature("pairs", "size").add_(growth[..., None] - growth[:, None]).clamp_(-0.5, 0.5)


def _blunt(batch: Batch) -> None:
    """In some cases, it draws each face's likeness towards that of the likest face."""
    is_face = batch.feature("outcomes", "taught")[..., :_EDGE] > 0
    share = ((batch.any() < _BLUNTED) * batch.any().sqrt())[..., None] * is_face
    for name in batch.names["outcomes"]:
        if name.startswith(_FROM_RENDERS) and "answered" not in name:
            likeness = batch.feature("outcomes", name)[..., :_EDGE]
            likeness.lerp_(likeness.masked_fill(~is_face, _HIDDEN).amax(-1, keepdim=True), share)


def _elsewhere(batch: Batch, shifts: dict[str, Tensor]) -> Batch:
    for group, features in batch.inputs.items():
        features += shifts[group] * torch.randn_like(
            features[:, :1, :1] if features.ndim > 3 else features[:, :1]
        )
    for name, spread in _INCIDENTAL.items():
        batch.feature("candidates", name).add_(spread * torch.randn_like(batch.any()))
    # No family rolls a stand-in that plays no face, so such a thing must not cast doubt on its like.
    batch.right |= batch.right[..., _UNCLEAR:].all(-1, keepdim=True)
    return batch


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
