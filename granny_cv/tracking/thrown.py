"""Read what was thrown. Having lain there before is strong evidence against a thing, and not a mask."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from granny_cv.game.decoding import piece_chance
from granny_cv.tracking.memory import FIXTURE, NEW, Recollection
from granny_cv.vision.candidates import Arrival, Inspection
from granny_cv.vision.detector import Detection
from granny_cv.vision.passes import relevant_among
from granny_cv.vision.reader import Findings, Reader


def read_throw(reader: Reader, picture: Inspection, seen: Recollection, hurried: bool) -> Findings:
    """The throw is the latest arrival on the table that brings the pieces to more than half a set."""
    count = reader.profile.piece_count

    def arrivals(
        detections: Sequence[Detection], thrown: int, later: Arrival, is_whole_throw: bool = False
    ) -> list[Arrival]:
        def arrival(one: Detection, age: int) -> Arrival:
            if age == thrown or (one in seen.earlier_pieces and not is_whole_throw):
                return Arrival.WITH_THROW
            if age < thrown:
                return later
            if age == FIXTURE:
                return Arrival.FIXTURE
            return Arrival.EARLIER if seen.plain_ages[one] > thrown else Arrival.PERHAPS_EARLIER

        return [arrival(*each) for each in zip(detections, seen.ages(detections), strict=True)]

    promising = relevant_among(reader.gallery, picture.detections)
    for thrown in sorted({NEW, *seen.ages(promising)} - {FIXTURE}):
        found = reader.examine(
            picture, partial(arrivals, thrown=thrown, later=Arrival.WITH_THROW), hurried=True
        )
        pieces = [found.detection(piece) for piece in found.reading.pieces if piece_chance(piece) > 0.5]
        ages = [age for age in seen.ages(pieces) if age <= thrown]
        if 2 * len(ages) > count:
            break
    else:
        return found
    later = Arrival.LATER if 2 * ages.count(thrown) > count and thrown > NEW else Arrival.WITH_THROW
    # The last roll's pieces count beside a rerolled one. Beside a whole throw they are another set.
    unmoved = [one for one in promising if one in seen.earlier_pieces and seen.ages([one]) > [thrown]]
    is_other_set = 2 * len(unmoved) > count and len(found.reading.pieces) > count
    if later is Arrival.LATER or is_other_set or not (hurried or found.beyond_doubt):
        came = partial(arrivals, thrown=thrown, later=later, is_whole_throw=is_other_set)
        found = reader.examine(picture, came, hurried)
    return found
