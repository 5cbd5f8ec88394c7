"""The user's word on where the pieces lie, for a photo in which calibration found too few or too many."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from granny_cv.errors import Message
from granny_cv.reading import UNCLEAR, Piece
from granny_cv.vision.calibration.refusal import PHOTO, CalibrationError, Side
from granny_cv.vision.detector import BEST_RADIUS, detect
from granny_cv.vision.encoder import Candidate
from granny_cv.vision.models import Models
from granny_cv.vision.outputs import Shape
from granny_cv.vision.quality import contrast
from granny_cv.vision.teaching import encode_marks

Point = tuple[float, float]  # pixels from the left and the top

_RADII_TO_TRY = (0.012, 0.025, 0.05)  # of the photo's longer side, when no piece shows the size
_MOST_DRIFT, _MOST_GROWTH = 0.8, 0.25  # radii, and the logarithm of a ratio of radii
_FAR_OFF = 4.0  # times the usual gap, which a low camera makes much smaller across the rows than along them
_BARE = 0.3  # of the contrast of the faintest piece


@dataclass(frozen=True)
class Marks:
    """Pieces that were `missed`, and `mistaken` things that are no pieces.

    Pieces that the user has seen ringed and `approved` take the place of a search.
    """

    missed: tuple[Point, ...] = ()
    mistaken: tuple[Point, ...] = ()
    approved: tuple[Piece, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.missed or self.mistaken or self.approved)


def unnamed(seen: Sequence[Candidate]) -> tuple[Piece, ...]:
    return tuple(Piece(float(s.face_centre[0]), float(s.face_centre[1]), s.radius, UNCLEAR) for s in seen)


def mended(
    models: Models, image: np.ndarray, side: Side, found: Sequence[Piece], marks: Marks
) -> tuple[Piece, ...]:
    """The `found` pieces as the marks amend them. A mark on a piece that is there already adds nothing."""
    pieces, (height, width) = list(found), image.shape[:2]
    for point in marks.mistaken:
        nearest = min(found, key=lambda piece: _radii_from(piece, point), default=None)
        if nearest is None or _radii_from(nearest, point) > 1.2:
            raise _bad_mark("unmark-on-nothing", side, point)
        pieces = [piece for piece in pieces if piece is not nearest]
    for point in marks.missed:
        if not (0 <= point[0] < width and 0 <= point[1] < height):
            raise _bad_mark("mark-off-photo", side, point, width=width, height=height)
        if all(_radii_from(piece, point) > 0.6 for piece in pieces):
            added = _piece_at(models, image, side, point, pieces)
            if _is_far_off(added, pieces):
                raise _bad_mark("mark-far-off", side, point)
            if all(_radii_from(piece, (added.x, added.y)) > 0.6 for piece in pieces):
                pieces.append(added)
    return tuple(pieces)


def candidates_at(models: Models, image: np.ndarray, pieces: Sequence[Piece]) -> list[Candidate]:
    """The networks may centre each piece, but not slide off one that they can hardly see."""
    found = []
    for piece, seen in zip(pieces, encode_marks(models, image, pieces), strict=True):
        if _radii_from(piece, tuple(seen.face_centre)) > _MOST_DRIFT:
            place = np.array([piece.x, piece.y])
            seen = replace(seen, centre=place, face_centre=place, radius=piece.radius)
        elif abs(math.log(seen.radius / piece.radius)) > _MOST_GROWTH:
            seen = replace(seen, radius=piece.radius)
        found.append(seen)
    return found


def _piece_at(models: Models, image: np.ndarray, side: Side, point: Point, others: Sequence[Piece]) -> Piece:
    radius = float(np.median([one.radius for one in others])) if others else _radius_at(models, image, point)
    [seen] = candidates_at(models, image, [Piece(*point, radius, UNCLEAR)])
    [piece] = unnamed([seen])
    faintest = min((contrast(image, one) for one in others), default=math.inf)
    # The networks have missed it once, so their doubt alone does not overrule the user.
    if seen.shape[Shape.NOTHING] > 0.9 and contrast(image, piece) < _BARE * faintest:
        raise _bad_mark("mark-on-nothing", side, point)
    return piece


def _radius_at(models: Models, image: np.ndarray, point: Point) -> float:
    """The one at which the detector is surest of something there."""
    found = (one for share in _RADII_TO_TRY for one in detect(models, image, BEST_RADIUS / share))
    there = (one for one in found if math.dist((one.x, one.y), point) < one.radius)
    surest = max(there, key=lambda one: one.score, default=None)
    return surest.radius if surest else _RADII_TO_TRY[1] * max(image.shape[:2])


def _is_far_off(piece: Piece, others: Sequence[Piece]) -> bool:
    """Only from four others on, since the first few marks may be at opposite corners."""

    def gap(one: Piece) -> float:
        return min(_radii_from(other, (one.x, one.y)) for other in others if other is not one)

    return len(others) >= 4 and gap(piece) > _FAR_OFF * float(np.median([gap(one) for one in others]))


def _radii_from(piece: Piece, point: Sequence[float]) -> float:
    return math.dist((piece.x, piece.y), point) / piece.radius


def _bad_mark(key: str, side: Side, point: Point, **blanks: int) -> CalibrationError:
    return CalibrationError(
        Message(key, x=float(point[0]), y=point[1], photo=PHOTO[side], **blanks), "mark", side=side
    )
