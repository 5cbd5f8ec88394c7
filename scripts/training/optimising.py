"""The optimisers. The rate is a tensor, so that it can change under a recorded CUDA graph."""

from __future__ import annotations

import torch
from torch import Tensor, nn


def optimisers(network: nn.Module, rate: Tensor) -> list[torch.optim.Optimizer]:
    """Muon for the large matrices, where it learns much faster a step than Adam; Adam for the rest."""
    weights = [p for p in network.parameters() if p.ndim > 1 and min(len(p), p[0].numel()) >= 24]
    rest = [p for p in network.parameters() if all(p is not weight for weight in weights)]
    adam = torch.optim.AdamW(rest, rate, (0.9, 0.98), weight_decay=0.0, fused=True, capturable=rate.is_cuda)
    return [Muon(weights, rate), adam]


class Muon(torch.optim.Optimizer):
    """torch.optim.Muon takes no convolutions and works in bfloat16, which most CPUs only emulate."""

    def __init__(self, weights: list[nn.Parameter], rate: Tensor) -> None:
        super().__init__(weights, {"lr": rate})

    @torch.no_grad()
    def step(self) -> None:
        [group] = self.param_groups
        kept = 1 - 0.05 * group["lr"]
        for weight in group["params"]:
            if not (state := self.state[weight]):
                state["momentum"] = torch.zeros_like(weight)
            momentum = state["momentum"].lerp_(weight.grad, 0.08)
            update = weight.grad.lerp(momentum, 0.92).reshape(len(weight), -1)
            update = update / (update.norm() + 1e-7)
            for _ in range(4):  # Newton-Schulz: even out the singular values
                gram = update @ update.T
                update = torch.addmm(
                    update, torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315), update, beta=3.4445
                )
            weight.mul_(kept).addcmul_(
                update.view(weight.shape), group["lr"], value=-0.2 * max(update.shape) ** 0.5
            )
