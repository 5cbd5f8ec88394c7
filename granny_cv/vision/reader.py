"""A picture in, a Reading out: find things, hear the witnesses, combine what they say, and decode."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import dataclass, replace
from heapq import nlargest
from pathlib import Path

import cv2
import numpy as np

from granny_cv.errors import GrannyError
from granny_cv.game.decoding import decode, piece_chance
from granny_cv.game.faces import WHOLE, piece_count
from granny_cv.reading import EDGE, UNCLEAR, Area, Evidence, Piece, Reading
from granny_cv.vision.colour import looks
from granny_cv.vision.combination import Combination, Testimony
from granny_cv.vision.detector import Detection, side_for
from granny_cv.vision.flaws import flaw
from granny_cv.vision.gallery import reference
from granny_cv.vision.head import FeatureCache, copies_of
from granny_cv.vision.models import load_models
from granny_cv.vision.pose import distinct
from granny_cv.vision.profile import CALIBRATION, Profile, Sample
from granny_cv.vision.safeguards import copied
from granny_cv.vision.scene import Arrival, Scene
from granny_cv.vision.studying import chances_of, study
from granny_cv.vision.things import Inspection, Thing, distinct_things

Arrivals = Callable[[Sequence[Detection]], Sequence[Arrival]]
_MORE_AT_FIRST = 6  # things beyond the set's number, in the first pass
_WORTH_KEEPING, _WORTH_A_SECOND_LOOK, _PLAINLY_A_PIECE = 1e-3, 0.01, 0.95  # chances of being a piece
_SETTLED = 0.99  # the chance of an outcome that needs no second look
_NEGLIGIBLE = 1e-4


@dataclass(frozen=True, eq=False)
class Findings:
    """A reading, with what it rests on. `testimony` is None if the picture holds nothing."""

    reading: Reading
    testimony: Testimony | None = None
    places: tuple[tuple[float, float], ...] = ()  # where the reading puts each thing of the testimony

    @property
    def beyond_doubt(self) -> bool:
        """Whether the roll is surer than a total needs, so that no closer look is worth its time."""
        pieces = self.reading.pieces
        return len(pieces) == self.reading.expected and all(
            one.label not in (EDGE, UNCLEAR)
            and one.confidence > _SETTLED
            and piece_chance(one) > _PLAINLY_A_PIECE
            for one in pieces
        )

    def index(self, piece: Piece) -> int:
        return self.places.index((piece.x, piece.y))

    def thing(self, piece: Piece) -> Thing:
        assert self.testimony
        return self.testimony.scene.things[self.index(piece)]

    def witnesses(self, piece: Piece) -> dict[str, dict[str, float]]:
        """What each witness said of it. Nothing, if the reader never saw it."""
        is_seen = self.testimony and (piece.x, piece.y) in self.places
        return self.testimony.about(self.index(piece)) if self.testimony and is_seen else {}


def _all_thrown(detections: Sequence[Detection]) -> Sequence[Arrival]:
    return [Arrival.WITH_THROW] * len(detections)


def _fresh(detections: Sequence[Detection], arrivals: Arrivals) -> list[Detection]:
    return [one for one, came in zip(detections, arrivals(detections), strict=True) if came <= Arrival.LATER]


class Reader:
    """Reads pictures of one set. It keeps no state between them, so threads may share it.

    `models` is a model folder to use in place of the one that ships, and `combination` stands in for that
    folder's witnesses and weights.
    """

    def __init__(
        self,
        profile: Profile,
        models: str | Path | None = None,
        *,
        combination: Combination | None = None,
        cache: FeatureCache | None = None,
    ) -> None:
        self.models, self._cache = load_models(models), cache
        self.models.check()
        self._combine = combination or Combination(self.models.weights)
        self.profile, self.gallery = profile, study(self.models, self._combine, profile, cache)

    def with_profile(self, profile: Profile) -> Reader:
        """Quick, since only the samples that are new to it go through the networks."""
        reader = copy(self)
        reader.profile = profile
        if (profile.samples, profile.inventory) != (self.profile.samples, self.profile.inventory):
            reader.gallery = study(self.models, self._combine, profile, self._cache)
        return reader

    def uncached(self) -> Reader:
        """One that leaves no trace of what it is taught."""
        reader = copy(self)
        reader._cache = None
        return reader

    def chances_of(self, sample: Sample) -> dict[str, float]:
        """Of each face, `edge`, `unclear` and `ignore`, if that sample lay alone on the table."""
        seen = reference(self.models, sample)
        copies = copies_of(self.models, sample, seen.estimate, self._cache)
        return chances_of(self.models, self._combine, self.gallery, seen, copies)

    def read(self, image: np.ndarray, area: Area | None = None) -> Reading:
        return self.examine(self.inspect(image, area)).reading

    def inspect(self, image: np.ndarray, area: Area | None = None) -> Inspection:
        if image.ndim == 2 or image.shape[2:] == (1,):
            image = cv2.cvtColor(image, cv2.COLOR_GRAY2BGR)
        if image.shape[2:] != (3,) or image.dtype != np.uint8 or not image.size:
            raise GrannyError("not-a-picture", dtype=image.dtype, shape=image.shape)
        radii = [sample.radius for sample in self.profile.samples if sample.origin == CALIBRATION]
        return Inspection(self.models, image, side_for(float(np.median(radii)) if radii else None), area)

    def examine(
        self, picture: Inspection, arrivals: Arrivals = _all_thrown, hurried: bool = False
    ) -> Findings:
        """A glance at the likeliest things settles most rolls. Unless hurried, the rest get a second pass."""
        promising = _fresh([one for one in picture.detections if self.gallery.promising(one)], arrivals)
        found = self._weigh(picture, self._first_pass(picture, promising), arrivals)
        if not (hurried or (found.beyond_doubt and self.profile.inventory)):
            found = self._weigh(picture, self._second_pass(picture, found, promising, arrivals), arrivals)
        return found if hurried or found.beyond_doubt else _with_flaws(picture, found)

    def _first_pass(self, picture: Inspection, detections: list[Detection]) -> list[Thing]:
        """The things most like half apples. If those hold a sure roll, the rest hold no piece."""
        poses = picture.poses(detections)
        shaped = distinct(one for one in poses if self.gallery.piece_shaped(one, plainly=True))
        most = len(shaped) if self.gallery.of_any_shape else self.profile.piece_count + _MORE_AT_FIRST
        return picture.glance(nlargest(most, shaped, lambda one: one.half_apple), self.gallery.of_any_shape)

    def _second_pass(
        self, picture: Inspection, found: Findings, promising: list[Detection], arrivals: Arrivals
    ) -> list[Thing]:
        """A glance at the rest, searching wider if a piece may be missing, then a look at each doubt."""
        things = list(found.testimony.scene.things) if found.testimony else []
        pieces, count = found.reading.pieces, self.profile.piece_count
        rest = promising
        if not self.profile.inventory or sum(piece_chance(one) > _PLAINLY_A_PIECE for one in pieces) < count:
            every = picture.detections + picture.overlooked
            rest = every if len(pieces) < count else _fresh(every, arrivals)
        seen = {one.detection for one in things}
        poses = picture.poses([one for one in rest if one not in seen])
        shaped = [one for one in poses if self.gallery.piece_shaped(one, plainly=rest is promising)]
        sightings = [*(one.estimate for one in things), *shaped]
        if rest is not promising:
            sightings.sort(key=picture.credibility, reverse=True)
        before, things = things, picture.glance(distinct(sightings), any_shape=True)
        if not things or not self.gallery.labels:
            return []
        testimony = (things == before and found.testimony) or self._hear(picture, things, arrivals)
        doubtful = [
            one
            for one, each in zip(things, testimony.chances, strict=True)
            if each[:-2].max(initial=0) < _SETTLED and 1 - each[-1] > _WORTH_A_SECOND_LOOK
        ]
        careful = dict(zip(doubtful, picture.scrutinise(doubtful), strict=True))
        return distinct_things([careful.get(one, one) for one in things])

    def _hear(self, picture: Inspection, things: list[Thing], arrivals: Arrivals) -> Testimony:
        came = arrivals([one.detection for one in things])
        return self._combine(Scene(self.models, self.gallery, things, came, picture.width, picture.height))

    def _weigh(self, picture: Inspection, things: list[Thing], arrivals: Arrivals) -> Findings:
        return (
            findings(self._hear(picture, things, arrivals))
            if things and self.gallery.labels
            else Findings(Reading((), self.profile.piece_count, picture.width, picture.height))
        )


def findings(testimony: Testimony) -> Findings:
    scene, things, places = testimony.scene, [], []
    about = zip(scene.things, testimony.chances, looks(scene.colours), copied(scene), strict=True)
    for thing, chances, look, is_copied in about:
        seen, likeliest = thing.estimate, scene.outcomes[chances[:-1].argmax()]
        x, y = (
            seen.centre if likeliest in (WHOLE, EDGE) or seen.legible < 0.4 else seen.face_centre
        ).tolist()
        places.append((x, y))
        if 1 - chances[-1] > _WORTH_KEEPING:
            named = zip(scene.outcomes, chances.tolist(), strict=True)
            kept = tuple((name, p) for name, p in named if p > _NEGLIGIBLE or name == scene.outcomes[-1])
            things.append(Piece(x, y, seen.radius, UNCLEAR, evidence=Evidence(kept, look, copied=is_copied)))
    inventory = scene.gallery.inventory
    spares = tuple(sorted(things, key=lambda one: (one.x, one.y)))
    undecoded = Reading(
        (), piece_count(inventory), scene.width, scene.height, spares, tuple((inventory or {}).items())
    )
    return Findings(decode(undecoded), testimony, tuple(places))


def _with_flaws(picture: Inspection, found: Findings) -> Findings:
    """For each thing that is in doubt, or may be once the players have answered."""
    if not (testimony := found.testimony):
        return found

    def flawed(piece: Piece) -> Piece:
        assert piece.evidence
        if not piece.guesses and (piece.label == UNCLEAR or piece.confidence > _SETTLED):
            return piece
        cause = flaw(picture, testimony.scene, found.index(piece), piece.evidence.chance(UNCLEAR) > 0.9)
        return replace(
            piece, doubt=piece.doubt and (cause or piece.doubt), evidence=replace(piece.evidence, flaw=cause)
        )

    pieces, spares = (tuple(map(flawed, some)) for some in (found.reading.pieces, found.reading.spares))
    return replace(found, reading=replace(found.reading, pieces=pieces, spares=spares))
