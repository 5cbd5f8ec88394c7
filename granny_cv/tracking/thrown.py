"""Read what was thrown. Having lain there before is strong evidence against a thing, and not a mask."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from granny_cv.tracking.memory import FIXTURE, NEW, Recollection
from granny_cv.vision.candidates import Inspection
from granny_cv.vision.detector import Detection
from granny_cv.vision.reader import Findings, Reader

# Prior odds of being a piece, against a thing that came with the throw.
_LEFT_LYING = 0.01  # for all the missing pieces together: they may have been left out of the throw
_FIXTURE = 0.01  # further, for a thing that was no piece beside an earlier roll
_LATECOMER = 0.2  # put down afterwards: a rerolled piece, or a token


def read_throw(reader: Reader, picture: Inspection, seen: Recollection, hurried: bool) -> Findings:
    """The throw is the latest arrival on the table that brings the pieces to more than half a set."""
    count = reader.profile.piece_count

    def prior(
        detections: Sequence[Detection], thrown: int, later: float = 1, earlier: float = 0
    ) -> list[float]:
        def odds(one: Detection, age: int) -> float:
            if age == thrown or one in seen.earlier_pieces:
                return 1
            return later if age < thrown else earlier * (_FIXTURE if age == FIXTURE else 1)

        return [odds(*each) for each in zip(detections, seen.ages(detections), strict=True)]

    promising = [one for one in picture.detections if reader.gallery.promising(one)]
    for thrown in sorted({NEW, *seen.ages(promising)} - {FIXTURE}):
        found = reader.examine(picture, partial(prior, thrown=thrown), hurried=True)
        ages = [age for age in seen.ages(_pieces(found)) if age <= thrown]
        if 2 * len(ages) > count:
            break
    else:
        return found
    later = _LATECOMER if 2 * ages.count(thrown) > count and thrown > NEW else 1
    if later < 1 or not (hurried or found.beyond_doubt):
        found = reader.examine(picture, partial(prior, thrown=thrown, later=later), hurried)
    if (missing := count - len(_pieces(found))) > 0:
        earlier = _LEFT_LYING ** (1 / missing)
        found = reader.examine(picture, partial(prior, thrown=thrown, later=later, earlier=earlier), hurried)
    return found


def _pieces(found: Findings) -> list[Detection]:
    return [one.candidate.detection for one in found.chosen if one.piece_chance > 0.5]
