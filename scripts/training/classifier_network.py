"""The classifier. It sees no pixels, and treats all faces alike, so it serves any set and any names."""

from __future__ import annotations

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.functional import silu

_WIDTH, _PAIR_WIDTH, _HEADS = 64, 24, 3
_FARTHEST = 5.0  # standard deviations
_NOISE, _SHIFT = 0.02, 0.05  # standard deviations: of each value, and of a whole picture's


class Standardised(nn.Linear):
    def __init__(self, examples: Tensor, width: int) -> None:
        super().__init__(examples.shape[1], width)
        self.register_buffer("mean", examples.mean(0))
        self.register_buffer("scale", 1 / examples.std(0).clamp(min=0.05))

    def forward(self, features: Tensor) -> Tensor:
        features = ((features - self.mean) * self.scale).clamp(-_FARTHEST, _FARTHEST)
        if self.training:
            shift = torch.randn(
                len(features), *[1] * (features.ndim - 2), features.shape[-1], device=features.device
            )
            features = features + _NOISE * torch.randn_like(features) + _SHIFT * shift
        return super().forward(features)


def _layers(given: int, made: int = _WIDTH) -> nn.Sequential:
    return nn.Sequential(nn.Linear(given, _WIDTH), nn.SiLU(), nn.Linear(_WIDTH, made))


class Member(nn.Module):
    """Each outcome is weighed beside the candidate's others, and each candidate beside its neighbours.

    Neighbours are averaged by attention, and never summed, so that it cannot count them.
    """

    def __init__(self, examples: dict[str, Tensor]) -> None:
        super().__init__()
        self.candidates = Standardised(examples["candidates"], _WIDTH)
        self.outcomes = Standardised(examples["outcomes"], _WIDTH)
        self.pairs = Standardised(examples["pairs"], _PAIR_WIDTH)
        self.alone, self.match, self.among_outcomes = (
            _layers(_WIDTH),
            nn.Linear(_WIDTH, _WIDTH),
            _layers(2 * _WIDTH),
        )
        self.ends = nn.Linear(_WIDTH, 2 * _PAIR_WIDTH)
        self.link = nn.Linear(_PAIR_WIDTH, _PAIR_WIDTH + _HEADS)
        self.among_neighbours = _layers(_WIDTH + _HEADS * _PAIR_WIDTH)
        self.logit = nn.Sequential(nn.Linear(_WIDTH, 48), nn.SiLU(), nn.Linear(48, 1))

    def forward(
        self, candidates: Tensor, outcomes: Tensor, pairs: Tensor, apart: Tensor, unused: Tensor
    ) -> Tensor:
        """(batch, n, outcomes): logits. `apart` and `unused` are added to hide pairs and outcomes."""
        own = self.alone(silu(self.candidates(candidates)))
        each = self.match(silu(self.outcomes(outcomes) + own[:, :, None]))
        own = own + self.among_outcomes(torch.cat([own, (each + unused[..., None]).amax(2)], -1))
        mine, theirs = self.ends(silu(own)).chunk(2, -1)
        links = self.link(silu(self.pairs(pairs) + mine[:, :, None] + theirs[:, None]))
        attention = (links[..., :_HEADS] + apart[..., None]).softmax(2)
        heard = (attention.transpose(2, 3) @ silu(links[..., _HEADS:])).flatten(2)
        own = own + self.among_neighbours(torch.cat([own, heard], -1))
        return self.logit(silu(each + own[:, :, None]))[..., 0] + unused


class Ensemble(nn.Module):
    """The members' mean chances, for one picture. Where they disagree, it is unsure."""

    def __init__(self, members: Sequence[Member]) -> None:
        super().__init__()
        self.members = nn.ModuleList(members)

    def forward(self, candidates: Tensor, outcomes: Tensor, pairs: Tensor) -> Tensor:
        given = candidates[None], outcomes[None], pairs[None], torch.zeros(1, 1, 1), torch.zeros(1, 1, 1)
        return torch.cat([member(*given) for member in self.members]).softmax(-1).mean(0)
