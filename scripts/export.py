"""Write the checkpoints as the segmenter's and the face model's ONNX files.

python -m scripts.export work/checkpoints models
"""

from __future__ import annotations

import io
import warnings
from pathlib import Path

import onnx
import torch
import typer
from torch import Tensor, nn

from granny_cv.vision.crops import FACE_SIZE, POSE_SIZE
from granny_cv.vision.models import FACE_MODEL, SEGMENTER
from granny_cv.vision.outputs import POSE_FEATURES
from scripts.training.networks import FaceNet, PoseNet, Segmenter


class FaceModel(nn.Module):
    """Three branches, run apart: between them the face is straightened and the table's slope worked out."""

    def __init__(self, pose: nn.Module, face: nn.Module) -> None:
        super().__init__()
        self.pose, self.face = pose, face

    def forward(self, crops: Tensor, faces: Tensor, gists: Tensor, ups: Tensor) -> tuple[Tensor, ...]:
        return *self.pose(crops), *self.face(faces), self.pose.stance(gists, ups)


def trained(network: nn.Module, checkpoint: Path) -> nn.Module:
    saved = torch.load(checkpoint)
    print(f"{checkpoint.stem}: {saved['step']} steps, {saved['seconds'] / 60:.0f} minutes of one core")
    weights = {
        name.removeprefix("module."): value
        for name, value in saved["average"].items()
        if name != "n_averaged"
    }
    network.load_state_dict(weights)
    return network.eval()


def write(network: nn.Module, inputs: dict[str, Tensor], free: dict[str, list[int]], path: Path) -> None:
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
    path.with_suffix(".part").write_bytes(model.SerializeToString())
    path.with_suffix(".part").replace(path)


def main(checkpoints: Path, models: Path) -> None:
    segmenter = trained(Segmenter(), checkpoints / "segmenter.pt")
    write(
        segmenter, {"image": torch.zeros(1, 3, 64, 64)}, {"image": [2, 3], "maps": [2, 3]}, models / SEGMENTER
    )
    faces = FaceModel(
        trained(PoseNet(), checkpoints / "pose.pt"), trained(FaceNet(), checkpoints / "face.pt")
    )
    inputs = {
        "crops": torch.zeros(2, 3, POSE_SIZE, POSE_SIZE),
        "faces": torch.zeros(2, 3, FACE_SIZE, FACE_SIZE),
        "gists": torch.zeros(2, POSE_FEATURES),
        "ups": torch.zeros(2, 3),
    }
    outputs = ["pose", "gist", "vector", "plain", "shift"]
    write(faces, inputs, {name: [0] for name in [*inputs, *outputs]}, models / FACE_MODEL)


if __name__ == "__main__":
    typer.run(main)
