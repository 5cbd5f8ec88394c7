"""The stages that follow the pixel networks: render homes, cache what is seen there, fit the classifier."""

from __future__ import annotations

import io
import pickle
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import onnx
import torch

from granny_cv.files import write_atomic
from granny_cv.storage.profiles import BUILTIN, load_profile
from granny_cv.vision.gallery import references
from granny_cv.vision.models import Models
from scripts.synth.assets import Assets
from scripts.synth.homes import album, seeded
from scripts.training.classifier_data import Case, cached, cases
from scripts.training.classifier_network import ContextClassifier, Ensemble, fit_classifier, stacked
from scripts.training.fitting import Schedule
from scripts.training.onnx_files import export, restore

_ROLLS_A_HOME, _PASSES = 6, 5
_FOLDS = 8  # each member leaves out another eighth of the homes, so that they differ


def shard_path(folder: Path, shard: int) -> Path:
    return folder / f"{shard:04}.pickle"


def render_homes(work: Path, homes: int, shard: int) -> None:
    """With drawings that the pixel networks never saw, so that they err as they will at a family's table."""
    if not (path := shard_path(work / "homes", shard)).exists():
        assets, numbers = Assets(work / "assets", "tune"), range(shard * homes, (shard + 1) * homes)
        write_atomic(
            path, pickle.dumps([album(seeded("tune", n), assets, _ROLLS_A_HOME, hard=True) for n in numbers])
        )


def cache_features(work: Path, shard: int) -> None:
    if not (path := shard_path(work / "features", shard)).exists():
        models, albums = Models(work / "models"), _loaded(shard_path(work / "homes", shard))
        rng = seeded("features", shard)
        write_atomic(path, pickle.dumps([cached(rng, models, one) for one in albums]))


def make_cases(work: Path, shard: int) -> None:
    if not (path := shard_path(work / "cases", shard)).exists():
        rng, models = seeded("cases", shard), Models(work / "models")
        albums = _loaded(shard_path(work / "features", shard))
        generic = list(references(models, load_profile(BUILTIN).samples))
        made = [
            case
            for index, own in enumerate(albums)
            for _ in range(_PASSES)
            for case in cases(rng, models, own, albums[index - rng.integers(1, len(albums))], generic)
        ]
        write_atomic(path, pickle.dumps(made))


def fit_member(work: Path, schedule: Schedule, start: Path | None, number: int) -> None:
    if (path := work / "checkpoints" / f"classifier-{number}.pt").exists():
        return
    torch.manual_seed(number)
    names = feature_names(work)
    network = ContextClassifier(names)
    if start and Models(start).feature_names == names:
        members = [ContextClassifier(names) for _ in range(_member_count(start))]
        restore(Ensemble(members), start / "classifier.onnx", lambda: None)
        network = members[number % len(members)]
    fit_classifier(
        network, stacked(_cases(work, leaving_out=number % _FOLDS + 1)), schedule.steps, schedule.rate
    )
    file = io.BytesIO()
    torch.save(network.state_dict(), file)
    write_atomic(path, file.getvalue())


def write_classifier(work: Path, members: int) -> None:
    example = next(_cases(work))[0]
    networks = [ContextClassifier(example.names) for _ in range(members)]
    for number, network in enumerate(networks):
        network.load_state_dict(torch.load(work / "checkpoints" / f"classifier-{number}.pt"))
    inputs = {name: torch.from_numpy(values) for name, values in example.inputs.items()}
    free = {"things": [0], "labels": [0, 1], "pairs": [0, 1], "chances": [0, 1]}
    export(Ensemble(networks), inputs, free, work / "models" / "classifier.onnx")


def feature_names(work: Path) -> dict[str, list[str]]:
    return next(_cases(work))[0].names


def _member_count(folder: Path) -> int:
    return sum(
        node.op_type == "Softmax" and node.name.count("/") == 1
        for node in onnx.load(folder / "classifier.onnx").graph.node
    )


def _cases(work: Path, leaving_out: int | None = None) -> Iterator[Case]:
    for shard, path in enumerate(sorted((work / "cases").glob("*.pickle"))):
        if shard % _FOLDS != leaving_out:
            yield from _loaded(path)


def _loaded(path: Path) -> list[Any]:
    return list(pickle.loads(path.read_bytes()))
