"""The context network, and its training."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from granny_cv.reading import NOT_FACES
from granny_cv.vision.models import Features, Models
from scripts.training.context_data import Lesson
from scripts.training.onnx_files import export, restore

WIDTH, PAIR_WIDTH, HEADS, BATCH = 40, 20, 4, 32
_SMOOTHING = 2e-4


def _layers(before: int, after: int) -> nn.Sequential:
    return nn.Sequential(nn.Linear(before, WIDTH), nn.SiLU(), nn.Linear(WIDTH, after))


class Attention(nn.Module):
    """Each thing hears from the others, the more from those that bear on it."""

    def __init__(self, pair_features: int) -> None:
        super().__init__()
        self.hearer, self.speaker = nn.Linear(WIDTH, PAIR_WIDTH), nn.Linear(WIDTH, PAIR_WIDTH)
        self.between, self.heed = nn.Linear(pair_features, PAIR_WIDTH), nn.Linear(PAIR_WIDTH, HEADS)
        self.update = _layers(WIDTH + HEADS * PAIR_WIDTH, WIDTH)

    def forward(self, things: Tensor, pairs: Tensor) -> Tensor:
        said = self.hearer(things).unsqueeze(-2) + self.speaker(things).unsqueeze(-3) + self.between(pairs)
        said = functional.silu(said)
        heard = self.heed(said).transpose(-1, -2).softmax(-1) @ said
        return things + self.update(torch.cat([things, heard.flatten(-2)], -1))


class ContextNetwork(nn.Module):
    """It treats all labels alike, and all things, so it takes any number of each."""

    def __init__(self, names: Mapping[str, list[str]]) -> None:
        super().__init__()
        self.thing = _layers(len(names["things"]), WIDTH)
        self.label, self.context = nn.Linear(len(names["labels"]), WIDTH), nn.Linear(WIDTH, WIDTH)
        self.match, self.gather = nn.Linear(WIDTH, WIDTH), _layers(2 * WIDTH, WIDTH)
        self.rounds = nn.ModuleList(Attention(len(names["pairs"])) for _ in range(2))
        self.conclusion, self.named = nn.Linear(WIDTH, WIDTH), nn.Linear(WIDTH, 1)
        self.other = _layers(WIDTH, len(NOT_FACES))

    def forward(self, things: Tensor, labels: Tensor, pairs: Tensor) -> Tensor:
        state = self.thing(things)
        matches = self.match(functional.silu(self.label(labels) + self.context(state).unsqueeze(-2)))
        state = state + self.gather(torch.cat([state, matches.amax(-2)], -1))
        for attend in self.rounds:
            state = attend(state, pairs)
        named = self.named(functional.silu(matches + self.conclusion(state).unsqueeze(-2)))
        return torch.cat([named[..., 0], self.other(state)], -1)


class Ensemble(nn.Module):
    """Networks trained apart. On something unlike their training they disagree, which shows as doubt."""

    def __init__(self, members: Sequence[nn.Module]) -> None:
        super().__init__()
        self.members = nn.ModuleList(members)

    def forward(self, things: Tensor, labels: Tensor, pairs: Tensor) -> Tensor:
        return torch.stack([one(things, labels, pairs).softmax(-1) for one in self.members]).mean(0)


def trained_members(models: Models, names: Mapping[str, list[str]], count: int) -> list[ContextNetwork]:
    """Those of a model folder, made to take these features. One that is new to them starts with no say."""
    members = [ContextNetwork(models.feature_names) for _ in range(count)]
    restore(Ensemble(members), models.folder / "context.onnx", lambda: None)
    for member in members:
        pairs = [("pairs", one.between) for one in member.rounds]
        for group, layer in (("things", member.thing[0]), ("labels", member.label), *pairs):
            known = [[name == old for name in names[group]] for old in models.feature_names[group]]
            layer.weight = nn.Parameter(layer.weight.data @ torch.tensor(known).float())
    return members


def stacked(lessons: Iterable[Lesson]) -> list[list[Tensor]]:
    """Things, labels, pairs and answers, for each number of things and labels. That needs no padding."""
    groups: dict[tuple[int, ...], list[tuple[np.ndarray, ...]]] = {}
    for found, right in lessons:
        groups.setdefault(right.shape, []).append((*found.inputs.values(), right))
    return [
        [torch.from_numpy(np.stack(part)) for part in zip(*rows, strict=True)] for rows in groups.values()
    ]


def _blurred(features: Tensor) -> Tensor:
    """With noise for each thing, and for each picture. Exact figures would give away which home it is."""
    shape = [*features.shape[:2], *[1] * (features.ndim - 3), features.shape[-1]]
    return features + 0.07 * torch.randn(shape) + 0.11 * torch.randn(shape[0], 1, *shape[2:])


def fit_context(network: nn.Module, groups: list[list[Tensor]], steps: int, rate: float) -> None:
    mover = torch.optim.AdamW(network.parameters(), rate, betas=(0.9, 0.98), weight_decay=0.2, fused=True)
    sizes = torch.tensor([float(len(group[0])) for group in groups])
    for step, chosen in enumerate(torch.multinomial(sizes, steps, replacement=True).tolist()):
        rows = torch.randint(len(groups[chosen][0]), (BATCH,))
        things, labels, pairs, right = (part[rows] for part in groups[chosen])
        said = network(_blurred(things), _blurred(labels), pairs)
        said = said.log_softmax(-1)
        loss = -said.masked_fill(~right, -1e4).logsumexp(-1).mean() - _SMOOTHING * said.mean()
        mover.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(network.parameters(), 0.5)
        mover.param_groups[0]["lr"] = rate * min((step + 1) / 100, 1 - step / steps)
        mover.step()


def write_context(members: Sequence[nn.Module], example: Features, folder: Path) -> None:
    inputs = {name: torch.from_numpy(values) for name, values in example.inputs.items()}
    free = {"things": [0], "labels": [0, 1], "pairs": [0, 1], "chances": [0, 1]}
    export(Ensemble(members), inputs, free, folder / "context.onnx")
