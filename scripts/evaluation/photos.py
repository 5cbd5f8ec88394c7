"""Read single photos of generated full tables, and count the rolls read, asked about and wrong.

python -m scripts.evaluation.photos work/assets --homes 100 --rolls 12
"""

from __future__ import annotations

from collections import Counter
from functools import partial
from pathlib import Path

import typer

from granny_cv.game.decoding import decode
from granny_cv.game.scoring import Rules
from granny_cv.vision.calibration import CalibrationError, from_photos
from granny_cv.vision.reader import Reader
from scripts.evaluation.outcomes import outcome, report
from scripts.synth.assets import Assets
from scripts.synth.homes import Album, album, seeded


def read(photos: Album, models: Path | None = None) -> Counter[str]:
    """Each roll counts under what was expected of it and what came of it."""
    try:
        reader = Reader(from_photos(photos.faces.image(), photos.domes.image(), models=models), models)
    except CalibrationError:
        return Counter({"homes refused": 1}) + Counter(f"{roll.expect}: refused" for roll in photos.rolls)
    readings = (decode(reader.read(roll.image()), Rules()) for roll in photos.rolls)
    return Counter(
        f"{roll.expect}: {outcome(reading, roll.pieces)}"
        for roll, reading in zip(photos.rolls, readings, strict=True)
    )


def one_home(assets: Path, rolls: int, models: Path | None, number: int) -> Counter[str]:
    return read(album(seeded("photos", number), Assets(assets, "test"), rolls), models)


def main(
    assets: Path,
    homes: int = 100,
    rolls: int = 12,
    first: int = 0,
    workers: int = 1,
    models: Path | None = None,
) -> None:
    report(partial(one_home, assets, rolls, models), range(first, first + homes), workers)


if __name__ == "__main__":
    typer.run(main)
