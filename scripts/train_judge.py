"""Train the judge on what the other models in `models/` make of rendered rolls, and write it there.

python -m scripts.train_judge work/drills work/studies models --workers 2

Studies are kept, so a stopped run goes on. Delete them when the other models change.
"""

from __future__ import annotations

import pickle
from collections.abc import Sequence
from functools import partial
from multiprocessing import Pool
from pathlib import Path

import cv2
import numpy as np
import torch
import typer

from granny_cv.vision.features import Features
from granny_cv.vision.models import JUDGE
from scripts.export import write
from scripts.training.drills import Study, cases, studied
from scripts.training.judging import Bench, Case, JudgeNet, fitted, stacked

_FOLDS = 8  # each judge leaves out another eighth of the sets, so that thresholds can be tried on them


def kept_study(table: Path, studies: Path) -> Study:
    path = studies / f"{table.name}.pickle"
    if not path.exists():
        studies.mkdir(parents=True, exist_ok=True)
        path.with_suffix(".part").write_bytes(pickle.dumps(studied(table)))
        path.with_suffix(".part").replace(path)
    study: Study = pickle.loads(path.read_bytes())
    return study


def drilled(tables: Sequence[Path], studies: Path, passes: int) -> list[Case]:
    rng, kept = np.random.default_rng(0), [kept_study(table, studies) for table in tables]
    return [
        case
        for index, study in enumerate(kept)
        for _ in range(passes)
        for case in cases(rng, study, kept[index - rng.integers(1, len(kept))])
    ]


def one_judge(folds: Sequence[list[Case]], steps: int, number: int) -> JudgeNet:
    made = [case for index, fold in enumerate(folds) if index != number % len(folds) for case in fold]
    return fitted(made[0][0], stacked(made), steps, number)


def write_judge(bench: Bench, example: Features, models: Path) -> None:
    inputs = {name: torch.from_numpy(getattr(example, name)) for name in ("things", "labels", "pairs")}
    free = {"things": [0], "labels": [0, 1], "pairs": [0, 1], "chances": [0, 1]}
    write(bench, inputs, free, models / JUDGE)


def main(
    drills: Path,
    studies: Path,
    models: Path,
    judges: int = 4,
    steps: int = 12000,
    passes: int = 3,
    workers: int = 1,
) -> None:
    cv2.setNumThreads(1)
    torch.set_num_threads(1)
    tables = sorted(path.parent for path in drills.glob("*/truth.json"))
    with Pool(workers) as pool:
        shares = [tables[index::_FOLDS] for index in range(_FOLDS)]
        folds = pool.map(partial(drilled, studies=studies, passes=passes), shares, 1)
        bench = Bench(pool.map(partial(one_judge, folds, steps), range(judges), 1))
    write_judge(bench, folds[0][0][0], models)


if __name__ == "__main__":
    typer.run(main)
