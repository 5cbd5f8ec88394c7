"""Write a network as an ONNX file, and take its weights back out of one to train on."""

from __future__ import annotations

import io
import warnings
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path

import onnx
import torch
from onnx import numpy_helper
from torch import Tensor, nn

from granny_cv.files import write_atomic
from granny_cv.vision.crops import FACE_SIZE, POSE_SIZE
from granny_cv.vision.outputs import POSE_FEATURES
from scripts.training.networks import EmbeddingNet, PoseNet

_USUAL_WEIGHT = 0.1  # the size that Muon's steps and decay settle at; a batch norm undoes any other


def export(network: nn.Module, inputs: dict[str, Tensor], free: dict[str, list[int]], path: Path) -> None:
    """`free` names every input and output, in order, with its axes that may have any length."""
    file, outputs = io.BytesIO(), [name for name in free if name not in inputs]
    axes = {name: {axis: f"{name}_{axis}" for axis in free[name]} for name in free}
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            network.eval(), tuple(inputs.values()), file, input_names=list(inputs), output_names=outputs,
            dynamic_axes=axes, opset_version=17, dynamo=False,
        )  # fmt: skip
    model = onnx.load_from_string(file.getvalue())
    model.ir_version = 8  # older runtimes refuse later ones
    write_atomic(path, model.SerializeToString())


def write_onnx(network: nn.Module, path: Path) -> None:
    """The pose network's stance network goes beside it."""
    if isinstance(network, PoseNet):
        inputs = {"features": torch.zeros(2, POSE_FEATURES), "ups": torch.zeros(2, 3)}
        export(network.stance, inputs, {name: [0] for name in [*inputs, "shift"]}, path.with_stem("stance"))
        crops = torch.zeros(2, 3, POSE_SIZE, POSE_SIZE)
        export(network, {"crops": crops}, {"crops": [0], "pose": [0], "features": [0]}, path)
    elif isinstance(network, EmbeddingNet):
        crops = torch.zeros(2, 3, FACE_SIZE, FACE_SIZE)
        export(network, {"crops": crops}, {"crops": [0], "embedding": [0], "plain": [0]}, path)
    else:
        export(network, {"image": torch.zeros(1, 3, 64, 64)}, {"image": [2, 3], "maps": [2, 3]}, path)


def _module_name(node: str) -> str:
    """From "/fine/fine.0/fine.0.0/Conv", "fine.0.0"."""
    scopes = node.strip("/").split("/")
    return ".".join(scope for scope, inner in pairwise(scopes) if not inner.startswith(f"{scope}."))


@torch.no_grad()
def restore(network: nn.Module, path: Path, run_batch: Callable[[], object]) -> None:
    """Export folds each batch norm into its convolution. `run_batch` runs the network, to part them."""
    graph = onnx.load(path).graph
    stored = {each.name: torch.tensor(numpy_helper.to_array(each)) for each in graph.initializer}
    network.load_state_dict(stored, strict=False)
    layers = list(network.modules())
    folded: dict[nn.Module, list[Tensor]] = {}
    for node in graph.node:
        name = _module_name(node.name)
        if node.op_type not in ("Conv", "MatMul") or node.input[1] not in stored:
            continue
        layer, weight = network.get_submodule(name), stored[node.input[1]]
        if node.op_type == "MatMul":
            layer.weight.copy_(weight.T)
            continue
        if layer.bias is not None:
            continue
        norm = layers[layers.index(layer) + 1]
        scale = weight.square().mean((1, 2, 3)).sqrt().clamp(min=1e-6) / _USUAL_WEIGHT
        layer.weight.copy_(weight / scale[:, None, None, None])
        norm.weight.copy_(scale)
        norm.bias.copy_(stored[node.input[2]])
        folded[norm] = []

    def note(norm: nn.Module, inputs: tuple[Tensor]) -> None:
        seen = inputs[0].float()
        folded[norm].append(torch.stack([seen.mean((0, 2, 3)), seen.square().mean((0, 2, 3))]))

    if not folded:
        return
    hooks = [norm.register_forward_pre_hook(note) for norm in folded]
    network.eval()
    for _ in range(12):
        run_batch()
    for hook, (norm, moments) in zip(hooks, folded.items(), strict=True):
        hook.remove()
        mean, square = torch.stack(moments).mean(0)
        norm.running_mean.copy_(mean)
        norm.running_var.copy_(square - mean**2)
        norm.bias += norm.weight * mean
        norm.weight *= (norm.running_var + norm.eps).sqrt()
    network.train()
