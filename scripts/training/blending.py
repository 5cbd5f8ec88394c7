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
        model = onnx.load(unblended)
        for new, old in zip(_weights(model), _weights(onnx.load(start / path.name)), strict=True):
            mean = share * numpy_helper.to_array(new) + (1 - share) * numpy_helper.to_array(old)
            new.CopyFrom(numpy_helper.from_array(mean.astype("f4"), new.name))
        write_atomic(path, model.SerializeToString())


def _weights(model: onnx.ModelProto) -> list[onnx.TensorProto]:
    """In the order of their layers, since each export names them anew."""
    stored = {one.name: one for one in model.graph.initializer}
    layers = (node for node in model.graph.node if node.op_type in ("Conv", "Gemm", "MatMul"))
    return [stored[name] for node in layers for name in node.input if name in stored]
