"""Watch generated evenings on full tables, and count the rolls read, asked about and wrong.

python -m scripts.evaluation.evenings work/assets --homes 150 --rolls 20

Each evening is one video. Tokens are paid, the light changes, the camera is shoved, exposure drifts, and the
table is not always seen bare. Pieces appear at once, with no throw. The drawings are of the "test" split.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import cv2
import numpy as np
import typer

from granny_cv.game.decoding import decode
from granny_cv.game.scoring import Rules
from granny_cv.vision.calibration import CalibrationError, from_photos
from granny_cv.vision.reader import Reader
from granny_cv.watcher import Watcher
from scripts.evaluation.outcomes import outcome, report
from scripts.synth.assets import Assets
from scripts.synth.games import KINDS, Photo
from scripts.synth.homes import Album, any_clutter, fully_laid, home, paid, seeded
from scripts.synth.paint import Rng

FPS, BARE_SECONDS, ROLL_SECONDS = 10, 1, 3


@dataclass(frozen=True)
class Evening:
    faces: Photo
    domes: Photo
    rounds: list[tuple[Photo | None, Photo]]  # the bare table, if it is seen, and the roll

    @property
    def album(self) -> Album:
        return Album(self.faces, self.domes, [roll for _, roll in self.rounds])


def evening(rng: Rng, assets: Assets, rolls: int) -> Evening:
    bare_home = home(rng, assets)
    for _ in range(5):  # a family would move a basket that hid the pieces from the camera
        game = fully_laid(rng, bare_home, any_clutter(rng, assets))
        faces, domes = (game.photo(rng, game.laid_out(rng, side)) for side in ("flat", "dome"))
        if all(mark["visible"] > 0.7 for mark in (*faces.pieces, *domes.pieces)):
            break
    rounds, now, bare = [], game, None
    for number in range(rolls):
        if number % 6 == 5:
            now, bare = fully_laid(rng, game.shoved(rng).relit(rng, assets), any_clutter(rng, assets)), None
        elif number % 2:
            now, bare = paid(rng, now), None
        seen_bare = rng.random() < 0.8
        bare = bare or (now.photo(rng, now.table(rng).placed) if seen_bare else None)
        kind = str(rng.choice(list(KINDS), p=list(KINDS.values())))
        strays = int(rng.choice([0, 0, 0, 0, 1, 2]))
        rounds.append((bare if seen_bare else None, now.photo(rng, now.thrown(rng, kind, strays))))
    return Evening(faces, domes, rounds)


def filmed(rng: Rng, photo: Photo, seconds: float) -> Iterator[np.ndarray]:
    image = photo.image()
    creep = np.column_stack([np.eye(2), rng.uniform(-1.5, 1.5, 2)])
    image = cv2.warpAffine(image, creep, image.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)
    gain, noise = rng.uniform(0.93, 1.05), rng.integers(0, 5, (len(image) + 8, *image.shape[1:]), np.uint8)
    frames = [cv2.addWeighted(image, gain, noise[at : at + len(image)], 1, -2) for at in range(5)]
    return (frames[number % len(frames)] for number in range(round(seconds * FPS)))


def watched(played: Evening, rng: Rng, models: Path | None = None) -> Counter[str]:
    """Each roll counts under what was expected of it and what came of it."""
    try:
        profile = from_photos(played.faces.image(), played.domes.image(), models=models)
    except CalibrationError:
        return Counter({"homes refused": 1}) + Counter(f"{roll.expect}: refused" for _, roll in played.rounds)
    watcher, frames, tally = Watcher(Reader(profile, models)), 0, Counter[str]()
    for bare, roll in played.rounds:
        calls = []
        for photo, seconds in [(bare, BARE_SECONDS)] * bool(bare) + [(roll, ROLL_SECONDS)]:
            for image in filmed(rng, photo or roll, seconds):
                frames += 1
                if settled := watcher.feed(image, frames / FPS):
                    calls.append(outcome(decode(settled.reading, Rules()), (photo or roll).pieces))
        result = next((each for each in ("wrong", "read") if each in calls), calls[-1] if calls else "silent")
        tally.update({f"{roll.expect}: {result}": 1, "extra calls": max(0, len(calls) - 1)})
    return tally


def one_home(assets: Path, rolls: int, models: Path | None, number: int) -> Counter[str]:
    played = evening(seeded("evenings", number), Assets(assets, "test"), rolls)
    return watched(played, seeded("film", number), models)


def main(
    assets: Path,
    homes: int = 150,
    rolls: int = 20,
    first: int = 0,
    workers: int = 1,
    models: Path | None = None,
) -> None:
    report(partial(one_home, assets, rolls, models), range(first, first + homes), workers)


if __name__ == "__main__":
    typer.run(main)
