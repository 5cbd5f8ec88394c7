"""Train the networks that see pixels, side by side, on scenes that are rendered meanwhile."""

from __future__ import annotations

import io
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from granny_cv.files import write_atomic
from scripts.synth.training_scenes import VIEWS
from scripts.training import detector_loss, embedding_loss, pose_loss
from scripts.training.networks import DetectorNet, EmbeddingNet, PoseNet
from scripts.training.onnx_files import restore, write_onnx
from scripts.training.optimising import optimisers
from scripts.training.scene_feed import scene_feed
from scripts.training.scene_library import BYTES_A_SET, SceneLibrary

# The number is the share of a full batch to draw.
Loss = Callable[[Any, SceneLibrary, float], dict[str, Tensor]]
TASKS: dict[str, tuple[Callable[[], nn.Module], Loss]] = {
    "detector": (DetectorNet, detector_loss.loss),
    "pose": (PoseNet, pose_loss.loss),
    "embedding": (EmbeddingNet, embedding_loss.loss),
}
_SAVE_EVERY = 45  # seconds
_STEPS_AT_ONCE = 5
_CPU_BATCH, _CPU_SETS = 1 / 24, 1500


@dataclass(frozen=True)
class Schedule:
    """With `gpu_seconds`, a GPU runs through it in that time, if the steps would take longer."""

    steps: int
    rate: float
    gpu_seconds: float | None = None


class _Learner:
    """One network, with what moves its weights."""

    def __init__(self, task: str, library: SceneLibrary, rate: Tensor) -> None:
        build, self._loss = TASKS[task]
        self._library, self.losses = library, dict[str, Tensor]()
        self.network = build().to(library.device, memory_format=torch.channels_last)
        self._movers = optimisers(self.network, rate)
        if library.device.type == "cuda":
            _in_bfloat16(self.network)

    def batch(self) -> dict[str, Tensor]:
        return self._loss(
            self.network, self._library, 1 if self._library.device.type == "cuda" else _CPU_BATCH
        )

    def step(self) -> None:
        self.network.zero_grad()
        losses = self.batch()
        torch.stack(list(losses.values())).sum().backward()
        for mover in self._movers:
            mover.step()
        for name, value in losses.items():
            self.losses.setdefault(name, value.detach().clone()).lerp_(value.detach(), 0.01)


def _in_bfloat16(network: nn.Module) -> None:
    """Weights and outputs stay float32."""
    network.forward = torch.autocast("cuda", torch.bfloat16, cache_enabled=False)(network.forward)
    network.register_forward_hook(
        lambda _, __, said: tuple(each.float() for each in said) if isinstance(said, tuple) else said.float()
    )


def _stepper(learners: list[_Learner], device: torch.device) -> Callable[[], object]:
    """On a GPU, launching a step's small kernels takes longer than running them, so it is recorded once."""
    if device.type != "cuda":
        return lambda: [learner.step() for learner in learners]
    streams = [torch.cuda.Stream() for _ in learners]

    def side_by_side() -> None:
        for learner, stream in zip(learners, streams, strict=True):
            stream.wait_stream(torch.cuda.current_stream())
            with torch.cuda.stream(stream):
                learner.step()
        for stream in streams:
            torch.cuda.current_stream().wait_stream(stream)

    for _ in range(3):
        side_by_side()
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        side_by_side()
    return graph.replay


def _library() -> SceneLibrary:
    if not torch.cuda.is_available():
        torch.set_flush_denormal(True)
        return SceneLibrary(_CPU_SETS, torch.device("cpu"))
    torch.backends.cudnn.benchmark = True
    torch.set_float32_matmul_precision("high")
    return SceneLibrary(int(0.6 * torch.cuda.mem_get_info()[0] / BYTES_A_SET), torch.device("cuda"))


def fit(work: Path, schedule: Schedule, start: Path | None, workers: int) -> None:
    """It goes on from its checkpoint, the model folder `start`, or nothing. It ends with ONNX files."""
    checkpoint = work / "checkpoints" / "pixels.pt"
    saved = torch.load(checkpoint, "cpu") if checkpoint.exists() else {"step": 0, "seconds": 0, "seed": 0}
    with scene_feed(work / "assets", saved["seed"], workers) as feed:
        torch.manual_seed(saved["step"])
        library = _library()
        rate, on_gpu = torch.zeros((), device=library.device), library.device.type == "cuda"
        learners = {task: _Learner(task, library, rate) for task in TASKS}
        while library.added < 8 * workers:
            library.add(feed.take(wait=True))
        for task, learner in learners.items():
            if task in saved:
                learner.network.load_state_dict(saved[task])
            elif start:
                restore(learner.network, start / f"{task}.onnx", learner.batch)
                if isinstance(learner.network, PoseNet):
                    restore(learner.network.stance, start / "stance.onnx", lambda: None)
        advance = _stepper(list(learners.values()), library.device)
        step, began, last_saved = saved["step"], time.monotonic() - saved["seconds"], time.monotonic()
        allowed, progress = (on_gpu and schedule.gpu_seconds) or np.inf, 0.0
        while progress < 1:
            seconds = time.monotonic() - began
            progress = max((step + _STEPS_AT_ONCE) / schedule.steps, seconds / allowed)
            # The optimisers' moments are not saved, so the rate rises gently after each start.
            warmth = (step - saved["step"] + _STEPS_AT_ONCE) / min(200, schedule.steps / 4)
            rate.fill_(schedule.rate * min(warmth, 1, max(0.01, 1.4 * (1 - progress))))
            # It ends on a fairer sample, or it would take every picture for a hard one.
            library.least_hardness.fill_(float(np.interp(progress, [0.7, 0.97], [0.15, 0.5])))
            for _ in range(_STEPS_AT_ONCE):
                advance()
            step += _STEPS_AT_ONCE
            library.add(feed.take())
            if progress >= 1 or time.monotonic() > last_saved + _SAVE_EVERY:
                _save(checkpoint, learners, step=step, seconds=seconds, seed=feed.seed)
                print(f"Step {step}, {seconds:.0f} s, {library.added * VIEWS} new scenes", flush=True)
                last_saved = time.monotonic()
    weights = torch.load(checkpoint, "cpu")
    for task, (build, _loss) in TASKS.items():
        network = build()
        network.load_state_dict(weights[task])
        write_onnx(network, work / "models" / f"{task}.onnx")


def _save(checkpoint: Path, learners: dict[str, _Learner], **figures: float) -> None:
    file = io.BytesIO()
    torch.save({task: learner.network.state_dict() for task, learner in learners.items()} | figures, file)
    write_atomic(checkpoint, file.getvalue())
    for task, learner in learners.items():
        print(task, *(f"{name} {value:.3f}" for name, value in learner.losses.items()))
