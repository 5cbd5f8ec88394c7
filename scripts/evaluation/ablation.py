"""Leave out one witness or stage at a time, to see what it is worth.

python -m scripts.evaluation.ablation witnesses work
python -m scripts.evaluation.ablation stages work/assets --homes 30 --rolls 20
"""

from __future__ import annotations

from collections import Counter
from functools import partial
from multiprocessing import Pool
from pathlib import Path
from statistics import mean

import cv2
import typer

from granny_cv.vision.witnesses import WITNESSES
from scripts.evaluation.evenings import evening, watched
from scripts.evaluation.outcomes import summary
from scripts.evaluation.photos import read
from scripts.synth.assets import Assets
from scripts.synth.homes import seeded
from scripts.training.evidence import GENERATED, fit_weights, log_loss
from scripts.training.evidence_stages import heard

app = typer.Typer()


@app.command()
def witnesses(work: Path) -> None:
    """Refit without each, on what a training run left in WORK. Each real set is left out of its own fit."""
    tables = heard(work)
    every = fit_weights(tables)
    print("Log loss for each thing, without: generated homes, mean of the real sets")
    for name in ("nothing", *WITNESSES):
        weights = fit_weights(tables, [name], every)
        real = [
            log_loss(table, fit_weights({k: v for k, v in tables.items() if k != own}, [name], weights))
            for own, table in tables.items()
            if own != GENERATED
        ]
        print(f"{name:10} {log_loss(tables[GENERATED], weights):.4f} {mean(real or [0]):.3f}", flush=True)


@app.command()
def stages(assets: Path, homes: int = 30, rolls: int = 20, workers: int = 1) -> None:
    """On generated full tables."""
    with Pool(workers, cv2.setNumThreads, (1,)) as pool:
        results = pool.map(partial(_one_home, assets, rolls), range(homes), 1)
    for name in results[0]:
        print(f"{name:42} {summary(sum((each[name] for each in results), Counter()))}")


def _one_home(assets: Path, rolls: int, number: int) -> dict[str, Counter[str]]:
    played = evening(seeded("evenings", number), Assets(assets, "test"), rolls)
    return {
        "watched": watched(played, seeded("film", number)),
        "as photos, so with no memory": read(played.album),
        "as photos, with no second pass": read(played.album, hurried=True),
    }


if __name__ == "__main__":
    app()
