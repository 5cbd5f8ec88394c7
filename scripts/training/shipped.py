"""Take a network's weights back out of `models/`, so that training can go on with no checkpoint."""

from __future__ import annotations

from collections.abc import Callable
from itertools import pairwise
from pathlib import Path

import onnx
import torch
from onnx import numpy_helper
from torch import Tensor, nn

_USUAL_WEIGHT = 0.1  # the size that Muon's steps and decay settle at; a batch norm undoes any other


def _module_name(node: str) -> str:
    """From "/fine/fine.0/fine.0.0/Conv", "fine.0.0"."""
    scopes = node.strip("/").split("/")
    return ".".join(scope for scope, inner in pairwise(scopes) if not inner.startswith(f"{scope}."))


@torch.no_grad()
def restore(network: nn.Module, path: Path, prefix: str, run_batch: Callable[[], object]) -> None:
    """Export folds each batch norm into its convolution. `run_batch` runs the network, to part them."""
    graph = onnx.load(path).graph
    stored = {each.name: torch.tensor(numpy_helper.to_array(each)) for each in graph.initializer}
    network.load_state_dict({name.removeprefix(prefix): stored[name] for name in stored}, strict=False)
    layers = list(network.modules())
    folded: dict[nn.Module, list[Tensor]] = {}
    for node in graph.node:
        name = _module_name(node.name)
        if node.op_type not in ("Conv", "MatMul") or not name.startswith(prefix):
            continue
        layer, weight = network.get_submodule(name.removeprefix(prefix)), stored[node.input[1]]
        if layer.bias is not None:
            continue
        if node.op_type == "MatMul":
            layer.weight.copy_(weight.T)
            continue
        norm = layers[layers.index(layer) + 1]
        scale = weight.square().mean((1, 2, 3)).sqrt().clamp(min=1e-6) / _USUAL_WEIGHT
        layer.weight.copy_(weight / scale[:, None, None, None])
        norm.weight.copy_(scale)
        norm.bias.copy_(stored[node.input[2]])
        folded[norm] = []

    def note(norm: nn.Module, inputs: tuple[Tensor]) -> None:
        folded[norm].append(torch.stack([inputs[0].mean((0, 2, 3)), inputs[0].square().mean((0, 2, 3))]))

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
