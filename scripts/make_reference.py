"""Write the reference readings of the fixture photos, so that a change to the reader shows in review.

python -m scripts.make_reference
"""

from __future__ import annotations

from collections.abc import Iterator
from heapq import nlargest
from pathlib import Path

from granny_cv.capture.photos import load_photo
from granny_cv.files import write_atomic
from granny_cv.game.verdict import judge
from granny_cv.vision.calibration import from_photos
from granny_cv.vision.reader import Reader

FIXTURES = Path(__file__).resolve().parents[1] / "tests" / "fixtures"
REFERENCE = FIXTURES / "readings.txt"
_CERTAIN = 6.0  # log-odds; beyond it, a difference says nothing


def readings() -> Iterator[str]:
    """A line for each photo, and one for each piece with the log-odds of its likeliest outcome."""
    for folder in (FIXTURES / "images", FIXTURES / "full-table"):
        reader = Reader(from_photos(load_photo(folder / "faces.jpg"), load_photo(folder / "domes.jpg")))
        for path in sorted(folder.glob("roll-*.jpg")):
            found = reader.examine(reader.inspect(load_photo(path)))
            verdict = judge(found.reading)
            total = verdict.score.total if verdict.score else "-"
            yield f"{folder.name}/{path.name} {verdict.status} {total}"
            for piece in found.reading.pieces:
                logits = found.explanation(piece)["classifier"]
                words = " ".join(
                    f"{name} {min(logits[name], _CERTAIN):.1f}"
                    for name in nlargest(1, logits, logits.__getitem__)
                )
                yield f"  {piece.label} at {piece.x:.1f} {piece.y:.1f} {words}"


if __name__ == "__main__":
    write_atomic(REFERENCE, "".join(f"{line}\n" for line in readings()).encode())
