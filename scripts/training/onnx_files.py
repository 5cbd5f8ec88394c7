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
        folded[norm].append(torch.stack([inputs[0].mean((0, 2, 3)), inputs[0].square().mean((0, 2, 3))]))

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
