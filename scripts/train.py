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
from scripts.training import evidence_stages
from scripts.training.backbone import write_backbone
from scripts.training.fitting import Schedule, fit

Job = Callable[[], object]
_PIXEL_NETWORKS = ("detector", "pose", "stance", "embedding")


@dataclass(frozen=True)
class Recipe:
    pixels: Schedule | None  # None keeps the networks that it starts from
    homes: tuple[int, int]  # shards, and homes in each


RECIPES = {
    "full": Recipe(Schedule(100_000, 4e-3, 170), (30, 8)),
    "fine-tune": Recipe(Schedule(100_000, 2e-3, 540), (30, 8)),
    "refit": Recipe(None, (30, 8)),
    "smoke": Recipe(Schedule(60, 2e-2), (1, 1)),
}


def main(
    work: Path,
    recipe: str = "full",
    start: Path | None = None,
    real: list[Path] | None = None,
    workers: int = 1,
    until: str = "",
) -> None:
    """--recipe is full, fine-tune, refit (the evidence alone) or smoke.

    Fine-tune and refit need --start, a model folder to go on from. Each --real is a folder with a labels.json.
    The smoke recipe downloads nothing and takes under a minute. Its models run, and are useless.
    """
    if recipe not in RECIPES or (recipe in ("fine-tune", "refit") and not start):
        raise typer.BadParameter(
            "use full, smoke, or fine-tune or refit with --start.", param_hint="--recipe"
        )
    if unlabelled := [folder for folder in real or () if not (folder / evidence_stages.LABELS).exists()]:
        raise typer.BadParameter(f"{unlabelled[0]} has no {evidence_stages.LABELS}.", param_hint="--real")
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


def _stages(work: Path, name: str, start: Path | None, real: list[Path], workers: int) -> dict[str, list[Job]]:
    recipe, downloads = RECIPES[name], name != "smoke"
    shards, homes = recipe.homes
    return {
        "assets": [partial(_fetch if downloads else draw_assets, work / "assets")],
        "pixels": [partial(_fit, work, recipe.pixels, start, workers)],
        "backbone": [partial(_add_backbone, work, start, downloads)],
        "homes": [partial(evidence_stages.render_homes, work, homes, 2 * shard < shards, shard) for shard in range(shards)],
        "witnesses": [
            *(partial(evidence_stages.hear_homes, work, shard) for shard in range(shards)),
            *(partial(evidence_stages.hear_real_set, work, folder) for folder in real),
        ],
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
        evidence_stages.copy_networks(start, work / "models", _PIXEL_NETWORKS)


def _add_backbone(work: Path, start: Path | None, download: bool) -> None:
    """The weights that it begins with only choose which things get a second look."""
    if start and (start / "backbone.onnx").exists():
        evidence_stages.copy_networks(start, work / "models", ["backbone"])
    else:
        write_backbone(work / "models", download)
    evidence_stages.write_manifest(work / "models", load_models().weights, {})


def _finish(work: Path, name: str, start: Path | None, real: list[Path]) -> None:
    options = " --start START" * bool(start) + "".join(f" --real {folder.name}" for folder in real)
    made = {
        "command": f"python -m scripts.train WORK --recipe {name}{options}",
        "recipe": asdict(RECIPES[name]),
        "start": json.loads((start / MANIFEST).read_bytes()).get("made") if start else None,
    }
    evidence_stages.fit_evidence(work, made)


if __name__ == "__main__":
    typer.run(main)
