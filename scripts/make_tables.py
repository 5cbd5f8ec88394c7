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
from scripts.scenes.games import DRILL_KINDS, KINDS, game


def main(
    assets: Path,
    folder: Path,
    split: str,
    sets: int = 100,
    rolls: int = 30,
    first: int = 0,
    drill: bool = False,
) -> None:
    """SPLIT is "tune", for the judge and thresholds, or "test". Each has drawings that training never saw.

    --first is the first set's number, which seeds it. --drill has more heaps, edges, clutter, dusk and
    changes of light, and some stand-ins.
    """
    kinds = DRILL_KINDS if drill else KINDS
    cv2.setNumThreads(1)
    library = Assets(assets, split)
    for number in range(first, first + sets):
        table = folder / f"{number:03}"
        if (table / "truth.json").exists():
            continue
        table.mkdir(parents=True, exist_ok=True)
        rng = np.random.default_rng([zlib.crc32(split.encode()), number])
        start = game(rng, library)
        start = now = start.made_harder(rng, library) if drill else start
        truth = {"elevation": start.camera.elevation, "rolls": []}
        for name, side in (("faces", "flat"), ("domes", "dome")):
            photo = start.photo(rng, start.laid_out(rng, side))
            (table / f"{name}.jpg").write_bytes(photo.jpeg)
            truth[name] = photo.pieces
        for index in range(rolls):
            if index % 4 == 2 or (drill and index > 0):
                now = start.moved(rng, library)
            kind = str(rng.choice(list(kinds), p=list(kinds.values())))
            photo, file = now.photo(rng, now.thrown(rng, library, kind)), f"roll-{index:02}.jpg"
            (table / file).write_bytes(photo.jpeg)
            truth["rolls"].append(
                {"file": file, "kind": kind, "expect": photo.expect, "pieces": photo.pieces}
            )
        (table / "truth.json").write_text(json.dumps(truth))


if __name__ == "__main__":
    typer.run(main)
