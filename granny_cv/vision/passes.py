"""Which detections the reader looks at, and in what order. It bounds a picture's time, and names nothing."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np

from granny_cv.game.faces import piece_count
from granny_cv.vision.candidates import Arrival, Inspection
from granny_cv.vision.detector import CONFIDENT, Detection, circles
from granny_cv.vision.encoder import suppress_duplicates
from granny_cv.vision.faces import Face
from granny_cv.vision.gallery import Gallery

Arrivals = Callable[[Sequence[Detection]], Sequence[Arrival]]
_RELEVANT = 0.1  # enough for the first pass
_MORE_AT_FIRST, _MORE_AT_LAST = 3, 10  # candidates, beyond the set's number
_MOST_CANDIDATES = 100  # for a set with no inventory
_SCATTER = 6  # radii from the middle of a throw
_SAME_SPOT = 0.35  # radii between two detections


def all_thrown(detections: Sequence[Detection]) -> Sequence[Arrival]:
    return [Arrival.WITH_THROW] * len(detections)


def relevant_among(gallery: Gallery, detections: Sequence[Detection]) -> list[Detection]:
    return [one for one in detections if gallery.relevance(one) > _RELEVANT]


def first_pass(gallery: Gallery, picture: Inspection, arrivals: Arrivals = all_thrown) -> list[Detection]:
    """The things most like pieces, among those that came with the throw or after it."""
    most = _count(gallery) + _MORE_AT_FIRST
    worthwhile = (
        one for one in picture.detections if gallery.relevance(one) > _RELEVANT or one.score > CONFIDENT
    )
    ranked = sorted(worthwhile, key=gallery.relevance, reverse=True)[: 3 * most]
    return [one for one, came in zip(ranked, arrivals(ranked), strict=True) if came <= Arrival.LATER][:most]


def second_pass(
    gallery: Gallery, picture: Inspection, first: list[Detection], arrivals: Arrivals = all_thrown
) -> list[Detection]:
    """Those of the first pass, and the best of the rest and of a closer look: fresh, and near the first."""
    likeliest = first[: _count(gallery)]
    rest = [*picture.closer(likeliest), *picture.detections]
    worth = np.array([gallery.relevance(one) for one in rest])
    worth *= np.where(np.array(arrivals(rest)) > Arrival.LATER, _RELEVANT, 1)
    if likeliest:
        x, y, radius = np.median(circles(likeliest), axis=0)
        worth /= 1 + (np.hypot(*(circles(rest)[:, :2] - [x, y]).T) / (_SCATTER * radius)) ** 2
    chosen, most = list(first), _count(gallery) + _MORE_AT_LAST
    for one in (rest[at] for at in np.argsort(-worth)):
        if len(chosen) == most:
            break
        if (
            np.hypot(*(circles(chosen)[:, :2] - [one.x, one.y]).T).min(initial=np.inf)
            > _SAME_SPOT * one.radius
        ):
            chosen.append(one)
    return chosen


def with_augmented(picture: Inspection, faces: Sequence[Face], chosen: Sequence[Face]) -> list[Face]:
    better = dict(zip(chosen, picture.augmented(chosen), strict=True))
    by_candidate = {face.candidate: face for face in (better.get(one, one) for one in faces)}
    return [by_candidate[one] for one in suppress_duplicates(by_candidate)]


def _count(gallery: Gallery) -> int:
    return piece_count(gallery.inventory) if gallery.inventory else _MOST_CANDIDATES
