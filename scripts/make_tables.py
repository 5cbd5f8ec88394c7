"""Render sets that no model trained on, each as a folder of two calibration photos, rolls and `truth.json`.

python -m scripts.make_tables work/assets work/test test --sets 100 --rolls 30
"""

from __future__ import annotations

import json
import zlib
from pathlib import Path

import cv2
import numpy as np
import typer

from scripts.scenes.assets import Assets
from scripts.scenes.games import KINDS, game


def main(assets: Path, folder: Path, split: str, sets: int = 100, rolls: int = 30) -> None:
    """SPLIT is "tune", for setting thresholds, or "test". Each has its own drawings, unseen in training."""
    cv2.setNumThreads(1)
    library = Assets(assets, split)
    for number in range(sets):
        table = folder / f"{number:03}"
        if (table / "truth.json").exists():
            continue
        table.mkdir(parents=True, exist_ok=True)
        rng = np.random.default_rng([zlib.crc32(split.encode()), number])
        first = now = game(rng, library)
        for name, side in (("faces", "flat"), ("domes", "dome")):
            (table / f"{name}.jpg").write_bytes(first.photo(rng, first.laid_out(rng, side)).jpeg)
        truth = []
        for index in range(rolls):
            if index % 4 == 2:
                now = first.moved(rng, library)
            kind = str(rng.choice(list(KINDS), p=list(KINDS.values())))
            photo, file = now.photo(rng, now.thrown(rng, library, kind)), f"roll-{index:02}.jpg"
            (table / file).write_bytes(photo.jpeg)
            truth.append({"file": file, "kind": kind, "expect": photo.expect, "pieces": photo.pieces})
        (table / "truth.json").write_text(json.dumps({"elevation": first.camera.elevation, "rolls": truth}))


if __name__ == "__main__":
    typer.run(main)
