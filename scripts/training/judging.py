"""The judge's network, and its training."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from granny_cv.vision.classifier import OTHERS
from granny_cv.vision.features import Features

WIDTH, PAIR_WIDTH, HEADS, BATCH = 40, 20, 4, 32
Case = tuple[Features, np.ndarray]


def _layers(before: int, after: int) -> nn.Sequential:
    return nn.Sequential(nn.Linear(before, WIDTH), nn.SiLU(), nn.Linear(WIDTH, after))


class Conferring(nn.Module):
    """Each thing hears from the others, the more from those that bear on it."""

    def __init__(self, pair_clues: int) -> None:
        super().__init__()
        self.hearer, self.speaker = nn.Linear(WIDTH, PAIR_WIDTH), nn.Linear(WIDTH, PAIR_WIDTH)
        self.between, self.heed = nn.Linear(pair_clues, PAIR_WIDTH), nn.Linear(PAIR_WIDTH, HEADS)
        self.update = _layers(WIDTH + HEADS * PAIR_WIDTH, WIDTH)

    def forward(self, things: Tensor, pairs: Tensor) -> Tensor:
        said = self.hearer(things).unsqueeze(-2) + self.speaker(things).unsqueeze(-3) + self.between(pairs)
        said = functional.silu(said)
        heard = self.heed(said).transpose(-1, -2).softmax(-1) @ said
        return things + self.update(torch.cat([things, heard.flatten(-2)], -1))


class JudgeNet(nn.Module):
    """It treats all labels alike, and all things, so it takes any number of each."""

    def __init__(self, example: Features) -> None:
        super().__init__()
        self.thing = _layers(example.things.shape[-1], WIDTH)
        self.label, self.context = nn.Linear(example.labels.shape[-1], WIDTH), nn.Linear(WIDTH, WIDTH)
        self.match, self.gather = nn.Linear(WIDTH, WIDTH), _layers(2 * WIDTH, WIDTH)
        self.rounds = nn.ModuleList(Conferring(example.pairs.shape[-1]) for _ in range(2))
        self.conclusion, self.named = nn.Linear(WIDTH, WIDTH), nn.Linear(WIDTH, 1)
        self.other = _layers(WIDTH, len(OTHERS))

    def forward(self, things: Tensor, labels: Tensor, pairs: Tensor) -> Tensor:
        state = self.thing(things)
        matches = self.match(functional.silu(self.label(labels) + self.context(state).unsqueeze(-2)))
        state = state + self.gather(torch.cat([state, matches.amax(-2)], -1))
        for confer in self.rounds:
            state = confer(state, pairs)
        named = self.named(functional.silu(matches + self.conclusion(state).unsqueeze(-2)))
        return torch.cat([named[..., 0], self.other(state)], -1)


class Bench(nn.Module):
    """Several judges, trained apart. On something unlike their drills they disagree, which shows as doubt."""

    def __init__(self, judges: Sequence[nn.Module]) -> None:
        super().__init__()
        self.judges = nn.ModuleList(judges)

    def forward(self, things: Tensor, labels: Tensor, pairs: Tensor) -> Tensor:
        return torch.stack([judge(things, labels, pairs).softmax(-1) for judge in self.judges]).mean(0)


def stacked(cases: Sequence[Case]) -> list[list[Tensor]]:
    """Things, labels, pairs and answers, for each number of things. That needs no padding."""
    groups: dict[int, list[tuple[np.ndarray, ...]]] = {}
    for found, answers in cases:
        groups.setdefault(len(answers), []).append((found.things, found.labels, found.pairs, answers))
    return [
        [torch.from_numpy(np.stack(part)) for part in zip(*rows, strict=True)] for rows in groups.values()
    ]


def _blurred(clues: Tensor) -> Tensor:
    """With noise for each thing, and for each picture. Exact figures would give away which drill it is."""
    shape = [*clues.shape[:2], *[1] * (clues.ndim - 3), clues.shape[-1]]
    return clues + 0.07 * torch.randn(shape) + 0.11 * torch.randn(shape[0], 1, *shape[2:])


def fitted(example: Features, groups: list[list[Tensor]], steps: int, seed: int) -> JudgeNet:
    torch.manual_seed(seed)
    judge, rate = JudgeNet(example), 6e-3
    mover = torch.optim.AdamW(judge.parameters(), rate, betas=(0.9, 0.98), weight_decay=0.2, fused=True)
    sizes = torch.tensor([float(len(group[0])) for group in groups])
    for step, chosen in enumerate(torch.multinomial(sizes, steps, replacement=True).tolist()):
        rows = torch.randint(len(groups[chosen][0]), (BATCH,))
        things, labels, pairs, answers = (part[rows] for part in groups[chosen])
        said = judge(_blurred(things), _blurred(labels), pairs)
        loss = functional.cross_entropy(said.flatten(0, 1), answers.flatten(), label_smoothing=2e-4)
        mover.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(judge.parameters(), 0.5)
        mover.param_groups[0]["lr"] = rate * min((step + 1) / 100, 1 - step / steps)
        mover.step()
    return judge.eval()
