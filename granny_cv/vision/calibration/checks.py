"""Whether the samples bear out what the user said of them, and what may give trouble later."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from granny_cv.errors import Message
from granny_cv.game.faces import HALF, WHOLE
from granny_cv.vision.calibration.overlay import Overlay, residual
from granny_cv.vision.calibration.refusal import PHOTO, CalibrationError, Reason, Side
from granny_cv.vision.colour import GLINT, INK
from granny_cv.vision.gallery import Reference, References, references
from granny_cv.vision.models import load_models
from granny_cv.vision.outputs import Shape
from granny_cv.vision.profile import Profile

# A similarity is the cosine between two faces' embeddings, at their best turn.
SAME_FACE = 0.5  # the similarity that speaks neither for a match nor against it
CLOSE_MATCH = 0.85  # the similarity from which two samples are taken to show one face
_CLEAR_OF_NOISE, _LEAST_DIFFERENCE = 2.5, 0.07  # times the plain halves' residual; of the drawing's variance
_LEAST_INK = 0.07  # the logarithm of a drawing's contrast
_PLAINLY = 15  # odds


@dataclass(frozen=True)
class Caution:
    fault: str  # "washed-out" or "faint"
    label: str

    @property
    def message(self) -> Message:
        return Message(f"picture-{self.fault}", label=self.label)


def cautions(profile: Profile) -> list[Caution]:
    """The pictures that calibration could hardly see."""
    pictures = [sample for sample in profile.laid_out if sample.label not in (WHOLE, HALF)]
    entries = references(load_models(), pictures if profile.inventory else [])
    clear = {one.label for one in entries if not _fault(one)}
    return list(
        {one.label: Caution(_fault(one), one.label) for one in entries if one.label not in clear}.values()
    )


def check_sides(flat: References, domed: References) -> None:
    """The user is trusted on which side is up, unless shape and similarity both say otherwise."""
    odds = [np.array([_dome_odds(one) for one in side]) for side in (flat, domed)]
    if np.median(odds[0]) > 3 and np.median(odds[1]) < 1 / 3:
        raise CalibrationError(Message("photos-swapped", photo=PHOTO["faces"]), "swapped")
    across = domed.similarity(np.array([one.face.embeddings[0] for one in flat]))
    pictures = (flat.labels != HALF) & [not _fault(one) for one in flat]
    turned_wrongly: dict[Side, np.ndarray] = {
        "faces": (odds[0] > _PLAINLY) & (across.max(1) > CLOSE_MATCH - 0.1),
        "domes": (odds[1] < 1 / _PLAINLY) & (across.max(0) > CLOSE_MATCH - 0.1),
    }
    unturned = (across[pictures].max(0, initial=0) > CLOSE_MATCH) & (odds[1] < 3)
    turned_wrongly["domes"] |= unturned
    for side, wrong in turned_wrongly.items():
        if wrong.any():
            reason: Reason = "swapped" if wrong.mean() > 0.5 else "layout"
            raise CalibrationError(Message(f"not-all-{side}-up"), reason, side=side)


def check_not_domes(flat: References) -> None:
    """One photo can show this. Shape alone cannot, since sweets with domed tops can play the pictures."""
    likeness_to_most = np.median(flat.mutual_similarity, axis=1)
    if np.median([_dome_odds(one) for one in flat]) > 3 and np.percentile(likeness_to_most, 25) > SAME_FACE:
        raise CalibrationError(Message("domes-for-faces"), "swapped")


def check_not_printed(flat: References, other_things: np.ndarray) -> None:
    """With every piece turned over, a picture that is still to be seen belongs to the table."""
    pictures = References(one for one in flat if one.label != HALF and not _fault(one))
    alike = pictures.similarity(other_things).max(0, initial=0)
    if alike.max(initial=0) > CLOSE_MATCH:
        raise CalibrationError(
            Message("picture-in-both", label=pictures[alike.argmax()].label),
            "layout",
        )


def check_told_apart(flat: References) -> None:
    labels, alike = flat.labels, flat.mutual_similarity
    halves = labels == HALF
    among_halves = alike[halves][:, halves] - np.eye(halves.sum())
    rivals = alike * (labels[:, None] != labels)
    odd_half = halves.sum() > 1 and among_halves.max(1).min() < SAME_FACE - 0.15
    if odd_half and rivals.max() > SAME_FACE + 0.15:
        raise CalibrationError(
            Message("halves-differ"),
            "layout",
        )
    plain = [one for one in flat if one.label == HALF]
    for first, second in np.argwhere(np.triu(np.maximum(rivals, rivals.T) > CLOSE_MATCH)):
        one, other = flat[first], flat[second]
        if not (_fault(one) or _fault(other) or differ(one, other, plain)):
            raise CalibrationError(
                Message("pictures-alike", one=one.label, other=other.label),
                "alike",
            )


def differ(one: Reference, other: Reference, halves: Sequence[Reference]) -> bool:
    """Whether two samples differ by more than two photos of one face would. The halves show the noise."""
    ours, theirs, *plain = (
        Overlay(each.candidate.face(each.sample.image), each.candidate.face_axes)
        for each in (one, other, *halves)
    )
    noise = [residual(first, second) for first, second in pairwise(plain)]
    least = max(_CLEAR_OF_NOISE * float(np.median(noise or [np.inf])), _LEAST_DIFFERENCE * ours.variance)
    return min(residual(ours, theirs), residual(theirs, ours)) > least


def _dome_odds(entry: Reference) -> float:
    shape = entry.candidate.shape
    return float((shape[Shape.DOME] + shape[Shape.BALL] + 0.02) / (shape[Shape.FLAT] + 0.02))


def _fault(entry: Reference) -> str:
    if entry.face.burnt > 0.99:
        return "washed-out"
    return "faint" if np.abs(entry.face.colour[[INK, GLINT]]).max() < _LEAST_INK else ""
