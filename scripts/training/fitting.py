"""The training loop of every network. It resumes, and logs a validation loss."""

from __future__ import annotations

import io
import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor, nn

from granny_cv.files import write_atomic
from scripts.training.muon import Muon
from scripts.training.scene_library import DEVICE

Loss = Callable[[nn.Module], dict[str, Tensor]]
_TRUNK_SHARE = 0.4  # of the rate: pretrained layers move slower, to keep what they know of real photographs
_CHECKPOINTS, _VALIDATION_BATCHES, _WARM_UP, _DECAY = 6, 20, 0.03, 0.03
_MUON_RATE, _MUON_DECAY = 0.008, 0.1


@dataclass(frozen=True)
class Schedule:
    """With `graph`, a GPU records the step once. Python would otherwise set the pace of networks so small."""

    steps: int
    rate: float = 3e-3
    graph: bool = True
    muon: bool = False  # for the weight matrices. The classifier's loss ends a third lower than with AdamW


def fit(network: nn.Module, loss: Loss, held_out: Loss, schedule: Schedule, checkpoint: Path) -> list[str]:
    """Train the network, which is on the device, and return the log."""
    optimisers, log, done, steps = _optimisers(network, schedule), list[str](), 0, schedule.steps
    if checkpoint.exists():
        weights, moments, log, done = torch.load(checkpoint, DEVICE)
        network.load_state_dict(weights)
        for optimiser, its in zip(optimisers, moments, strict=True):
            optimiser.load_state_dict(its)
    torch.manual_seed(done)
    torch.backends.cudnn.benchmark = True

    def step() -> None:
        network.zero_grad()
        torch.stack(list(loss(network).values())).sum().backward()
        nn.utils.clip_grad_norm_(network.parameters(), 5)
        for optimiser in optimisers:
            optimiser.step()

    _set_rates(optimisers, 0)
    started = time.monotonic()
    replay = _recorded(step) if schedule.graph and DEVICE.type == "cuda" and done < steps else step
    for number in range(done + 1, steps + 1):
        _set_rates(
            optimisers, min(number / (_WARM_UP * steps), 0.5 + 0.5 * math.cos(math.pi * number / steps))
        )
        replay()
        if number * _CHECKPOINTS % steps < _CHECKPOINTS:
            figures = _validated(network, held_out, min(steps, _VALIDATION_BATCHES))
            log.append(f"{checkpoint.stem} step {number}, {time.monotonic() - started:.0f} s: {figures}")
            print(log[-1], flush=True)
            moments = [optimiser.state_dict() for optimiser in optimisers]
            torch.save((network.state_dict(), moments, log, number), file := io.BytesIO())
            write_atomic(checkpoint, file.getvalue())
    return log


def weights_in(checkpoint: Path) -> tuple[dict[str, Tensor], list[str]]:
    """With the log that made them."""
    weights, _, log, _ = torch.load(checkpoint, DEVICE)
    return weights, log


def _optimisers(network: nn.Module, schedule: Schedule) -> list[torch.optim.Optimizer]:
    groups: dict[tuple[float, float], list[Tensor]] = {}
    matrices = []
    for name, weight in network.named_parameters():
        if schedule.muon and weight.ndim == 2 and min(weight.shape) > 1:
            matrices.append(weight)
        elif weight.requires_grad:
            peak = schedule.rate * (_TRUNK_SHARE if name.startswith("trunk") else 1)
            groups.setdefault((peak, _DECAY * (weight.ndim > 1)), []).append(weight)

    def group(weights: list[Tensor], peak: float, decay: float) -> dict[str, object]:
        return {
            "params": weights,
            "peak": peak,
            "lr": torch.tensor(peak, device=DEVICE),
            "weight_decay": decay,
        }

    settings = [group(weights, *key) for key, weights in groups.items()]
    adam = torch.optim.AdamW(settings, betas=(0.9, 0.98), fused=True, capturable=DEVICE.type == "cuda")
    return [adam, Muon([group(matrices, _MUON_RATE, _MUON_DECAY)], {})] if matrices else [adam]


def _set_rates(optimisers: list[torch.optim.Optimizer], share: float) -> None:
    for group in (group for optimiser in optimisers for group in optimiser.param_groups):
        group["lr"].fill_(share * group["peak"])


def _recorded(step: Callable[[], None]) -> Callable[[], None]:
    stream, graph = torch.cuda.Stream(), torch.cuda.CUDAGraph()
    torch.cuda.synchronize()
    with torch.cuda.stream(stream):
        for _ in range(3):
            step()
    torch.cuda.synchronize()
    with torch.cuda.graph(graph):
        step()
    return graph.replay


@torch.no_grad()
def _validated(network: nn.Module, loss: Loss, count: int) -> str:
    was_training = network.training
    batches = [loss(network.eval()) for _ in range(count)]
    network.train(was_training)
    means = {name: sum(float(each[name]) for each in batches) / count for name in batches[0]}
    parts = ", ".join(f"{name} {mean:.3f}" for name, mean in means.items())
    return f"validation loss {sum(means.values()):.3f} ({parts})"
