"""Switch off one stage at a time, to see what it is worth on generated full tables.

python -m scripts.evaluation.ablation work/assets --homes 40
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from functools import partial
from multiprocessing import Pool
from pathlib import Path
from typing import Any
from unittest.mock import patch

import cv2
import typer

from scripts.evaluation.evenings import Evening, evening, watched
from scripts.evaluation.outcomes import summary
from scripts.evaluation.photos import read
from scripts.synth.assets import Assets
from scripts.synth.homes import Album, seeded

# What to replace within granny_cv, and with what.
Switches = dict[str, tuple[str, Any]]
IN_PHOTOS: Switches = {
    "second look": ("vision.reader.Reader._needs_a_second_look", lambda *_: False),
    "wider search": ("vision.reader.Reader._all_found", lambda *_: True),
    "larger scale": ("vision.candidates.Inspection.overlooked", []),
    "overlay tie-break": ("vision.classifier.tie_broken", lambda _, chances, __: chances),
    "close matches": ("vision.classifier.with_close_matches", lambda chances, *_: chances),
    "tokens from calibration": ("vision.calibration.photos.tokens_in", lambda *_: []),
    "rejection": (
        "vision.reader.reason_to_reject",
        lambda _, choice, *__: None if choice.sure else "lookalike",
    ),
}
IN_EVENINGS: Switches = {
    "the table's memory": ("tracking.memory.TableMemory.remember", lambda *_: None),
    "learning in play": ("tracking.watcher.samples_from_play", lambda *_: []),
}


def _ablated(kind: str, switches: Switches, measure: Callable[[], Counter[str]]) -> dict[str, Counter[str]]:
    results = {f"{kind}, as shipped": measure()}
    for stage, (target, replacement) in switches.items():
        with patch(f"granny_cv.{target}", replacement):
            results[f"{kind}, without {stage}"] = measure()
    return results


def one_home(assets: Path, rolls: int, number: int) -> dict[str, Counter[str]]:
    played: Evening = evening(seeded("ablation", number), Assets(assets, "test"), rolls)
    photos = Album(played.faces, played.domes, [roll for _, roll in played.rounds])
    return _ablated("photos", IN_PHOTOS, lambda: read(photos)) | _ablated(
        "evenings", IN_EVENINGS, lambda: watched(played, seeded("film", number))
    )


def main(assets: Path, homes: int = 40, rolls: int = 12, workers: int = 1) -> None:
    with Pool(workers, cv2.setNumThreads, (1,)) as pool:
        results = pool.map(partial(one_home, assets, rolls), range(homes), 1)
    for name in results[0]:
        print(f"{name:42} {summary(sum((each[name] for each in results), Counter()))}")


if __name__ == "__main__":
    typer.run(main)
