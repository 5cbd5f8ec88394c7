"""Train one of the networks that see pixels, on one core, going on from its checkpoint if there is one."""

from __future__ import annotations

import io
import time
import zlib
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from granny_cv.files import write_atomic
from granny_cv.vision.crops import FACE_SIZE, POSE_SIZE
from granny_cv.vision.outputs import POSE_FEATURES
from scripts.synth.paint import Rng
from scripts.training import detector_loss, embedding_loss, pose_loss
from scripts.training.networks import DetectorNet, EmbeddingNet, PoseNet
from scripts.training.onnx_files import export, restore
from scripts.training.scene_library import SceneLibrary

Loss = Callable[[Any, Rng, SceneLibrary], dict[str, Tensor]]
TASKS: dict[str, tuple[Callable[[], nn.Module], Loss]] = {
    "detector": (DetectorNet, detector_loss.loss),
    "pose": (PoseNet, pose_loss.loss),
    "embedding": (EmbeddingNet, embedding_loss.loss),
}
_SAVE_EVERY = 250


@dataclass(frozen=True)
class Schedule:
    steps: int
    rate: float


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


def _in_bfloat16(network: nn.Module) -> None:
    """About 1.5 times as fast where the processor has it, and far slower elsewhere. Weights stay float32."""
    if not torch.cpu._is_avx512_bf16_supported():
        return
    network.forward = torch.autocast("cpu", torch.bfloat16)(network.forward)
    network.register_forward_hook(
        lambda _, __, said: tuple(each.float() for each in said) if isinstance(said, tuple) else said.float()
    )


def fit(
    task: str, library: SceneLibrary, schedule: Schedule, checkpoint: Path, start: Path | None
) -> nn.Module:
    """It starts from the weights in the model folder `start`, or from nothing."""
    torch.set_flush_denormal(True)
    torch.manual_seed(0)
    build, loss = TASKS[task]
    network = build().to(memory_format=torch.channels_last)
    if start:
        _restore(task, network, start, library)
    average = AveragedModel(network, multi_avg_fn=get_ema_multi_avg_fn(0.97), use_buffers=True)
    _in_bfloat16(network)
    movers = optimisers(network)
    parts: dict[str, Any] = {"network": network, "average": average, "muon": movers[0], "adam": movers[1]}
    done, began = 0, time.process_time()
    if checkpoint.exists():
        saved = torch.load(checkpoint)
        done = saved["step"]
        for name, part in parts.items():
            part.load_state_dict(saved[name])
    history: dict[str, list[float]] = defaultdict(list)
    for step in range(done + 1, schedule.steps + 1):
        progress = step / schedule.steps
        # It ends on a fair sample, or it would take every picture for a hard one.
        library.hardness.least_chance = float(np.interp(progress, [0.55, 0.95], [0.15, 0.7]))
        losses = loss(network, np.random.default_rng([zlib.crc32(task.encode()), step]), library)
        network.zero_grad()
        torch.stack(list(losses.values())).sum().backward()
        for mover in movers:
            mover.param_groups[0]["lr"] = schedule.rate * min(step / 100, 1, 0.02 + 2 * (1 - progress))
            mover.step()
        for name, value in losses.items():
            history[name].append(value.item())
        if step % 5 == 0:
            average.update_parameters(network)
        if step % _SAVE_EVERY == 0 or step == schedule.steps:
            file = io.BytesIO()
            torch.save({name: part.state_dict() for name, part in parts.items()} | {"step": step}, file)
            write_atomic(checkpoint, file.getvalue())
            means = (f"{name} {np.mean(values):.3f}" for name, values in history.items())
            print(task, step, f"{time.process_time() - began:.0f}s", *means, flush=True)
            history.clear()
    return average.module


def write_onnx(task: str, network: nn.Module, folder: Path) -> None:
    path = folder / f"{task}.onnx"
    if isinstance(network, PoseNet):
        inputs = {"features": torch.zeros(2, POSE_FEATURES), "ups": torch.zeros(2, 3)}
        export(network.stance, inputs, {name: [0] for name in [*inputs, "shift"]}, folder / "stance.onnx")
        inputs = {"features": torch.zeros(3, POSE_FEATURES), "company": torch.zeros(3, 2, 3)}
        free = {"features": [0], "company": [0, 2], "shift": [0]}
        export(network.company, inputs, free, folder / "company.onnx")
        crops = torch.zeros(2, 3, POSE_SIZE, POSE_SIZE)
        export(network, {"crops": crops}, {"crops": [0], "pose": [0], "features": [0]}, path)
    elif isinstance(network, EmbeddingNet):
        crops = torch.zeros(2, 3, FACE_SIZE, FACE_SIZE)
        export(network, {"crops": crops}, {"crops": [0], "embedding": [0], "plain": [0]}, path)
    else:
        export(network, {"image": torch.zeros(1, 3, 64, 64)}, {"image": [2, 3], "maps": [2, 3]}, path)


def _restore(task: str, network: nn.Module, start: Path, library: SceneLibrary) -> None:
    rng = np.random.default_rng(0)
    if isinstance(network, PoseNet):
        for name in ("stance", "company"):
            restore(network.get_submodule(name), start / f"{name}.onnx", lambda: None)
    restore(network, start / f"{task}.onnx", lambda: TASKS[task][1](network, rng, library))
    # The first layer is the slowest to train, and has nothing left to learn.
    for kind in (nn.Conv2d, nn.BatchNorm2d):
        next(each for each in network.modules() if isinstance(each, kind)).requires_grad_(False)
