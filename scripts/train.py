"""Train every model, from fetching the assets to fitting the evidence. Run it again to resume.

python -m scripts.train work --workers 2 --real photos/caps --real photos/draughts

The model folder that it makes is WORK/models. After a change, delete WORK/done/STAGE and that stage's files.
"""

from __future__ import annotations

import json
from collections.abc import Callable
from dataclasses import asdict, dataclass
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import cv2
import torch
import typer

from granny_cv.files import write_atomic
from granny_cv.vision.models import MANIFEST, load_models
from scripts.synth.drawn_assets import draw_assets
from scripts.training import evidence_stages as stages
from scripts.training.backbone import write_backbone
from scripts.training.fitting import Schedule, fit

Job = Callable[[], object]
_PIXEL_NETWORKS = ("detector", "pose", "stance", "embedding")


@dataclass(frozen=True)
class Recipe:
    pixels: Schedule | None  # None keeps the networks that it starts from
    homes: tuple[int, int]  # shards, and homes in each
    context: tuple[int, float]  # steps, and the learning rate


RECIPES = {
    "full": Recipe(Schedule(100_000, 4e-3, 170), (240, 6), (20_000, 6e-3)),
    "fine-tune": Recipe(Schedule(100_000, 2e-3, 540), (32, 6), (1500, 1e-3)),
    "refit": Recipe(None, (32, 6), (600, 3e-4)),
    "smoke": Recipe(Schedule(60, 2e-2), (1, 1), (2, 1e-3)),
}


def main(
    work: Path,
    recipe: str = "full",
    start: Path | None = None,
    real: list[Path] | None = None,
    workers: int = 1,
    until: str = "",
) -> None:
    """--recipe is full, fine-tune, refit (all that follows the pixel networks) or smoke.

    Fine-tune and refit need --start, a model folder to go on from. Each --real is a folder with a labels.json.
    The smoke recipe downloads nothing and takes under a minute. Its models run, and are useless.
    """
    if recipe not in RECIPES or (recipe in ("fine-tune", "refit") and not start):
        raise typer.BadParameter(
            "use full, smoke, or fine-tune or refit with --start.", param_hint="--recipe"
        )
    if unlabelled := [folder for folder in real or () if not (folder / stages.LABELS).exists()]:
        raise typer.BadParameter(f"{unlabelled[0]} has no {stages.LABELS}.", param_hint="--real")
    for stage, jobs in _stages(work, recipe, start, real or [], workers).items():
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


def _stages(
    work: Path, name: str, start: Path | None, real: list[Path], workers: int
) -> dict[str, list[Job]]:
    recipe, downloads = RECIPES[name], name != "smoke"
    shards, homes = range(recipe.homes[0]), recipe.homes[1]
    return {
        "assets": [partial(_fetch if downloads else draw_assets, work / "assets")],
        "pixels": [partial(_fit, work, recipe.pixels, start, workers)],
        "backbone": [partial(_make_first_reader, work, start, downloads)],
        "homes": [partial(stages.render_homes, work, homes, shard) for shard in shards],
        "cases": [partial(stages.read_homes, work, shard) for shard in shards]
        + [partial(stages.read_real_set, work, folder) for folder in real],
        "members": [
            partial(stages.fit_member, work, *recipe.context, start, n) for n in range(stages.MEMBERS)
        ],
        "context": [partial(stages.join_members, work)],
        "witnesses": [partial(stages.hear_homes, work, shard) for shard in shards]
        + [partial(stages.hear_real_set, work, folder) for folder in real],
        "evidence": [partial(_finish, work, name, start, real)],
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
        stages.copy_networks(start, work / "models", _PIXEL_NETWORKS)


def _make_first_reader(work: Path, start: Path | None, download: bool) -> None:
    """WORK/first reads the homes. It has the shipped evidence, which only says what gets a second look."""
    shipped, first = load_models(), work / "first"
    stages.copy_networks(work / "models", first, _PIXEL_NETWORKS)
    stages.copy_networks(shipped.folder, first, ["context"])
    stages.write_manifest(first, shipped.weights, shipped.feature_names)
    if start:
        stages.copy_networks(start, first, ["backbone"])
    else:
        write_backbone(first, download)


def _finish(work: Path, name: str, start: Path | None, real: list[Path]) -> None:
    options = " --start START" * bool(start) + "".join(f" --real {folder.name}" for folder in real)
    made = {
        "command": f"python -m scripts.train WORK --recipe {name}{options}",
        "recipe": asdict(RECIPES[name]),
        "start": json.loads((start / MANIFEST).read_bytes()).get("made") if start else None,
    }
    stages.fit_evidence(work, made)


if __name__ == "__main__":
    typer.run(main)
