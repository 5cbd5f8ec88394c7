"""The figures that turn the models' outputs into decisions. They ship beside the models."""

from __future__ import annotations

import json
from dataclasses import dataclass
from functools import cache

from granny_cv.bundled import models_dir
from granny_cv.errors import GrannyError

THRESHOLDS = "thresholds-3.json"


@dataclass(frozen=True)
class Thresholds:
    """A similarity is the cosine between two faces' vectors, at their best turn."""

    sure_roll: float  # the chance that a reading needs to be given as a total
    sure_at_a_glance: float  # the chance that each piece needs to spare the second look
    sure_piece: float  # the chance, before the pieces are counted, that a named thing needs of being one
    sure_edge: float  # the chance at which it calls for a reroll
    too_few: float  # the prior odds that a piece is missing or hidden
    too_many: float  # the prior odds of each piece beyond the set's count
    most_tilt: float  # degrees; a face that leans more may be on edge
    least_legible: float  # the share of a face that must be in view
    least_visible: float  # the share of a dome that must be in view
    least_similarity: float  # no face is named on less, whatever the inventory says
    least_taught_similarity: float  # the same, in a set with no inventory
    name_slope: float  # log odds for each unit of similarity, in such a set and for ignored things
    sure_name: float  # the chance that a name needs in such a set
    same_face: float  # the similarity that speaks neither for a match nor against it
    alike: float  # a close match: enough for a face that seems upside down; calibration then checks pixels


@cache
def thresholds() -> Thresholds:
    path = models_dir() / THRESHOLDS
    try:
        return Thresholds(**json.loads(path.read_bytes()))
    except (OSError, ValueError, TypeError):
        raise GrannyError(f"{path} is missing or damaged. Install granny-cv again.") from None
