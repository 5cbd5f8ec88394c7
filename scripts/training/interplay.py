"""What the witnesses mean together, beyond their sum: a small network, trained on generated homes alone.

A sum has one temperature, so it cannot be both sure in good light and humble at dusk.
"""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from granny_cv.vision.scene import NO_FACE
from scripts.training.evidence import Table
from scripts.training.onnx_files import export

_WIDTH, _BATCH, _RATE, _DECAY = 32, 256, 6e-3, 0.15
_SCALE = 3  # of a term, and of the result
_JITTER = 0.15  # on each term, so that no fine distinction counts


class Interplay(nn.Module):
    """From terms (things, outcomes, terms) to log-odds (things, outcomes). It treats every face alike."""

    def __init__(self, heard: np.ndarray) -> None:
        """`heard` is false for the terms that it must do without."""
        super().__init__()
        self.register_buffer("heard", torch.tensor(heard / _SCALE, dtype=torch.float32))
        self.own, self.thing = nn.Linear(len(heard), _WIDTH), nn.Linear(4 * len(heard), _WIDTH)
        self.kinds = nn.Parameter(torch.zeros(len(NO_FACE), _WIDTH))
        self.out = nn.Linear(_WIDTH, 1)
        nn.init.zeros_(self.out.weight)

    def forward(self, terms: Tensor) -> Tensor:
        terms, last = terms * self.heard, -len(NO_FACE)
        whole = torch.cat([terms[:, :last].amax(1), terms[:, last:].flatten(1)], 1)
        hidden = self.own(terms) + self.thing(whole)[:, None]
        hidden = torch.cat([hidden[:, :last], hidden[:, last:] + self.kinds], 1)
        return _SCALE * self.out(nn.functional.silu(hidden))[..., 0]


class Ensemble(nn.Module):
    def __init__(self, members: Sequence[Interplay]) -> None:
        super().__init__()
        self.members = nn.ModuleList(members)

    def forward(self, terms: Tensor) -> Tensor:
        return torch.stack([member(terms) for member in self.members]).mean(0)


def fit_interplay(table: Table, sums: np.ndarray, heard: np.ndarray, steps: int, seed: int) -> Interplay:
    """It learns what to add to the sum of the terms, weighted by `sums`."""
    torch.manual_seed(seed)
    terms = torch.from_numpy(np.concatenate([stack.terms for stack in table.stacks]))
    right = torch.from_numpy(np.concatenate([stack.right for stack in table.stacks]))
    summed, network = terms @ torch.tensor(sums, dtype=torch.float32), Interplay(heard)
    # Most things are plainly tokens. They are drawn less often, and count the more.
    often = (1 - summed.softmax(1)[:, -1] * right[:, -1]).clamp(0.02, 0.2)
    optimiser = torch.optim.AdamW(network.parameters(), _RATE, weight_decay=_DECAY)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, _RATE, total_steps=steps)
    for batch in torch.multinomial(often, steps * _BATCH, replacement=True).view(steps, -1):
        jittered = terms[batch] * (1 + _JITTER * torch.randn(_BATCH, 1, terms.shape[2]))
        log_odds = summed[batch] + network(jittered)
        losses = log_odds.logsumexp(1) - log_odds.masked_fill(~right[batch], -1e4).logsumexp(1)
        optimiser.zero_grad()
        (losses * often.mean() / often[batch]).mean().backward()
        optimiser.step()
        schedule.step()
    return network


def said_by(network: nn.Module, terms: np.ndarray) -> np.ndarray:
    with torch.no_grad():
        return network(torch.from_numpy(terms)).numpy()


def write_interplay(network: Ensemble, terms: int, folder: Path) -> None:
    example = {"terms": torch.zeros(2, 9, terms)}
    export(network, example, {"terms": [0, 1], "log_odds": [0, 1]}, folder / "interplay.onnx")
