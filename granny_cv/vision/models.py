"""A model folder: one ONNX file for each network, and a manifest."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from granny_cv.bundled import models_dir
from granny_cv.errors import GrannyError, Message
from granny_cv.vision.crops import FACE_INPUT_SIZE

SHIPPED, MANIFEST, MANIFEST_FORMAT = "v5", "manifest.json", 3
NETWORKS = ("detector", "encoder", "face", "classifier")
_BATCH = 8  # keeps the runtime's working memory small, and in the cache
_REMEDY = Message("models-remedy")


class Models:
    """Threads may share one. Each network is opened when first used, so training can use the early ones."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._sessions: dict[str, Any] = {}
        try:
            manifest = json.loads((folder / MANIFEST).read_bytes())
            if manifest["format"] != MANIFEST_FORMAT:
                raise GrannyError("models-other-release", folder=folder, remedy=_REMEDY)
            self._feature_names = manifest["features"]
        except (OSError, ValueError, TypeError, KeyError):
            raise GrannyError("manifest-damaged", path=folder / MANIFEST, remedy=_REMEDY) from None

    def __reduce__(self) -> tuple[object, ...]:
        return load_models, (self.folder,)

    @cached_property
    def version(self) -> str:
        """It changes with any of the networks."""
        files = sorted(self.folder.glob("*.onnx"))
        return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:12]

    def check(self) -> None:
        for network in NETWORKS:
            self._session(network)

    def detector(self, image: np.ndarray) -> np.ndarray:
        """A picture in, with sides a multiple of 16; (len(Map), height / 4, width / 4) out."""
        return np.asarray(self._run("detector", image=image[None])[0][0])

    def encoder(self, crops: Sequence[np.ndarray]) -> list[np.ndarray]:
        """Vectors (n, ENCODER_LENGTH), and the logits of masks (n, MASK_SIZE, MASK_SIZE)."""
        return self._in_batches("encoder", "crops", crops)

    def face(self, faces: Sequence[np.ndarray]) -> list[np.ndarray]:
        """For straightened faces: vectors (n, FACE_LENGTH), and features learned from real photographs."""
        return self._in_batches("face", "faces", [cv2.resize(one, (FACE_INPUT_SIZE,) * 2) for one in faces])

    def classifier(self, features: dict[str, np.ndarray], names: dict[str, list[str]]) -> np.ndarray:
        """(candidates, outcomes): chances."""
        if names != self._feature_names:
            raise GrannyError("models-other-features", folder=self.folder, remedy=_REMEDY)
        return self._run("classifier", **features)[0].astype(float)

    def _in_batches(self, network: str, name: str, crops: Sequence[np.ndarray]) -> list[np.ndarray]:
        batches = (np.stack(crops[at : at + _BATCH]) for at in range(0, len(crops), _BATCH))
        results = [self._run(network, **{name: batch}) for batch in batches]
        return [np.concatenate(output) for output in zip(*results, strict=True)]

    def _run(self, network: str, **inputs: np.ndarray) -> list[np.ndarray]:
        return list(self._session(network).run(None, inputs))

    def _session(self, network: str) -> Any:
        if network not in self._sessions:
            self._sessions[network] = _opened(self.folder / f"{network}.onnx")
        return self._sessions[network]


def load_models(folder: str | Path | None = None) -> Models:
    """With None, those that ship with the program."""
    return _loaded(Path(folder or models_dir() / SHIPPED).resolve())


_loaded = cache(Models)


def _opened(path: Path) -> Any:
    try:
        import onnxruntime
    except ImportError as error:
        raise GrannyError("no-onnxruntime", error=error) from None
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    # Idle worker threads spin by default, which drains a battery for no gain on models this small.
    options.intra_op_num_threads = 1
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.enable_mem_pattern = False  # it is kept for each input shape, and ours vary
    options.log_severity_level = 4
    try:
        return onnxruntime.InferenceSession(path.read_bytes(), options, providers=["CPUExecutionProvider"])
    except Exception:  # the runtime's errors share no narrower base class
        raise GrannyError("model-damaged", path=path, remedy=_REMEDY) from None
