"""Read the tables that `scripts.make_tables` rendered, and count the rolls read, asked about and wrong.

python -m scripts.measure work/test
"""

from __future__ import annotations

import json
from collections import Counter
from pathlib import Path

import typer

from granny_cv.capture.photos import load_photo
from granny_cv.game.scoring import Rules, score
from granny_cv.profiles import BUILTIN, load_profile
from granny_cv.reading import EDGE
from granny_cv.verdict import Status, Verdict, judge
from granny_cv.vision.calibration import CalibrationError, from_photos
from granny_cv.vision.reader import Reader


def is_wrong(verdict: Verdict, roll: dict) -> bool:
    if verdict.score is None:
        return False
    labels = [piece["label"] for piece in roll["pieces"]]
    if len(labels) != verdict.reading.expected or EDGE in labels:
        return True
    said, true = verdict.score, score(labels, Rules())
    return (said.total, said.basket, said.granny_apples) != (true.total, true.basket, true.granny_apples)


def main(folder: Path, strangers: int = 0) -> None:
    """With --strangers N, N rolls of each set are also read with the last set's profile, and with none."""
    tally: Counter[str] = Counter()
    others = {"no profile": Reader(load_profile(BUILTIN))}
    for table in sorted(path.parent for path in folder.glob("*/truth.json")):
        rolls = json.loads((table / "truth.json").read_text())["rolls"]
        tally.update({"sets": 1, "rolls": len(rolls)})
        try:
            reader = Reader(from_photos(load_photo(table / "faces.jpg"), load_photo(table / "domes.jpg")))
        except CalibrationError as refusal:
            print(table.name, "refused:", refusal.reason)
            tally.update(
                {"sets refused": 1, "total, in refused sets": sum(r["expect"] == "total" for r in rolls)}
            )
            continue
        for index, roll in enumerate(rolls):
            image = load_photo(table / roll["file"])
            for name, each in ({"own": reader} | (others if index < strangers else {})).items():
                verdict = judge(each.read(image))
                outcome = (
                    "wrong"
                    if is_wrong(verdict, roll)
                    else "read"
                    if verdict.status == Status.TOTAL
                    else verdict.status
                )
                tally[f"{roll['expect'] if name == 'own' else name}: {outcome}"] += 1
                if outcome == "wrong":
                    print("WRONG", table.name, roll["file"], name, flush=True)
        others["other profile"] = reader
    print(json.dumps(dict(sorted(tally.items())), indent=1))


if __name__ == "__main__":
    typer.run(main)
