"""However the odds stand, a name needs a piece that is in view and looks the part. This says why not."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from granny_cv.game.faces import HALF, WHOLE
from granny_cv.reading import EDGE, UNCLEAR, Doubt
from granny_cv.vision.classifier import STRAY
from granny_cv.vision.decoding import Choice
from granny_cv.vision.outputs import Pose
from granny_cv.vision.pose import PoseEstimate
from granny_cv.vision.quality import faults_of_view
from granny_cv.vision.thresholds import Thresholds

_UNSEEN = 0.5  # the detector and the pose network see nothing there; a fair match may be a part of a piece
_PLAIN_VIEW, _PLAIN_TILT = 0.75, 35  # with less in view, or more tilt, that is the likely cause of a doubt


def reason_to_reject(
    image: np.ndarray, choice: Choice, roll: Sequence[Choice], limits: Thresholds
) -> Doubt | None:
    """None if the choice stands."""
    label, one = choice.label, choice.prediction
    seen, alike = one.candidate.estimate, one.similarity.get(label, 1.0)
    if label == EDGE:
        return None if choice.sure else Doubt.LEANING
    # A face in its dome's paint can seem to lie upside down. A close match shows that it does not.
    matched = one.similarity.get(label, 0.0) > limits.close_match
    lean = min(one.tilt, 180 - one.tilt)
    pictured = label not in (WHOLE, UNCLEAR, STRAY) and seen.half_apple > 0.5
    if seen.visible < limits.least_visible or (pictured and seen.legible < limits.least_legible):
        return _what_hides(choice, roll)
    if pictured and (lean if matched else one.tilt) > limits.most_tilt:
        return Doubt.LEANING
    if pictured and label == HALF and not matched and _is_grazed(seen, limits):
        return Doubt.LOW_CAMERA if lean < _PLAIN_TILT else Doubt.LEANING
    # A stem or a painted leaf can make a dome look like clutter, so there the classifier decides.
    unseen = seen.chances[Pose.NOTHING] > _UNSEEN and not matched and label != WHOLE
    if label == STRAY or one.piece_chance < limits.sure_piece or unseen:
        doubt = Doubt.TOKEN
    elif label == UNCLEAR or alike < (
        limits.least_dome_similarity if label == WHOLE else limits.least_similarity
    ):
        doubt = Doubt.NEW_PICTURE
    elif not choice.sure:
        doubt = Doubt.LOOKALIKE
    else:
        return None
    # A poor view causes each of those, and its remedy is the one to give.
    if min(seen.visible, seen.legible) < _PLAIN_VIEW and lean < limits.most_tilt:
        return _what_hides(choice, roll)
    if lean > _PLAIN_TILT and seen.half_apple > 0.5:
        return Doubt.LEANING
    faults = faults_of_view(image, seen)
    return faults[0] if faults and (one.chances[UNCLEAR] < 0.9 or Doubt.BLUR in faults) else doubt


def _is_grazed(seen: PoseEstimate, limits: Thresholds) -> bool:
    """On a sliver of a face, any picture passes for a plain half."""
    longest, shortest = np.linalg.svd(seen.face_axes, compute_uv=False)
    return bool(shortest < limits.least_roundness * longest)


def _what_hides(choice: Choice, roll: Sequence[Choice]) -> Doubt:
    seen = choice.prediction.candidate.estimate
    others = [other.prediction.candidate.estimate for other in roll if other is not choice]
    crowded = any(math.dist(other.centre, seen.centre) < 2 * seen.radius for other in others)
    return Doubt.CROWDED if crowded else Doubt.COVERED
