"""A model folder: one ONNX file for each network, and a manifest with the weights of the evidence."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import compress
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from granny_cv.bundled import models_dir
from granny_cv.errors import GrannyError, Message
from granny_cv.vision.crops import crop_batch

SHIPPED, MANIFEST, MANIFEST_FORMAT = "v4", "manifest.json", 2
NETWORKS = ("detector", "pose", "stance", "company", "embedding", "backbone", "context")
Weights = dict[str, dict[str, float]]  # for each witness, the weight of each of its terms
_BATCH = 16  # keeps the runtime's working memory small, and in the cache
_REMEDY = Message("models-remedy")


@dataclass(frozen=True, eq=False)
class Features:
    """For the context network: "things" (n, ...), "labels" (n, labels, ...) and "pairs" (n, n, ...)."""

    inputs: dict[str, np.ndarray]
    names: dict[str, list[str]]  # along each input's last axis


class Models:
    """Threads may share one. Each network is opened when first used, so training can use the early ones."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._sessions: dict[str, Any] = {}
        try:
            manifest = json.loads((folder / MANIFEST).read_bytes())
            if manifest["format"] != MANIFEST_FORMAT:
                raise GrannyError("models-other-release", folder=folder, remedy=_REMEDY)
            self.weights = msgspec.convert(manifest["weights"], Weights)
            self.feature_names = manifest["features"]
        except (OSError, ValueError, TypeError, KeyError, msgspec.MsgspecError):
            raise GrannyError("manifest-damaged", path=folder / MANIFEST, remedy=_REMEDY) from None

    def __reduce__(self) -> tuple[object, ...]:
        return load_models, (self.folder,)

    @cached_property
    def version(self) -> str:
        """It changes with either of the networks that the head's features come through."""
        digest = hashlib.sha256()
        for network in ("pose", "backbone"):
            digest.update((self.folder / f"{network}.onnx").read_bytes())
        return digest.hexdigest()[:12]

    def check(self) -> None:
        for network in NETWORKS:
            self._session(network)

    def detector(self, planes: np.ndarray) -> np.ndarray:
        """(3, height, width) in, with sides a multiple of 16; (len(Map), height / 4, width / 4) out."""
        return np.asarray(self._run("detector", image=planes[None])[0][0])

    def pose(self, crops: Sequence[np.ndarray]) -> list[np.ndarray]:
        """Pose vectors (n, POSE_LENGTH) and features (n, POSE_FEATURES), for one crop or more."""
        return self._in_batches("pose", crops)

    def stance(self, features: np.ndarray, ups: np.ndarray) -> np.ndarray:
        """(n, len(Pose)): what to add to each crop's pose logits, now that the table's up (n, 3) is known."""
        return self._run("stance", features=features, ups=ups.astype(np.float32))[0]

    def company(self, features: np.ndarray, company: np.ndarray) -> np.ndarray:
        """(n, len(Pose)): more to add, by how each thing compares with the half apples beside it.

        `company` (n, 2, n) is how far each thing is to count as a flat side and as a dome beside each.
        """
        return self._run("company", features=features, company=company.astype(np.float32))[0]

    def embedding(self, faces: Sequence[np.ndarray]) -> list[np.ndarray]:
        """Unit embeddings (n, d) and the logits (n,) of being a plain half, for straightened faces."""
        return self._in_batches("embedding", faces)

    def backbone(self, crops: Sequence[np.ndarray]) -> np.ndarray:
        """(n, d): features that were learned from real photographs."""
        return self._in_batches("backbone", crops)[0]

    def context(self, features: Features) -> np.ndarray:
        """(things, outcomes): each thing's chance of each label, and then of each of `NOT_FACES`."""
        inputs = {}
        for group, names in features.names.items():
            known = self.feature_names.get(group, [])
            # Training reads with the network that it starts from, which may lack a new feature.
            is_known = [name in known for name in names]
            if list(compress(names, is_known)) != known:
                raise self.misfit()
            inputs[group] = features.inputs[group][..., is_known]
        return self._run("context", **inputs)[0].astype(float)

    def misfit(self) -> GrannyError:
        return GrannyError("models-other-features", folder=self.folder, remedy=_REMEDY)

    def _in_batches(self, network: str, crops: Sequence[np.ndarray]) -> list[np.ndarray]:
        starts = range(0, len(crops), _BATCH)
        results = [self._run(network, crops=crop_batch(crops[at : at + _BATCH])) for at in starts]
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
