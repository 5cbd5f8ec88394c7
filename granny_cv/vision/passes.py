"""Which things the reader looks at, and in what order. It bounds a picture's time, and names nothing.

It is a cascade. The encoder sees each promising detection, and the classifier sees those that are then
still plausible. Thrown pieces land together, so the search spreads out from the likeliest.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from granny_cv.game.faces import piece_count
from granny_cv.vision.candidates import Arrival, Inspection
from granny_cv.vision.detector import Detection, circles, radii_apart
from granny_cv.vision.encoder import Candidate, suppress_duplicates
from granny_cv.vision.faces import Face
from granny_cv.vision.gallery import Gallery

Arrivals = Callable[[Sequence[Detection]], Sequence[Arrival]]
_RELEVANT = 0.1
_MOST_CANDIDATES = 100  # for a set with no inventory
_SCATTER = 6  # radii from a piece to the next
_SAME_SPOT = 0.3  # radii between two detections
_EARLIER = 0.1  # the weight of a thing that lay there before the throw
_AT_A_TIME = 8  # detections that are encoded before the rest are ranked again


@dataclass(frozen=True)
class _Effort:
    least_promise: float  # of a detection that is encoded
    anywhere: float  # the weight of a thing that lies far from every likely piece
    with_earlier: bool  # whether things that lay there before the throw are looked at
    encoded: int  # at most so many beyond the set's number
    classified: int
    least_affinity: float  # of a thing that is classified


_FIRST = _Effort(0.04, anywhere=0, with_earlier=False, encoded=10, classified=4, least_affinity=0.02)
_WIDER = _Effort(0.004, anywhere=0.1, with_earlier=True, encoded=22, classified=0, least_affinity=0.02)
_CLOSER = replace(_WIDER, encoded=36, classified=12, least_affinity=0.002)


def all_thrown(detections: Sequence[Detection]) -> Sequence[Arrival]:
    return [Arrival.WITH_THROW] * len(detections)


def relevant_among(gallery: Gallery, detections: Sequence[Detection]) -> list[Detection]:
    return [one for one in detections if gallery.relevance(one) > _RELEVANT]


def first_pass(gallery: Gallery, picture: Inspection, arrivals: Arrivals = all_thrown) -> list[Candidate]:
    """The things most like pieces, among those that came with the throw or after it."""
    search = _Search(gallery, picture, arrivals)
    search.spread(_FIRST)
    return search.plausible(_FIRST)


def second_pass(gallery: Gallery, picture: Inspection, arrivals: Arrivals = all_thrown) -> list[Candidate]:
    """The first pass, carried on among the rest and in a closer look, which parts things that overlap."""
    search = _Search(gallery, picture, arrivals)
    search.spread(_FIRST)
    search.spread(_WIDER)
    search.add(picture.closer([one.detection for one in search.plausible(_WIDER)]))
    search.spread(_CLOSER)
    return search.plausible(_CLOSER)


def with_augmented(picture: Inspection, faces: Sequence[Face], chosen: Sequence[Face]) -> list[Face]:
    better = dict(zip(chosen, picture.augmented(chosen), strict=True))
    by_candidate = {face.candidate: face for face in (better.get(one, one) for one in faces)}
    return [by_candidate[one] for one in suppress_duplicates(by_candidate)]


class _Search:
    def __init__(self, gallery: Gallery, picture: Inspection, arrivals: Arrivals) -> None:
        self._gallery, self._picture, self._arrivals = gallery, picture, arrivals
        self._count = piece_count(gallery.inventory) if gallery.inventory else _MOST_CANDIDATES
        self._detections: list[Detection] = []
        self._circles, self._priors = np.zeros((0, 3)), np.zeros(0)
        self._affinities: dict[Candidate, float] = {}
        self.add(picture.detections)

    def add(self, detections: Sequence[Detection]) -> None:
        self._detections += detections
        self._circles = np.vstack([self._circles, circles(detections)])
        # A square root, since the detector is often too sure that a piece is a token.
        priors = np.sqrt([self._gallery.relevance(one) * one.score for one in detections])
        self._priors = np.concatenate([self._priors, priors])

    def spread(self, effort: _Effort) -> None:
        """It encodes detections until none is promising, or the effort is spent."""
        while (room := self._count + effort.encoded - len(self._affinities)) > 0:
            most = min(room, max(_AT_A_TIME, self._count - len(self._affinities)))
            if not (chosen := self._most_promising(effort, most)):
                return
            seen, weights = self._picture.candidates(chosen), self._weights(chosen, _EARLIER)
            self._affinities.update(zip(seen, self._gallery.affinities(seen) * weights, strict=True))

    def plausible(self, effort: _Effort) -> list[Candidate]:
        """Distinct things, the likeliest first. Of two sights of one thing, the surer detection is kept."""
        distinct = suppress_duplicates(sorted(self._affinities, key=lambda one: -one.detection.score))
        kept = (one for one in distinct if self._affinities[one] >= effort.least_affinity)
        return sorted(kept, key=self._affinities.__getitem__, reverse=True)[: self._count + effort.classified]

    def _most_promising(self, effort: _Effort, most: int) -> list[Detection]:
        detections, places, promise = self._detections, self._circles, self._priors.copy()
        if self._affinities:
            seen, affinities = list(self._affinities), np.array([*self._affinities.values()])
            apart = radii_apart(circles([one.detection for one in seen]), places).T
            likeliest = np.argsort(-affinities)[: self._count]
            near = 1 / (1 + (apart[:, likeliest] / _SCATTER) ** 2)
            promise *= (near * affinities[likeliest]).max(1, initial=effort.anywhere)
            promise *= apart.min(1) > _SAME_SPOT
        promising = np.flatnonzero(promise > effort.least_promise)
        promise[promising] *= self._weights(
            [detections[at] for at in promising], _EARLIER * effort.with_earlier
        )
        chosen: list[Detection] = []
        while len(chosen) < most and promise.max(initial=0) > effort.least_promise:
            chosen.append(detections[at := promise.argmax()])
            promise *= radii_apart(places[at : at + 1], places)[0] > _SAME_SPOT
        return chosen

    def _weights(self, detections: Sequence[Detection], if_earlier: float) -> np.ndarray:
        return np.where(np.array(self._arrivals(detections)) > Arrival.LATER, if_earlier, 1)
