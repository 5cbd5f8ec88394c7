"""Write a network as an ONNX file."""

from __future__ import annotations

import io
import warnings
from pathlib import Path

import onnx
import torch
from torch import Tensor, nn

from granny_cv.files import write_atomic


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
