"""Average fine-tuned weights with those that they started from, as in WiSE-FT (Wortsman et al., 2022).

A short fine-tuning learns the tokens but forgets some of the rest. The average keeps most of both.
"""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path

import onnx
from onnx import numpy_helper

from granny_cv.files import read_bytes, write_atomic


def blend(work: Path, start: Path, shares: Mapping[str, float]) -> None:
    """`shares` is how much of each network is the fine-tuned one."""
    for network, share in shares.items():
        path, unblended = work / "models" / f"{network}.onnx", work / "checkpoints" / f"{network}.onnx"
        if not unblended.exists():  # so that resuming does not blend twice
            write_atomic(unblended, read_bytes(path, 10**8))
        model, before = onnx.load(unblended), _weights(onnx.load(start / path.name))
        for place, new in _weights(model).items():
            if place in before:
                mean = share * numpy_helper.to_array(new) + (1 - share) * numpy_helper.to_array(before[place])
                new.CopyFrom(numpy_helper.from_array(mean.astype("f4"), new.name))
        write_atomic(path, model.SerializeToString())


def _weights(model: onnx.ModelProto) -> dict[tuple[str, int], onnx.TensorProto]:
    """By their layer and place in it, since each export names them anew."""
    stored = {one.name: one for one in model.graph.initializer}
    layers = (
        node for node in model.graph.node if node.op_type in ("Conv", "Gemm", "MatMul", "BatchNormalization")
    )
    return {
        (node.name, at): stored[name]
        for node in layers
        for at, name in enumerate(node.input)
        if name in stored
    }
