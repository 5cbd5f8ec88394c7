"""Make a model folder, from the public starting weights on. Run it again to resume."""

from __future__ import annotations

import os
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass
from enum import StrEnum
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from typing import Annotated

import cv2
import typer

from granny_cv.errors import GrannyError
from granny_cv.storage.reports import load_marked
from granny_cv.vision.models import load_models

Job = Callable[[Path], None]
Jobs = dict[Path, Job]  # each writes the file that it is listed under, and is not run if that is there


@dataclass(frozen=True)
class Recipe:
    scene_shards: int
    traced: float  # the share of the scenes that are path-traced
    batch: int
    steps: dict[str, int]
    album_shards: dict[str, tuple[int, int]]  # a range of seeds, for each split and kind of home
    lesson_every: int = 10  # of the "tune" shards, one in so many has answers that go against its calibration
    shard: int = 10  # sets, or homes


class RecipeName(StrEnum):
    FULL, SMALL, SMOKE = "full", "small", "smoke"


_STEPS = ("encoder", "face", "detector", "whole tables", "classifier")
RECIPES = {
    RecipeName.FULL: Recipe(
        1150, 0.7, 800, dict(zip(_STEPS, (32000, 22000, 26000, 1500, 16000), strict=True)),
        {
            "tune-traced": (0, 140), "tune-raster": (0, 40), "tune-tokens": (0, 60), "tune-assorted": (0, 16),
            "test-traced": (8, 19), "test-raster": (24, 53),  # the earlier seeds guided the design
        },
    ),
    RecipeName.SMALL: Recipe(
        120, 0.3, 100, dict(zip(_STEPS, (5000, 5000, 5000, 1500, 6000), strict=True)),
        {
            "tune-traced": (0, 10), "tune-raster": (0, 50), "tune-tokens": (0, 24), "tune-assorted": (0, 6),
            "test-traced": (8, 9), "test-raster": (24, 34),
        },
    ),
    RecipeName.SMOKE: Recipe(1, 0.0, 20, dict.fromkeys(_STEPS, 2), {"tune-raster": (0, 2)}, 2, shard=1),
}  # fmt: skip


def main(
    work: Annotated[Path, typer.Argument(help="A folder for the data, the checkpoints and the result.")],
    recipe: Annotated[
        RecipeName, typer.Option(help="`full` wants a GPU. `smoke` only tries each stage, with no download.")
    ] = RecipeName.FULL,
    real: Annotated[
        list[Path] | None,
        typer.Option(help="A folder of real photos with a labels.json. Give it for each set."),
    ] = None,
    until: Annotated[str, typer.Option(help="The stage to stop after.")] = "",
    workers: Annotated[int, typer.Option(min=1)] = os.cpu_count() or 1,
) -> None:
    """Make WORK/models. It uses a GPU where there is one."""
    try:
        for path in real or ():
            load_marked(path)  # now, and not after hours of training
        stages = _stages(work, recipe, real or [])
    except GrannyError as error:
        raise typer.BadParameter(str(error), param_hint="--real") from None
    except ModuleNotFoundError as error:
        raise typer.BadParameter(f'training needs {error.name}: run pip install ".[train]".') from None
    if until and until not in stages:
        raise typer.BadParameter(f"the stages are {', '.join(stages)}.", param_hint="--until")
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # each worker has a core to itself
    for stage, (jobs, side_by_side) in stages.items():
        left, started = [(job, path) for path, job in jobs.items() if not path.exists()], time.monotonic()
        if side_by_side and workers > 1 and left:
            with get_context("spawn").Pool(workers, cv2.setNumThreads, (1,)) as pool:
                pool.starmap(_run, left, 1)
        else:
            for job, path in left:
                _run(job, path)
        print(f"{stage}: {len(left)} of {len(jobs)} jobs in {time.monotonic() - started:.0f} s", flush=True)
        if stage == until:
            return
    print("The models are in", work / "models")


def _run(job: Job, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    job(path)


def _stages(work: Path, name: RecipeName, real: list[Path]) -> dict[str, tuple[Jobs, bool]]:
    """Each stage's jobs, and whether they run side by side."""
    from scripts.training import classifier_stages as classifier
    from scripts.training import pixel_stages as pixels
    from scripts.training.rendering import render_albums, render_scenes

    recipe = RECIPES[name]
    steps, size = recipe.steps, recipe.shard
    scenes: Jobs = {
        work / f"scenes/{split}-{at:04}.pickle": partial(render_scenes, work, split, size, recipe.traced, at)
        for split, count in (("train", recipe.scene_shards), ("tune", 1 + recipe.scene_shards // 50))
        for at in range(count)
    }
    albums: Jobs = {
        work / f"albums/{which}-{at:04}.pickle": partial(render_albums, work, which, size, at)
        for which, seeds in recipe.album_shards.items()
        for at in range(*seeds)
    }
    networks: Jobs = {
        work / f"{folder}/{network}.onnx": partial(pixels.train_on_scenes, work, steps[network], recipe.batch)
        for folder, network in (("pixels", "encoder"), ("pixels", "face"), ("first", "detector"))
    }
    whole_tables: Jobs = {
        work / "pixels/detector.onnx": partial(pixels.tune_on_whole_tables, work, steps["whole tables"]),
        work / "pixels/manifest.json": lambda path: classifier.write_manifest(path.parent, {}, {}),
    }
    # The smoke recipe's own networks would find nothing to make a case of.
    readers = load_models().folder if name is RecipeName.SMOKE else work / "pixels"
    cases: Jobs = {
        work / f"cases/real-{one.name}.pickle": partial(classifier.read_real_set, readers, one)
        for one in real
    }
    cases |= {
        work / "cases" / path.name: partial(
            classifier.read_albums, work, readers, (at + 1) % recipe.lesson_every == 0
        )
        for at, path in enumerate(path for path in albums if path.name.startswith("tune"))
    }
    members: Jobs = {
        work / f"members/classifier-{at}.pickle": partial(
            classifier.fit_member, work, real, steps["classifier"], at
        )
        for at in range(classifier.MEMBERS)
    }
    command = f"python -m scripts.train WORK --recipe {name}" + "".join(f" --real {one.name}" for one in real)
    made: dict[str, object] = {
        "command": command,
        "recipe": asdict(recipe),
        "left out by each member": classifier.folds(real),
    }
    return {
        "assets": ({work / "assets/glyphs.json": partial(_fetch, name is RecipeName.SMOKE)}, False),
        # The scenes are most of the folder's size, and may be deleted once the networks are made.
        "scenes": ({} if all(path.exists() for path in networks) else scenes, True),
        "albums": (albums, True),
        "networks": (networks, False),
        "whole-tables": (whole_tables, False),
        "cases": (cases, True),
        "classifier": (members, True),
        "models": ({work / "models/manifest.json": partial(classifier.finish, work, real, made)}, False),
    }


def _fetch(is_smoke: bool, path: Path) -> None:
    """The smoke recipe draws its own assets, and starts from random weights."""
    if is_smoke:
        from scripts.synth.drawn_assets import draw_assets

        draw_assets(path.parent)
    else:
        from scripts.fetch_assets import fetch
        from scripts.training.pretrained import fetch_pretrained

        fetch_pretrained(path.with_name("trunk.safetensors"))
        fetch(path.parent)


if __name__ == "__main__":
    typer.run(main)
