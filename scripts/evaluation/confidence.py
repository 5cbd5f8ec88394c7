"""How often the reader is right at each confidence, on homes and real sets that its fit never saw.

    python -m scripts.evaluation.confidence work --real FOLDER --real FOLDER

WORK is as `scripts.train` left it. Each real set is read with the model folder that left it out.
"""

from __future__ import annotations

import pickle
from bisect import bisect
from collections import Counter
from collections.abc import Iterable
from functools import partial
from itertools import chain
from math import dist
from multiprocessing import Pool
from pathlib import Path

import cv2
import typer

from granny_cv.game.decoding import decode
from granny_cv.game.questions import question_about
from granny_cv.game.scoring import Rules
from granny_cv.reading import IGNORE, NOT_FACES, UNCLEAR
from granny_cv.storage.labels import TEST
from granny_cv.storage.reports import load_marked
from granny_cv.vision.calibration import CalibrationError, from_marked, from_photos
from granny_cv.vision.reader import Reader
from scripts.evaluation.outcomes import after_true_answers, outcome, summary

_LEVELS = (0.5, 0.8, 0.9, 0.95, 0.98, 0.99, 0.999)
Call = tuple[float, bool]  # how sure it was, and whether it was right


def of_homes(work: Path, shard: Path) -> tuple[list[Call], Counter[str], Counter[str]]:
    """Each roll's likeliest total; what came of the rolls as it ships; and of those that it asked about."""
    calls, tally, asked = [], Counter[str](), Counter[str]()
    for album in pickle.loads(shard.read_bytes()):
        try:
            profile = from_photos(album.faces.image(), album.domes.image(), models=work / "models")
        except CalibrationError:
            tally["homes refused"] += 1
            continue
        reader = Reader(profile, work / "models")
        for roll in album.rolls:
            reading = decode(reader.read(roll.image()), Rules())
            tally[f"{roll.expect}: {outcome(reading, roll.pieces)}"] += 1
            if question_about(reading, Rules()):
                asked[f"{roll.expect}: {outcome(after_true_answers(reading, roll.pieces), roll.pieces)}"] += 1
            likeliest = decode(reading, Rules(), sure=_LEVELS[0])
            if (came := outcome(likeliest, roll.pieces)) in ("read", "wrong"):
                calls.append((likeliest.pieces[0].confidence, came == "read"))
    return calls, tally, asked


def of_a_real_set(work: Path, folder: Path) -> list[Call]:
    """Each thing's likeliest face."""
    models, photos, calls = work / "left-out" / folder.name, load_marked(folder).photos, []
    reader = Reader(from_marked(((p.load(), p.pieces) for p in photos if p.role != TEST), models), models)
    for photo in (one for one in photos if one.role == TEST):
        for piece in reader.read(photo.load()).pieces:
            near = (one for one in photo.pieces if dist((one.x, one.y), (piece.x, piece.y)) < one.radius)
            truth = next((one.label for one in near), IGNORE if photo.complete else UNCLEAR)
            label = max(piece.chances, key=piece.chances.__getitem__)
            if label not in NOT_FACES and truth != UNCLEAR:
                calls.append((piece.chances[label], label == truth))
    return calls


def show(title: str, calls: Iterable[Call]) -> None:
    tally = Counter((bisect(_LEVELS, confidence) - 1, is_right) for confidence, is_right in calls)
    print(title)
    for at, level in enumerate(_LEVELS):
        print(f"  from {level:.1%}: {tally[at, True]} right, {tally[at, False]} wrong")


def main(work: Path, real: list[Path] | None = None, workers: int = 1) -> None:
    with Pool(workers, cv2.setNumThreads, (1,)) as pool:
        for kind in ("traced", "raster"):
            homes = pool.map(partial(of_homes, work), sorted(work.glob(f"albums/test-{kind}-*.pickle")), 1)
            calls, tallies, of_questions = zip(*homes, strict=True)
            show(f"Totals in generated homes, {kind}", chain(*calls))
            tally, asked = (sum(each, Counter[str]()) for each in (tallies, of_questions))
            print(f"  {summary(tally)}; homes refused {tally['homes refused']}")
            print(f"  after true answers: {summary(asked)}", flush=True)
        sets = pool.map(partial(of_a_real_set, work), real or [], 1)
        show("Names of real stand-ins", chain(*sets))


if __name__ == "__main__":
    typer.run(main)
