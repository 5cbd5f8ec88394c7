"""Train every model, from fetching the assets to fitting the thresholds. Run it again to resume.

python -m scripts.train work --workers 2

The model folder that it makes is WORK/models. After a change, delete WORK/done/STAGE and that stage's files.
"""

from __future__ import annotations

import json
from collections.abc import Callable
from dataclasses import asdict, dataclass
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import cv2
import torch
import typer

from granny_cv.files import write_atomic
from granny_cv.vision.models import MANIFEST, MANIFEST_FORMAT
from granny_cv.vision.thresholds import Thresholds
from scripts.synth.assets import Assets
from scripts.synth.drawn_assets import draw_assets
from scripts.training import classifier_stages
from scripts.training.fitting import Schedule, fit
from scripts.training.threshold_fitting import fit_thresholds

Job = Callable[[], object]


@dataclass(frozen=True)
class Recipe:
    pixels: Schedule | None  # None keeps the weights that it starts from
    homes: tuple[int, int]  # shards, and homes in each
    members: int
    classifier: Schedule
    threshold_homes: int


RECIPES = {
    "full": Recipe(Schedule(100_000, 4e-3, 170), (32, 50), 4, Schedule(20000, 6e-3), 60),
    "fine-tune": Recipe(Schedule(100_000, 2e-3, 540), (12, 50), 4, Schedule(6000, 4e-3), 30),
    "refit": Recipe(None, (26, 50), 4, Schedule(9000, 3e-3), 30),
    "smoke": Recipe(Schedule(60, 2e-2), (1, 2), 1, Schedule(2, 1e-3), 1),
}


def main(
    work: Path, recipe: str = "full", start: Path | None = None, workers: int = 1, until: str = ""
) -> None:
    """--recipe is full, fine-tune, refit (the classifier alone) or smoke.

    Fine-tune and refit need --start, a model folder to train on from.
    The smoke recipe downloads nothing and takes about a minute. Its models run, and are useless.
    """
    if recipe not in RECIPES or (recipe in ("fine-tune", "refit") and not start):
        raise typer.BadParameter(
            "use full, smoke, or fine-tune or refit with --start.", param_hint="--recipe"
        )
    for stage, jobs in _stages(work, recipe, start, workers).items():
        if not (done := work / "done" / stage).exists():
            print("Stage:", stage, flush=True)
            if workers == 1 or len(jobs) == 1:  # a lone job may start workers of its own
                for job in jobs:
                    _run(job)
            else:
                with get_context("spawn").Pool(workers) as pool:
                    pool.map(_run, jobs, 1)
            write_atomic(done, b"")
        if stage == until:
            return
    print("The models are in", work / "models")


def _stages(work: Path, name: str, start: Path | None, workers: int) -> dict[str, list[Job]]:
    recipe = RECIPES[name]
    home_shards, homes = recipe.homes
    return {
        "assets": [
            partial(draw_assets if name == "smoke" else _fetch, work / "assets"),
            partial(_write_manifest, work),
        ],
        "pixels": [partial(_fit, work, recipe.pixels, start, workers)],
        "homes": [partial(classifier_stages.render_homes, work, homes, n) for n in range(home_shards)],
        "features": [partial(classifier_stages.cache_features, work, n) for n in range(home_shards)],
        "cases": [partial(classifier_stages.make_cases, work, n) for n in range(home_shards)],
        "classifier": [
            partial(classifier_stages.fit_member, work, recipe.classifier, start, n)
            for n in range(recipe.members)
        ],
        "thresholds": [partial(_finish, work, name, start)],
    }


def _run(job: Job) -> None:
    cv2.setNumThreads(1)
    torch.set_num_threads(1)
    job()


def _fetch(folder: Path) -> None:
    from scripts.fetch_assets import fetch  # the smoke recipe does without its dependencies

    fetch(folder)


def _fit(work: Path, schedule: Schedule | None, start: Path | None, workers: int) -> None:
    if schedule:
        fit(work, schedule, start, workers)
    elif start:
        for name in ("detector", "pose", "stance", "embedding"):
            write_atomic(work / "models" / f"{name}.onnx", (start / f"{name}.onnx").read_bytes())


def _write_manifest(work: Path, **contents: Any) -> None:
    manifest = {"format": MANIFEST_FORMAT, "thresholds": asdict(Thresholds()), "features": {}} | contents
    write_atomic(work / "models" / MANIFEST, json.dumps(manifest, indent=1).encode() + b"\n")


def _finish(work: Path, name: str, start: Path | None) -> None:
    recipe, features = RECIPES[name], classifier_stages.feature_names(work)
    classifier_stages.write_classifier(work, recipe.members)
    _write_manifest(work, features=features)
    thresholds = fit_thresholds(work / "models", Assets(work / "assets", "tune"), recipe.threshold_homes)
    made = {
        "command": f"python -m scripts.train WORK --recipe {name}" + (" --start START" if start else ""),
        "recipe": asdict(recipe),
        "start": json.loads((start / MANIFEST).read_bytes()).get("made") if start else None,
    }
    _write_manifest(work, thresholds=asdict(thresholds), features=features, made=made)


if __name__ == "__main__":
    typer.run(main)
