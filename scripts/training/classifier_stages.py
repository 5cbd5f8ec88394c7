"""The jobs that make the classifier's cases, fit it, and finish the model folder."""

from __future__ import annotations

import json
import pickle
import shutil
import zlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch

from granny_cv.files import write_atomic
from granny_cv.storage.reports import load_marked
from granny_cv.vision.models import MANIFEST, MANIFEST_FORMAT, load_models
from scripts.training.album_cases import of_albums
from scripts.training.cases import Case
from scripts.training.classifier_network import Ensemble, Member
from scripts.training.classifier_training import ClassifierLoss, examples
from scripts.training.fitting import Schedule, fit
from scripts.training.lesson_cases import of_lessons
from scripts.training.onnx_files import export
from scripts.training.real_cases import of_a_real_set
from scripts.training.scene_library import DEVICE

MEMBERS = 4


def _seeded(path: Path) -> np.random.Generator:
    return np.random.default_rng(zlib.crc32(path.stem.encode()))


def read_albums(work: Path, pixels: Path, for_lessons: bool, path: Path) -> None:
    albums, read = (
        pickle.loads((work / "albums" / path.name).read_bytes()),
        of_lessons if for_lessons else of_albums,
    )
    write_atomic(path, pickle.dumps(list(read(_seeded(path), load_models(pixels), albums))))


def read_real_set(pixels: Path, folder: Path, path: Path) -> None:
    cases = of_a_real_set(_seeded(path), load_models(pixels), load_marked(folder))
    write_atomic(path, pickle.dumps(list(cases)))


def write_manifest(folder: Path, features: dict[str, list[str]], made: dict[str, object]) -> None:
    manifest = {"format": MANIFEST_FORMAT, "made": made, "features": features}
    write_atomic(folder / MANIFEST, json.dumps(manifest, indent=1).encode() + b"\n")


def _source(real: Path) -> str:
    labels = json.loads((real / "labels.json").read_bytes()) if (real / "labels.json").exists() else {}
    return str(labels.get("source", real.name))


def folds(real: Sequence[Path]) -> list[list[str]]:
    """The real sets that each member never sees. Sets from one source are left out together."""
    sources = {one.name: _source(one) for one in real}
    order = list(dict.fromkeys(sources[name] for name in sorted(sources)))
    return [[name for name in sources if order.index(sources[name]) % MEMBERS == at] for at in range(MEMBERS)]


def _cases(paths: Sequence[Path]) -> list[Case]:
    return [one for path in paths for one in pickle.loads(path.read_bytes())]


def fit_member(work: Path, real: Sequence[Path], steps: int, number: int, path: Path) -> None:
    """Its validation loss is on the real sets of its fold, and on a twentieth of the generated homes."""
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(number)
    shards, left_out = sorted(work.glob("cases/tune-*.pickle")), folds(real)[number]
    held_out = shards[number::20] or shards
    generated = _cases([one for one in shards if one not in held_out] or shards)
    sets = {one.name: _cases([work / f"cases/real-{one.name}.pickle"]) for one in real}
    loss = ClassifierLoss(generated, [cases for name, cases in sets.items() if name not in left_out], number)
    validation = ClassifierLoss(_cases(held_out), [sets[name] for name in left_out], number)
    member = Member(examples(generated)).to(DEVICE)
    log = fit(
        member,
        loss,
        validation,
        Schedule(steps, 4e-3, graph=False, muon=True),
        path.with_suffix(".checkpoint"),
    )
    write_atomic(path, pickle.dumps((member.cpu(), generated[0], log)))


def finish(work: Path, real: Sequence[Path], made: dict[str, object], path: Path) -> None:
    """The model folder, with every member; and for each real set, a folder with the one that never saw it."""
    members, cases, logs = zip(
        *(pickle.loads(one.read_bytes()) for one in sorted(work.glob("members/*.pickle"))), strict=True
    )
    inputs = {group: torch.from_numpy(each).float() for group, each in cases[0].inputs.items()}
    axes = {"candidates": [0], "outcomes": [0, 1], "pairs": [0, 1], "chances": [0, 1]}
    folders = {
        work / "left-out" / name: [members[at]] for at, fold in enumerate(folds(real)) for name in fold
    }
    for folder, some in (folders | {path.parent: list(members)}).items():
        shutil.copytree(
            work / "pixels", folder, ignore=shutil.ignore_patterns("*.log", MANIFEST), dirs_exist_ok=True
        )
        export(Ensemble(some), inputs, axes, folder / "classifier.onnx")
        pixel_logs = "".join(log.read_text() for log in sorted(work.glob("pixels/*.log")))
        write_atomic(
            folder / "training.log",
            (pixel_logs + "".join(f"{line}\n" for log in logs for line in log)).encode(),
        )
        write_manifest(folder, cases[0].names, made)
