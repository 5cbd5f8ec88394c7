"""Render training scenes, a shard at a time. Shards that exist are kept, so a stopped run goes on.

python -m scripts.generate work/assets work/lessons 0 100
"""

from __future__ import annotations

import pickle
from pathlib import Path

import cv2
import typer

from scripts.scenes.assets import Assets
from scripts.scenes.lessons import lessons

SETS_A_SHARD = 100


def main(assets: Path, folder: Path, first: int, stop: int) -> None:
    cv2.setNumThreads(1)
    folder.mkdir(parents=True, exist_ok=True)
    library = Assets(assets, "train")
    for shard in range(first, stop):
        path = folder / f"{shard:04}.pickle"
        if not path.exists():
            sets = [lessons(shard * SETS_A_SHARD + index, library) for index in range(SETS_A_SHARD)]
            path.with_suffix(".part").write_bytes(pickle.dumps(sets))
            path.with_suffix(".part").replace(path)
            print(path, flush=True)


if __name__ == "__main__":
    typer.run(main)
