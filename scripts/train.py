"""Train one network on one core. Run it again to go on from its checkpoint, with more steps if you like.

python -m scripts.train pose work/assets work/lessons work/checkpoints --steps 20000

With no checkpoint it starts from the weights in `--start FOLDER`, or else from nothing.
"""

from __future__ import annotations

import time
import zlib
from collections import Counter
from pathlib import Path

import cv2
import numpy as np
import torch
import typer
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from granny_cv.vision.models import FACE_MODEL, SEGMENTER
from scripts.scenes.assets import Assets
from scripts.training import matching, posing, segmenting
from scripts.training.library import Library
from scripts.training.networks import FaceNet, PoseNet, Segmenter
from scripts.training.shipped import restore

TASKS = {
    "segmenter": (Segmenter, segmenting.loss, SEGMENTER, ""),
    "pose": (PoseNet, posing.loss, FACE_MODEL, "pose."),
    "face": (FaceNet, matching.loss, FACE_MODEL, "face."),
}
SAVE_EVERY = 250


def optimisers(network: torch.nn.Module) -> list[torch.optim.Optimizer]:
    """Muon for the convolutions, where it learns much faster a step than Adam; Adam for the rest."""
    weights = [p for p in network.parameters() if p.ndim == 4 and min(len(p), p[0].numel()) >= 24]
    rest = [p for p in network.parameters() if all(p is not weight for weight in weights)]
    return [Muon(weights), torch.optim.AdamW(rest, weight_decay=0.0, betas=(0.9, 0.98), fused=True)]


class Muon(torch.optim.Optimizer):
    """torch.optim.Muon takes no convolutions and works in bfloat16, which most CPUs only emulate."""

    def __init__(self, weights: list[torch.nn.Parameter]) -> None:
        super().__init__(weights, {"lr": 0.0})

    @torch.no_grad()
    def step(self) -> None:
        for group in self.param_groups:
            for weight in (each for each in group["params"] if each.grad is not None):
                momentum = self.state[weight].setdefault("momentum", torch.zeros_like(weight))
                momentum.lerp_(weight.grad, 0.08)
                update = weight.grad.lerp(momentum, 0.92).reshape(len(weight), -1)
                update = update / (update.norm() + 1e-7)
                for _ in range(4):  # Newton-Schulz: even out the singular values
                    gram = update @ update.T
                    update = torch.addmm(
                        update, torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315), update, beta=3.4445
                    )
                weight.mul_(1 - 0.05 * group["lr"])
                weight.add_(update.view(weight.shape), alpha=-0.2 * group["lr"] * max(update.shape) ** 0.5)


def in_bfloat16(network: torch.nn.Module) -> None:
    """Its weights and outputs stay float32."""
    network.forward = torch.autocast("cpu", torch.bfloat16)(network.forward)
    network.register_forward_hook(
        lambda _, __, said: tuple(each.float() for each in said) if isinstance(said, tuple) else said.float()
    )


def main(
    task: str,
    assets: Path,
    lessons: Path,
    checkpoints: Path,
    steps: int = 20000,
    rate: float = 3e-3,
    start: Path | None = None,
    bfloat16: bool = False,
) -> None:
    """--bfloat16 is about 1.5 times as fast on a processor with AVX-512 BF16, and far slower on others."""
    cv2.setNumThreads(1)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(0)
    build, loss, file, prefix = TASKS[task]
    network = build().to(memory_format=torch.channels_last)
    library, pictures = Library(lessons), Assets(assets, "train")
    if start:
        rng = np.random.default_rng(0)
        restore(network, start / file, prefix, lambda: loss(network, rng, library, pictures))
        # The first layer is the slowest to train, and has nothing left to learn.
        next(each for each in network.modules() if isinstance(each, torch.nn.Conv2d)).requires_grad_(False)
    average = AveragedModel(network, multi_avg_fn=get_ema_multi_avg_fn(0.97), use_buffers=True)
    if bfloat16:
        in_bfloat16(network)
    movers = optimisers(network)
    parts = {"network": network, "average": average, "muon": movers[0], "adam": movers[1]}
    checkpoints.mkdir(parents=True, exist_ok=True)
    path, done, spent = checkpoints / f"{task}.pt", 0, 0.0
    if path.exists():
        saved = torch.load(path)
        done, spent = saved["step"], saved["seconds"]
        for name, part in parts.items():
            part.load_state_dict(saved[name])
    sums: Counter[str] = Counter()
    for step in range(done + 1, steps + 1):
        # It ends on a fair sample, or it would take every picture for a hard one.
        library.hardness.least_chance = float(np.interp(step / steps, [0.55, 0.95], [0.15, 0.7]))
        losses = loss(network, np.random.default_rng([zlib.crc32(task.encode()), step]), library, pictures)
        network.zero_grad()
        sum(losses.values()).backward()
        for mover in movers:
            mover.param_groups[0]["lr"] = rate * min(step / 100, 1, 0.02 + 2 * (1 - step / steps))
            mover.step()
        sums.update({name: value.item() / SAVE_EVERY for name, value in losses.items()})
        if step % 5 == 0:
            average.update_parameters(network)
        if step % SAVE_EVERY == 0 or step == steps:
            seconds = spent + time.process_time()
            state = {name: part.state_dict() for name, part in parts.items()}
            torch.save(state | {"step": step, "seconds": seconds}, path.with_suffix(".part"))
            path.with_suffix(".part").replace(path)
            print(
                step, f"{seconds:.0f}s", *(f"{name} {value:.3f}" for name, value in sums.items()), flush=True
            )
            sums.clear()
            library.refresh()


if __name__ == "__main__":
    typer.run(main)
