"""Train every model, from fetching the assets to fitting the evidence. Run it again to resume.

python -m scripts.train work --workers 2 --real photos/caps --real photos/draughts

The model folder that it makes is WORK/models. After a change, delete WORK/done/STAGE and that stage's files.
"""

from __future__ import annotations

import json
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import cv2
import torch
import typer

from granny_cv.errors import GrannyError
from granny_cv.files import write_atomic
from granny_cv.storage.reports import load_marked
from granny_cv.vision.models import MANIFEST, load_models
from scripts.synth.assets import Assets
from scripts.synth.drawn_assets import draw_assets
from scripts.training import evidence_stages as stages
from scripts.training.backbone import write_backbone
from scripts.training.blending import blend
from scripts.training.fitting import Schedule, fit, write_onnx
from scripts.training.scene_library import SceneLibrary, render_shard

Job = Callable[[], object]
_WITH_POSE = ("pose", "stance", "company")  # these are trained together


@dataclass(frozen=True)
class Recipe:
    scenes: tuple[int, int]  # shards, and sets in each
    detector: Schedule
    pose: Schedule
    embedding: Schedule
    homes: tuple[int, int]  # shards, and homes in each
    context: Schedule
    blend: dict[str, float] = field(default_factory=dict)


_BRIEF, _KEPT = Schedule(2, 1e-3), Schedule(0, 0)
RECIPES = {
    "full": Recipe(
        (80, 100), Schedule(40000, 3e-3), Schedule(60000, 3e-3), Schedule(20000, 3e-3),
        (240, 8), Schedule(20000, 6e-3),
    ),
    "fine-tune": Recipe(
        (18, 100), Schedule(5500, 8e-4), Schedule(12000, 6e-4), Schedule(1700, 4e-4),
        (48, 8), Schedule(2500, 1.5e-3), {"detector": 0.7, "pose": 0.65, "stance": 0.65, "embedding": 0.7},
    ),
    "refit": Recipe((0, 0), _KEPT, _KEPT, _KEPT, (32, 8), Schedule(600, 3e-4)),
    "evidence": Recipe((0, 0), _KEPT, _KEPT, _KEPT, (24, 8), _KEPT),
    "smoke": Recipe((1, 12), _BRIEF, _BRIEF, _BRIEF, (1, 2), _BRIEF),
}  # fmt: skip


def main(
    work: Path,
    recipe: str = "full",
    start: Path | None = None,
    real: list[Path] | None = None,
    workers: int = 1,
    until: str = "",
) -> None:
    """--recipe is full, fine-tune, refit (the context network), evidence (no network) or smoke.

    All but full and smoke need --start, a model folder to go on from. Each --real is a folder with
    labels.json, or a report's zip.
    The smoke recipe downloads nothing and takes under a minute. Its models run, and are useless.
    """
    if recipe not in RECIPES or (recipe not in ("full", "smoke") and not start):
        raise typer.BadParameter(
            "use full or smoke, or with --start fine-tune, refit or evidence.", param_hint="--recipe"
        )
    if len({path.name for path in real or ()}) < len(real or ()):
        raise typer.BadParameter("two have the same name. Rename one.", param_hint="--real")
    try:
        for path in real or ():
            load_marked(path)  # now, and not after hours of training
    except GrannyError as error:
        raise typer.BadParameter(str(error), param_hint="--real") from None
    for stage, jobs in _stages(work, recipe, start, real or []).items():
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


def _stages(work: Path, name: str, start: Path | None, real: list[Path]) -> dict[str, list[Job]]:
    recipe, is_smoke = RECIPES[name], name == "smoke"
    shards, homes = range(recipe.homes[0]), recipe.homes[1]
    scenes, sets = recipe.scenes
    return {
        "assets": [
            partial(draw_assets if is_smoke else _fetch, work / "assets"),
            partial(stages.write_manifest, work / "models", {}, {}),
        ],
        "scenes": [
            partial(render_shard, work / "assets", work / "scenes", start, sets, n) for n in range(scenes)
        ],
        "pixels": [
            partial(_fit, work, start, "pose", recipe.pose),
            partial(_fit, work, start, "detector", recipe.detector),
            partial(_fit, work, start, "embedding", recipe.embedding),
            *(partial(stages.render_homes, work, homes, shard) for shard in shards),
        ],
        "blend": [partial(blend, work, start, recipe.blend)] if start else [],
        "backbone": [partial(_make_first_reader, work, is_smoke)],
        "cases": [
            *(partial(stages.read_homes, work, shard) for shard in shards),
            *(partial(stages.read_real_set, work, folder) for folder in real),
        ],
        "members": [
            partial(stages.fit_member, work, recipe.context, start, n) for n in range(stages.MEMBERS)
        ],
        "context": [partial(stages.join_members, work)],
        "witnesses": [
            *(partial(stages.hear_homes, work, shard) for shard in shards),
            *(partial(stages.hear_real_set, work, folder) for folder in real),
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


def _fit(work: Path, start: Path | None, task: str, schedule: Schedule) -> None:
    if start and schedule == _KEPT:
        stages.copy_networks(start, work / "models", _WITH_POSE if task == "pose" else (task,))
        return
    library = SceneLibrary(work / "scenes", Assets(work / "assets", "train"))
    network = fit(task, library, schedule, work / "checkpoints" / f"{task}.pt", start)
    write_onnx(task, network, work / "models")


def _make_first_reader(work: Path, is_smoke: bool) -> None:
    """WORK/first reads the homes. It has the shipped evidence, which only says what gets a second look.

    The smoke recipe's own networks would find nothing there.
    """
    shipped, first = load_models(), work / "first"
    pixels = shipped.folder if is_smoke else work / "models"
    stages.copy_networks(pixels, first, ("detector", *_WITH_POSE, "embedding"))
    stages.copy_networks(shipped.folder, first, ["context"])
    stages.write_manifest(first, shipped.weights, shipped.feature_names)
    write_backbone(first, download=not is_smoke)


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
