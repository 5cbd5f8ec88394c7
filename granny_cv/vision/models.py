"""Load and run the ONNX models."""

from __future__ import annotations

from functools import cache
from typing import Any

import numpy as np

from granny_cv.bundled import models_dir
from granny_cv.errors import GrannyError
from granny_cv.vision.crops import FACE_SIZE, POSE_SIZE, crop_batch

SEGMENTER, FACE_MODEL, JUDGE = "segmenter-2.onnx", "faces-2.onnx", "judge-2.onnx"
_BATCH = 16  # keeps the runtime's working memory small, and in the cache
_NO_CROPS = np.zeros((0, 3, POSE_SIZE, POSE_SIZE), np.float32)
_NO_FACES = np.zeros((0, 3, FACE_SIZE, FACE_SIZE), np.float32)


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


def run_segmenter(planes: np.ndarray) -> np.ndarray:
    """(3, height, width) in, with sides a multiple of 16; (len(Map), height / 4, width / 4) out."""
    return np.asarray(_session(SEGMENTER).run(None, {"image": planes[None]})[0][0])


def run_pose(crops: list[np.ndarray]) -> np.ndarray:
    """(n, POSE_LENGTH), for one crop or more."""
    run = _session(FACE_MODEL).run
    return np.concatenate(
        [run(["pose"], {"crops": batch, "faces": _NO_FACES})[0] for batch in _batches(crops)]
    )


def run_faces(faces: list[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """Unit vectors (n, d) and the logits (n,) of being a plain half, for one straightened face or more."""
    run = _session(FACE_MODEL).run
    results = [run(["vector", "plain"], {"crops": _NO_CROPS, "faces": batch}) for batch in _batches(faces)]
    return np.concatenate([vectors for vectors, _ in results]), np.concatenate(
        [plain for _, plain in results]
    )


def run_judge(things: np.ndarray, labels: np.ndarray, pairs: np.ndarray) -> np.ndarray:
    """Clues in; out, each thing's chance of each label, and then of each of `evidence.OTHERS`."""
    return np.asarray(_session(JUDGE).run(None, {"things": things, "labels": labels, "pairs": pairs})[0])


def _batches(crops: list[np.ndarray]) -> list[np.ndarray]:
    return [crop_batch(crops[start : start + _BATCH]) for start in range(0, len(crops), _BATCH)]
