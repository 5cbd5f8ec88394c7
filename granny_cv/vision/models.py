"""Load and run the ONNX models."""

from __future__ import annotations

from functools import cache
from typing import Any

import numpy as np

from granny_cv.bundled import models_dir
from granny_cv.errors import GrannyError
from granny_cv.vision.crops import FACE_SIZE, POSE_SIZE, crop_batch
from granny_cv.vision.outputs import POSE_FEATURES

SEGMENTER, FACE_MODEL, JUDGE = "segmenter-2.onnx", "faces-3.onnx", "judge-3.onnx"
_BATCH = 16  # keeps the runtime's working memory small, and in the cache
_IDLE = {  # the face model's inputs, for the branches that are not wanted
    "crops": np.zeros((0, 3, POSE_SIZE, POSE_SIZE), np.float32),
    "faces": np.zeros((0, 3, FACE_SIZE, FACE_SIZE), np.float32),
    "gists": np.zeros((0, POSE_FEATURES), np.float32),
    "ups": np.zeros((0, 3), np.float32),
}


@cache
def _session(name: str) -> Any:
    try:
        import onnxruntime
    except ImportError as error:
        raise GrannyError(
            f"onnxruntime will not load ({error}). Install granny-cv again; "
            "on Windows, install Microsoft's latest Visual C++ runtime first."
        ) from None
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    # Idle worker threads spin by default, which drains a battery for no gain on models this small.
    options.intra_op_num_threads = 1
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.enable_mem_pattern = False  # it is kept for each input shape, and ours vary
    options.log_severity_level = 4
    path = models_dir() / name
    try:
        return onnxruntime.InferenceSession(path.read_bytes(), options, providers=["CPUExecutionProvider"])
    except Exception:  # the runtime's errors share no narrower base class
        raise GrannyError(f"The model {path} is missing or damaged. Install granny-cv again.") from None


def check_models() -> None:
    for name in (SEGMENTER, FACE_MODEL, JUDGE):
        _session(name)


def run_detector(planes: np.ndarray) -> np.ndarray:
    """(3, height, width) in, with sides a multiple of 16; (len(Map), height / 4, width / 4) out."""
    return np.asarray(_session(SEGMENTER).run(None, {"image": planes[None]})[0][0])


def run_pose(crops: list[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """Pose vectors (n, POSE_LENGTH) and gists (n, POSE_FEATURES), for one crop or more."""
    return _in_batches("crops", crops, ["pose", "gist"])


def run_faces(faces: list[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """Unit vectors (n, d) and the logits (n,) of being a plain half, for one straightened face or more."""
    return _in_batches("faces", faces, ["vector", "plain"])


def run_stance(gists: np.ndarray, ups: np.ndarray) -> np.ndarray:
    """(n, len(Pose)): what to add to each crop's pose logits, now that the table's up (n, 3) is known."""
    inputs = _IDLE | {"gists": gists, "ups": ups.astype(np.float32)}
    return np.asarray(_session(FACE_MODEL).run(["shift"], inputs)[0])


def run_judge(things: np.ndarray, labels: np.ndarray, pairs: np.ndarray) -> np.ndarray:
    """Features in; out, each thing's chance of each label, and then of each of `evidence.OTHERS`."""
    return np.asarray(_session(JUDGE).run(None, {"things": things, "labels": labels, "pairs": pairs})[0])


def _in_batches(branch: str, crops: list[np.ndarray], wanted: list[str]) -> tuple[np.ndarray, np.ndarray]:
    batches = (crop_batch(crops[start : start + _BATCH]) for start in range(0, len(crops), _BATCH))
    results = [_session(FACE_MODEL).run(wanted, _IDLE | {branch: batch}) for batch in batches]
    first, second = map(np.concatenate, zip(*results, strict=True))
    return first, second
