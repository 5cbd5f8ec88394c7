"""The stages that follow the pixel networks. Each keeps its results in the work folder, a file to a shard."""

from __future__ import annotations

import io
import json
import pickle
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch

from granny_cv.files import write_atomic
from granny_cv.storage.reports import load_marked
from granny_cv.vision.models import MANIFEST, MANIFEST_FORMAT, NETWORKS, Models, Weights, load_models
from scripts.evaluation.evenings import evening
from scripts.synth.assets import Assets
from scripts.synth.hard_homes import hard_album
from scripts.synth.homes import seeded
from scripts.training.cases import Case, of_a_real_set, of_an_album, of_an_evening
from scripts.training.context_data import Lesson, lesson
from scripts.training.context_network import (
    ContextNetwork,
    fit_context,
    stacked,
    trained_members,
    write_context,
)
from scripts.training.evidence import GENERATED, Table, fit_weights, joined, tabulated, tempered
from scripts.training.fitting import Schedule

MEMBERS = 4  # of the context network. Each leaves out other homes, on which its word is then weighed
_ROLLS_AN_ALBUM, _ROLLS_AN_EVENING = 6, 8
_EVENINGS = 0.35  # the share of homes that are usual ones
_LESSONS_A_CASE = 2


def render_homes(work: Path, homes: int, shard: int) -> None:
    """With drawings that the pixel networks never saw, so that they err as they will at a family's table."""

    def rendered() -> object:
        assets, numbers = Assets(work / "assets", "tune"), range(shard * homes, (shard + 1) * homes)
        evenings = round(_EVENINGS * homes)
        hard = [hard_album(seeded("hard", n), assets, _ROLLS_AN_ALBUM) for n in numbers[evenings:]]
        return hard, [evening(seeded("usual", n), assets, _ROLLS_AN_EVENING) for n in numbers[:evenings]]

    _keep(_shard(work, "homes", shard), rendered)


def read_homes(work: Path, shard: int) -> None:
    def cases() -> Iterator[Case]:
        (hard, usual), rng = _kept(_shard(work, "homes", shard)), seeded("cases", shard)
        albums, models = [*hard, *(one.album for one in usual)], load_models(work / "first")
        for at, own in enumerate(albums):
            yield from of_an_album(rng, models, own, albums[at - 1])
        for one in usual:
            yield from of_an_evening(rng, models, one)

    def lessons() -> list[Lesson]:
        rng = seeded("lessons", shard)
        return [lesson(rng, case) for case in _kept(_shard(work, "cases", shard)) * _LESSONS_A_CASE]

    _keep(_shard(work, "cases", shard), lambda: list(cases()))
    _keep(_shard(work, "lessons", shard), lessons)


def read_real_set(work: Path, folder: Path) -> None:
    models, marked = load_models(work / "first"), load_marked(folder)
    _keep(work / "real" / folder.name, lambda: list(of_a_real_set(seeded(folder.name, 0), models, marked)))


def fit_member(work: Path, schedule: Schedule, start: Path | None, number: int) -> None:
    """No network is trained on the real sets."""
    if (path := work / "members" / str(number) / "weights.pt").exists():
        return
    torch.manual_seed(number)
    shards = sorted((work / "lessons").iterdir())
    seen = [path for at, path in enumerate(shards) if at % MEMBERS != number] or shards
    lessons = [each for path in seen for each in _kept(path)]
    example = lessons[0][0]
    member = (
        trained_members(Models(start), example.names, MEMBERS)[number]
        if start
        else ContextNetwork(example.names)
    )
    if schedule.steps:
        fit_context(member, stacked(lessons), schedule.steps, schedule.rate)
    copy_networks(work / "first", path.parent, NETWORKS)
    write_context([member], example, path.parent)
    write_manifest(path.parent, {}, example.names)
    torch.save(member.state_dict(), file := io.BytesIO())
    write_atomic(path, file.getvalue())


def join_members(work: Path) -> None:
    example = _kept(_shard(work, "lessons", 0))[0][0]
    members = [ContextNetwork(example.names) for _ in range(MEMBERS)]
    for number, member in enumerate(members):
        member.load_state_dict(torch.load(work / "members" / str(number) / "weights.pt"))
    copy_networks(work / "first", work / "models", ["backbone"])
    write_context(members, example, work / "models")
    write_manifest(work / "models", {}, example.names)


def hear_homes(work: Path, shard: int) -> None:
    _hear(_shard(work, "cases", shard), work / "members" / str(shard % MEMBERS), _shard(work, "heard", shard))


def hear_real_set(work: Path, folder: Path) -> None:
    _hear(work / "real" / folder.name, work / "models", work / "heard-real" / folder.name)


def heard(work: Path) -> dict[str, Table]:
    """The generated homes as one table, and a table for each real set."""
    real = {path.name: table for path in sorted(work.glob("heard-real/*")) if len(table := _kept(path))}
    return {GENERATED: joined(map(_kept, sorted(work.glob("heard/*")))), **real}


def fit_evidence(work: Path, made: dict[str, Any]) -> None:
    """WORK/left-out/NAME is the model folder to measure that real set with."""
    tables, names = heard(work), Models(work / "models").feature_names
    weights = fit_weights(tables)
    write_manifest(work / "models", tempered(weights), names, made)
    for name in tables.keys() - {GENERATED}:
        others = {other: table for other, table in tables.items() if other != name}
        copy_networks(work / "models", work / "left-out" / name, NETWORKS)
        write_manifest(work / "left-out" / name, tempered(fit_weights(others, start=weights)), names)


def write_manifest(folder: Path, weights: Weights, features: object, made: object = None) -> None:
    manifest = {"format": MANIFEST_FORMAT, "weights": weights, "features": features, "made": made}
    write_atomic(folder / MANIFEST, json.dumps(manifest, indent=1).encode() + b"\n")


def copy_networks(source: Path, folder: Path, networks: Iterable[str]) -> None:
    for network in networks:
        write_atomic(folder / f"{network}.onnx", (source / f"{network}.onnx").read_bytes())


def _hear(cases: Path, folder: Path, table: Path) -> None:
    models = Models(folder)
    _keep(
        table,
        lambda: tabulated(replace(one, scene=replace(one.scene, models=models)) for one in _kept(cases)),
    )


def _shard(work: Path, kind: str, shard: int) -> Path:
    return work / kind / f"{shard:04}.pickle"


def _keep(path: Path, make: Callable[[], object]) -> None:
    if not path.exists():
        write_atomic(path, pickle.dumps(make()))


def _kept(path: Path) -> Any:
    return pickle.loads(path.read_bytes())
