"""What spoils the view of a thing that is in doubt. It words the remedy, and decides nothing."""

from __future__ import annotations

import math

import numpy as np

from granny_cv.reading import Doubt
from granny_cv.vision.candidates import Inspection
from granny_cv.vision.classifier import Classification
from granny_cv.vision.encoder import unit
from granny_cv.vision.faces import Face
from granny_cv.vision.gallery import References
from granny_cv.vision.outputs import EMBEDDING, Shape
from granny_cv.vision.quality import faults_of_view

_PLAIN_VIEW = 0.75  # the share in view
_LEANING, _NEARLY_ON_EDGE = 35, 60  # degrees
_MIRROR_MATCH, _MIRROR_LEAD = 0.75, 0.15  # similarities


def flaw(picture: Inspection, said: Classification, at: int, is_new: bool) -> Doubt | None:
    """Of the candidate at that index. `is_new` says that it is most likely an untaught picture."""
    face = said.faces[at]
    seen, lean = face.candidate, np.degrees(np.arccos(abs(said.features.candidates["tilt"][at])))
    if min(seen.visible, seen.legible) < _PLAIN_VIEW and lean < _NEARLY_ON_EDGE:
        others = (one.candidate.centre for one in said.faces if one is not face)
        is_crowded = any(math.dist(centre, seen.centre) < 2 * seen.radius for centre in others)
        return Doubt.CROWDED if is_crowded else Doubt.COVERED
    if lean > _LEANING and seen.half_apple > 0.5:
        return Doubt.LEANING
    if seen.shape[Shape.DOME] < 0.5 and _matches_in_a_mirror(picture, said.gallery.taught, face):
        return Doubt.MIRRORED
    faults = faults_of_view(picture.image, seen)
    return faults[0] if faults and (not is_new or Doubt.BLUR in faults) else None


def _matches_in_a_mirror(picture: Inspection, taught: References, face: Face) -> bool:
    if (as_it_is := taught.similarity(face.embeddings).max(initial=0)) > 1 - _MIRROR_LEAD:
        return False
    mirrored, _ = picture.models.face([face.candidate.face(picture.image)[:, ::-1]])
    flipped = taught.similarity(unit(mirrored[:, EMBEDDING])).max(initial=0)
    return bool(flipped > max(_MIRROR_MATCH, as_it_is + _MIRROR_LEAD))
