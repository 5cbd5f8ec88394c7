"""Train every model, from fetching the assets to fitting the thresholds. Run it again to resume.

python -m scripts.train work --workers 2

The model folder that it makes is WORK/models. After a change, delete WORK/done/STAGE and that stage's files.
"""

from __future__ import annotations

import json
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import cv2
import torch
import typer

from granny_cv.files import write_atomic
from granny_cv.vision.models import MANIFEST, MANIFEST_FORMAT, Models
from granny_cv.vision.thresholds import Thresholds
from scripts.synth.assets import Assets
from scripts.synth.drawn_assets import draw_assets
from scripts.training import classifier_stages
from scripts.training.blending import blend
from scripts.training.fitting import Schedule, fit
from scripts.training.scene_library import SceneLibrary, render_shard
from scripts.training.threshold_fitting import fit_thresholds

Job = Callable[[], object]


@dataclass(frozen=True)
class Recipe:
    scenes: tuple[int, int]  # shards, and sets in each
    detector: Schedule
    pose: Schedule
    embedding: Schedule
    homes: tuple[int, int]  # shards, and homes in each
    members: int
    classifier: Schedule
    threshold_homes: int
    blend: dict[str, float] = field(default_factory=dict)


_BRIEF, _KEPT = Schedule(2, 1e-3), Schedule(0, 0)
RECIPES = {
    "full": Recipe(
        (80, 100), Schedule(40000, 3e-3), Schedule(60000, 3e-3), Schedule(20000, 3e-3),
        (32, 50), 4, Schedule(20000, 6e-3), 60,
    ),
    "fine-tune": Recipe(
        (24, 100), Schedule(3500, 1e-3), Schedule(6000, 7e-4), Schedule(1600, 4e-4),
        (12, 50), 4, Schedule(6000, 4e-3), 30,
        {"detector": 0.7, "pose": 0.5, "stance": 0.5, "embedding": 0.5},
    ),
    "refit": Recipe((0, 0), _KEPT, _KEPT, _KEPT, (26, 50), 4, Schedule(9000, 3e-3), 30),
    "smoke": Recipe((1, 24), Schedule(120, 2e-2), _BRIEF, _BRIEF, (1, 2), 1, _BRIEF, 1),
}  # fmt: skip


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
    for stage, jobs in _stages(work, recipe, start).items():
        if not (done := work / "done" / stage).exists():
            print("Stage:", stage, flush=True)
            if workers == 1:
                for job in jobs:
                    _run(job)
            else:
                with get_context("spawn").Pool(workers) as pool:
                    pool.map(_run, jobs, 1)
            write_atomic(done, b"")
        if stage == until:
            return
    print("The models are in", work / "models")


def _stages(work: Path, name: str, start: Path | None) -> dict[str, list[Job]]:
    recipe = RECIPES[name]
    (shards, sets), (home_shards, homes) = recipe.scenes, recipe.homes
    pixels = partial(_fit, work, start)
    return {
        "assets": [
            partial(draw_assets if name == "smoke" else _fetch, work / "assets"),
            partial(_write_manifest, work),
        ],
        "scenes": [partial(render_shard, work / "assets", work / "scenes", sets, n) for n in range(shards)],
        "detector": [
            partial(pixels, "detector", recipe.detector),
            *(partial(classifier_stages.render_homes, work, homes, n) for n in range(home_shards)),
        ],
        "crops": [
            partial(pixels, "pose", recipe.pose),  # it learns from the detector's false alarms
            partial(pixels, "embedding", recipe.embedding),
        ],
        "blend": [partial(blend, work, start, recipe.blend)] if start else [],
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


def _fit(work: Path, start: Path | None, task: str, schedule: Schedule) -> None:
    if start and schedule == _KEPT:
        for name in ("pose", "stance") if task == "pose" else (task,):
            write_atomic(work / "models" / f"{name}.onnx", (start / f"{name}.onnx").read_bytes())
        return
    library = SceneLibrary(work / "scenes", Assets(work / "assets", "train"), Models(work / "models"))
    fit(task, library, schedule, work / "checkpoints" / f"{task}.pt", start)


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
