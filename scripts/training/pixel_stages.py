"""The jobs that train the networks that see pixels. Each writes an ONNX file, with its log beside it."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from pathlib import Path

import torch
from torch import nn

from granny_cv.files import write_atomic
from granny_cv.vision.crops import CROP_SIZE, FACE_INPUT_SIZE
from scripts.training.detector_training import DetectorLoss
from scripts.training.encoder_training import EncoderLoss
from scripts.training.face_training import FaceLoss
from scripts.training.fitting import Loss, Schedule, fit, weights_in
from scripts.training.networks import Detector, Encoder, FaceNetwork, OnBytes
from scripts.training.onnx_files import export
from scripts.training.scene_library import DEVICE, SceneLibrary
from scripts.training.whole_tables import WholeTableLoss

_LAYERS: dict[str, type[nn.Module]] = {"detector": Detector, "encoder": Encoder, "face": FaceNetwork}
_LOSSES: dict[str, Callable[[SceneLibrary, int], Loss]] = {
    "detector": DetectorLoss,
    "encoder": EncoderLoss,
    "face": FaceLoss,
}
# An input's shape, and the names of the input and the outputs, with their axes of any length.
_SIGNATURES = {
    "detector": ((1, 64, 64, 3), {"image": [1, 2], "maps": [2, 3]}),
    "encoder": ((2, CROP_SIZE, CROP_SIZE, 3), {"crops": [0], "vectors": [0], "masks": [0]}),
    "face": ((2, FACE_INPUT_SIZE, FACE_INPUT_SIZE, 3), {"faces": [0], "vectors": [0], "features": [0]}),
}


@cache
def _library(work: Path, split: str) -> SceneLibrary:
    return SceneLibrary(sorted(work.glob(f"scenes/{split}-*.pickle")))


def train_on_scenes(work: Path, steps: int, batch: int, path: Path) -> None:
    name, trunk = path.stem, work / "assets/trunk.safetensors"
    torch.manual_seed(0)
    network = _LAYERS[name](trunk if trunk.exists() else None).to(DEVICE, memory_format=torch.channels_last)
    loss, held_out = (_LOSSES[name](_library(work, split), batch) for split in ("train", "tune"))
    _write(network, fit(network, loss, held_out, Schedule(steps), work / f"{name}.checkpoint"), path)


def tune_on_whole_tables(work: Path, steps: int, path: Path) -> None:
    """The early layers, and every batch norm's statistics, stay as they are."""
    network, (weights, log) = Detector(None).to(DEVICE).eval(), weights_in(work / "detector.checkpoint")
    network.load_state_dict(weights)
    network.to(memory_format=torch.channels_last).trunk.requires_grad_(False)
    network.trunk.blocks[2].requires_grad_(True)
    shards = sorted(work.glob("albums/tune-*.pickle"))
    loss, held_out = (WholeTableLoss(some, network, 3) for some in (shards[1:] or shards, shards[:1]))
    schedule = Schedule(steps, 6e-4, graph=False)
    _write(network, log + fit(network, loss, held_out, schedule, work / "whole-tables.checkpoint"), path)


def _write(network: nn.Module, log: list[str], path: Path) -> None:
    shape, names = _SIGNATURES[path.stem]
    write_atomic(path.with_suffix(".log"), "\n".join([*log, ""]).encode())
    on_bytes = OnBytes(network.to("cpu", memory_format=torch.contiguous_format))
    export(on_bytes, {next(iter(names)): torch.zeros(shape, dtype=torch.uint8)}, names, path)
