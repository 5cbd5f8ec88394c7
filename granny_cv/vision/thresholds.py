"""The figures that turn the models' outputs into decisions. They ship beside the models."""

from __future__ import annotations

import json
from dataclasses import dataclass
from functools import cache

from granny_cv.bundled import models_dir
from granny_cv.errors import GrannyError

THRESHOLDS = "thresholds-1.json"


@dataclass(frozen=True)
class Thresholds:
    """A likeness is the cosine between two faces' vectors, at their best turn."""

    same_face: float  # the likeness that speaks neither for a match nor against it
    face_slope: float  # log odds for each unit of likeness
    runner_up_slope: float  # further log odds against a name, for each unit that it trails the best by
    least_likeness: float  # no face is named on less, whatever the inventory says
    least_taught_likeness: float  # the same, in a set with no inventory
    unknown_face: float  # the prior chance of a flat side that is in no sample
    same_dome: float
    dome_slope: float
    usual_spread: float  # how far below the other pieces' likeness a true one may fall
    edge_prior: float  # how readily a thing that matches nothing is taken for a piece on edge
    name_slope: float  # as face_slope, in a set with no inventory
    plain: float  # the logit at which an untaught face is taken for a plain half
    sure_piece: float  # the chance, from its own look alone, at which a thing counts as a piece
    sure_roll: float  # the chance that a reading needs to be given as a total
    sure_at_a_glance: float  # the chance that each piece needs to spare the second look
    sure_name: float  # the chance that a name needs in a set with no inventory
    least_legible: float  # the share of a face that must be in view
    least_visible: float  # the share of a dome that must be in view
    alike: float  # calibration refuses two faces with a likeness above this


@cache
def thresholds() -> Thresholds:
    path = models_dir() / THRESHOLDS
    try:
        return Thresholds(**json.loads(path.read_bytes()))
    except (OSError, ValueError, TypeError):
        raise GrannyError(f"{path} is missing or damaged. Install granny-cv again.") from None
