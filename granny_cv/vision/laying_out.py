"""Find the set in a calibration photo, where it is laid out in two rows."""

from __future__ import annotations

import math
from typing import Literal

import numpy as np

from granny_cv.errors import GrannyError
from granny_cv.vision.outputs import Pose
from granny_cv.vision.quality import brightness
from granny_cv.vision.segmenter import USUAL_SIDE, segment_at_best_scale
from granny_cv.vision.sighting import Sighting, distinct, sight

Side = Literal["faces", "domes"]
Reason = Literal["count", "dark", "small", "alike", "swapped", "layout"]

_TOO_DARK = 40  # grey levels
_TOO_SMALL = 12  # pixels of radius
_NEIGHBOURLY = 7.0  # radii from a laid-out piece to the next, at most


class CalibrationError(GrannyError):
    """A refusal. `found` is the number of pieces that were seen, where that is the trouble."""

    def __init__(self, message: str, reason: Reason, found: int = 0) -> None:
        super().__init__(message)
        self.reason, self.found = reason, found


def round_things(image: np.ndarray, side: float = USUAL_SIDE) -> list[Sighting]:
    rough = distinct(sight(image, segment_at_best_scale(image, side).spots))
    closer = distinct(sight(image, [seen.recentred() for seen in rough], careful=True))
    return [seen for seen in closer if seen.pose[Pose.NOTHING] < 0.5 and seen.visible > 0.5]


def laid_out(image: np.ndarray, side: Side, count: int) -> list[Sighting]:
    """The pieces, in no order, or a CalibrationError that says what to change."""
    photo = f"the photo of the {'flat sides' if side == 'faces' else 'domes'}"
    if brightness(image) < _TOO_DARK:
        raise CalibrationError(f"It is too dark in {photo}. Turn on a lamp and take it again.", "dark")
    tries = []
    for scale in (1, 1.6, 0.55):
        tries.append(_the_set(round_things(image, USUAL_SIDE * scale), count))
        if len(tries[-1]) == count:
            break
    pieces = min(tries, key=lambda found: abs(len(found) - count))
    if pieces and np.median([seen.radius for seen in pieces]) < _TOO_SMALL:
        raise CalibrationError(f"The pieces are too small in {photo}. Bring the camera closer.", "small")
    if len(pieces) != count:
        raise CalibrationError(
            f"I can see {len(pieces)} pieces in {photo}, not {count}. Lay all {count} out in two rows, "
            "a little apart, with nothing else near them.",
            "count",
            len(pieces),
        )
    wanted, other = (Pose.FLAT, Pose.DOME) if side == "faces" else (Pose.DOME, Pose.FLAT)
    way_up = "flat side up" if side == "faces" else "dome up"
    wrong = sum(seen.pose[other] + seen.pose[Pose.EDGE] > 0.9 and seen.pose[wanted] < 0.05 for seen in pieces)
    if wrong > count / 2:
        raise CalibrationError(f"The pieces are not {way_up} in {photo}. Are the two photos swapped?", "swapped")
    if wrong:
        raise CalibrationError(f"Not every piece is {way_up} in {photo}. Turn them all {way_up}.", "layout")
    return pieces


def _the_set(things: list[Sighting], count: int) -> list[Sighting]:
    """The half apples and, if they fall short, the stand-ins that lie among them."""
    pieces = _largest_group([seen for seen in things if seen.half_apple > 0.5])
    if len(pieces) > count:
        surest = [seen for seen in pieces if seen.half_apple > 0.95 and seen.spot.score > 0.3]
        return surest if len(surest) >= count else pieces
    if len(pieces) < count:
        group = _largest_group([seen for seen in things if seen.spot.score > 0.3 or seen in pieces])
        return group if len(group) == count else pieces or group
    return pieces


def _largest_group(things: list[Sighting]) -> list[Sighting]:
    """Things of one size that lie near one another."""
    groups: list[list[Sighting]] = []
    for seen in things:
        joined = [group for group in groups if any(_neighbours(seen, other) for other in group)]
        groups = [group for group in groups if group not in joined]
        groups.append([seen, *(other for group in joined for other in group)])
    return max(groups, key=len, default=[])


def _neighbours(one: Sighting, other: Sighting) -> bool:
    near = math.dist(one.centre, other.centre) < _NEIGHBOURLY * (one.radius + other.radius)
    return near and abs(math.log(one.radius / other.radius)) < 0.4


def in_rows(pieces: list[Sighting], top: int) -> list[Sighting] | None:
    """The `top` pieces of the upper row from left to right, then the rest. None if they lie in no such rows."""
    places = np.array([seen.centre for seen in pieces])
    best: tuple[float, np.ndarray] | None = None
    for slant in np.radians(np.arange(-30, 31, 2)):
        down = places @ [np.sin(slant), np.cos(slant)]
        order = np.argsort(down)
        rows = [down[row] for row in (order[:top], order[top:]) if len(row)]
        ragged = max(np.ptp(row) for row in rows)
        gap = rows[1].min() - rows[0].max() if len(rows) == 2 else 2 * pieces[0].radius
        if gap > 0.6 * ragged and (best is None or gap - ragged > best[0]):
            best = gap - ragged, order
    if best is None:
        return None
    return [pieces[index] for row in (best[1][:top], best[1][top:]) for index in sorted(row, key=lambda i: places[i, 0])]
