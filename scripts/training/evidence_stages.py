"""The stages that follow the pixel networks: render homes, hear the witnesses on them, fit the weights."""

from __future__ import annotations

import json
import pickle
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from granny_cv.files import write_atomic
from granny_cv.storage.labels import load_labels
from granny_cv.vision.models import MANIFEST, MANIFEST_FORMAT, NETWORKS, Models, Weights, load_models
from scripts.evaluation.evenings import Evening, evening
from scripts.synth.assets import Assets
from scripts.synth.homes import Album, album, seeded
from scripts.training.cases import Case, of_a_real_set, of_an_album, of_an_evening
from scripts.training.evidence import GENERATED, Table, fit_weights, joined, tabulated

LABELS = "labels.json"
_ROLLS_AN_ALBUM, _ROLLS_AN_EVENING = 6, 12


def render_homes(work: Path, homes: int, hard: bool, shard: int) -> None:
    """With drawings that the pixel networks never saw, so that they err as they will at a family's table."""
    if not (path := _homes_path(work, shard)).exists():
        assets, numbers = Assets(work / "assets", "tune"), range(shard * homes, (shard + 1) * homes)
        albums = [album(seeded("tune", number), assets, _ROLLS_AN_ALBUM, hard) for number in numbers]
        watched = evening(seeded("tune evenings", shard), assets, min(_ROLLS_AN_EVENING, 2 * homes))
        write_atomic(path, pickle.dumps((albums, watched)))


def generated_cases(work: Path, models: Models, shard: int) -> Iterator[Case]:
    homes: tuple[list[Album], Evening] = pickle.loads(_homes_path(work, shard).read_bytes())
    (albums, watched), rng = homes, seeded("cases", shard)
    for at, own in enumerate(albums):
        yield from of_an_album(rng, models, own, albums[at - 1])
    yield from of_an_evening(rng, models, watched)


def real_cases(models: Models, folder: Path) -> Iterator[Case]:
    return of_a_real_set(seeded(folder.name, 0), models, load_labels(folder / LABELS))


def hear_homes(work: Path, shard: int) -> None:
    path = work / "tables" / GENERATED / f"{shard:04}.pickle"
    _keep(path, generated_cases(work, load_models(work / "models"), shard))


def hear_real_set(work: Path, folder: Path) -> None:
    _keep(
        work / "tables" / "real" / f"{folder.name}.pickle", real_cases(load_models(work / "models"), folder)
    )


def heard(work: Path) -> dict[str, Table]:
    """The generated homes as one table, and a table for each real set."""
    shards, sets = (sorted((work / "tables" / kind).glob("*.pickle")) for kind in (GENERATED, "real"))
    real = {path.stem: table for path in sets if len(table := pickle.loads(path.read_bytes()))}
    return {GENERATED: joined(pickle.loads(path.read_bytes()) for path in shards), **real}


def fit_evidence(work: Path, made: dict[str, Any]) -> None:
    """WORK/left-out/NAME is the model folder to measure that real set with."""
    tables = heard(work)
    write_manifest(work / "models", weights := fit_weights(tables), made)
    for name in tables.keys() - {GENERATED}:
        others = {other: table for other, table in tables.items() if other != name}
        copy_networks(work / "models", work / "left-out" / name, NETWORKS)
        write_manifest(
            work / "left-out" / name, fit_weights(others, start=weights), made | {"left_out": name}
        )


def write_manifest(folder: Path, weights: Weights, made: dict[str, Any]) -> None:
    manifest = {"format": MANIFEST_FORMAT, "weights": weights, "made": made}
    write_atomic(folder / MANIFEST, json.dumps(manifest, indent=1).encode() + b"\n")


def copy_networks(source: Path, folder: Path, networks: Iterable[str]) -> None:
    for network in networks:
        write_atomic(folder / f"{network}.onnx", (source / f"{network}.onnx").read_bytes())


def _homes_path(work: Path, shard: int) -> Path:
    return work / "homes" / f"{shard:04}.pickle"


def _keep(path: Path, cases: Iterable[Case]) -> None:
    if not path.exists():
        write_atomic(path, pickle.dumps(tabulated(cases)))
