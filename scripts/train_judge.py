"""Train the judge on what the other models in `models/` make of rendered rolls, and write it there.

python -m scripts.train_judge work/drills work/studies models

Studies are kept, so a stopped run goes on. Delete them when the other models change.
"""

from __future__ import annotations

import pickle
from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
import torch
import typer

from granny_cv.vision.clues import Clues
from granny_cv.vision.models import JUDGE
from scripts.export import write
from scripts.training.drills import Study, cases, studied
from scripts.training.judging import Bench, Case, fitted, stacked


def kept_study(table: Path, studies: Path) -> Study:
    path = studies / f"{table.name}.pickle"
    if not path.exists():
        studies.mkdir(parents=True, exist_ok=True)
        path.with_suffix(".part").write_bytes(pickle.dumps(studied(table)))
        path.with_suffix(".part").replace(path)
    study: Study = pickle.loads(path.read_bytes())
    return study


def drilled(studies: Sequence[Study], passes: int) -> list[Case]:
    rng = np.random.default_rng(0)
    return [
        case
        for index, study in enumerate(studies)
        for _ in range(passes)
        for case in cases(rng, study, studies[index - rng.integers(1, len(studies))])
    ]


def write_judge(bench: Bench, example: Clues, models: Path) -> None:
    inputs = {name: torch.from_numpy(getattr(example, name)) for name in ("things", "labels", "pairs")}
    free = {"things": [0], "labels": [0, 1], "pairs": [0, 1], "chances": [0, 1]}
    write(bench, inputs, free, models / JUDGE)


def main(
    drills: Path, studies: Path, models: Path, judges: int = 4, steps: int = 5500, passes: int = 4
) -> None:
    cv2.setNumThreads(1)
    torch.set_num_threads(1)
    made = drilled([kept_study(path.parent, studies) for path in sorted(drills.glob("*/truth.json"))], passes)
    example, groups = made[0][0], stacked(made)
    write_judge(Bench([fitted(example, groups, steps, seed) for seed in range(judges)]), example, models)


if __name__ == "__main__":
    typer.run(main)
