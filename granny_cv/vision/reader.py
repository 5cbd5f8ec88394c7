"""A picture in, a Reading out: detect, encode, compare with the samples, classify, and decode."""

from __future__ import annotations

import math
from copy import copy
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from granny_cv.capture.pictures import Picture, as_array
from granny_cv.game.decoding import decode, piece_chance
from granny_cv.game.faces import WHOLE, piece_count
from granny_cv.reading import EDGE, IGNORE, UNCLEAR, Area, Evidence, Piece, Reading
from granny_cv.vision.candidates import Arrival, Inspection
from granny_cv.vision.classifier import Classification, classify
from granny_cv.vision.colour import looks
from granny_cv.vision.detector import Detection, side_for
from granny_cv.vision.faces import Face
from granny_cv.vision.features import features
from granny_cv.vision.flaws import flaw
from granny_cv.vision.gallery import FeatureCache, Gallery, reference
from granny_cv.vision.models import load_models
from granny_cv.vision.passes import Arrivals, all_thrown, first_pass, second_pass, with_augmented
from granny_cv.vision.profile import SAMPLE_RADIUS, Profile, Sample

_MOST_AUGMENTED = 3  # candidates
_SETTLED = 0.995  # the chance of an outcome that needs no second pass
_ROLL_SETTLED = 0.98  # enough for a roll whose only doubts are eight small ones of being a piece
_WORTH_KEEPING, _NEGLIGIBLE = 1e-3, 1e-4  # chances of being a piece, and of any one outcome


@dataclass(frozen=True, eq=False)
class Findings:
    """A reading, with what it rests on. `classification` is None if the picture holds nothing."""

    reading: Reading
    classification: Classification | None = None
    places: tuple[tuple[float, float], ...] = ()  # where the reading puts each candidate

    @property
    def all_there(self) -> bool:
        """Whether it is plain which things are the pieces, whatever their faces."""
        pieces = self.reading.pieces
        return len(pieces) == self.reading.expected and all(piece_chance(one) > _SETTLED for one in pieces)

    @property
    def beyond_doubt(self) -> bool:
        """Whether the roll is surer than a total needs, so that no closer look is worth its time."""
        pieces = self.reading.pieces
        needed = max(_ROLL_SETTLED, _SETTLED * math.prod(map(piece_chance, pieces)))
        return len(pieces) == self.reading.expected and all(
            one.label not in (EDGE, UNCLEAR) and one.confidence > needed for one in pieces
        )

    def index(self, piece: Piece) -> int:
        return self.places.index((piece.x, piece.y))

    def detection(self, piece: Piece) -> Detection:
        assert self.classification
        return self.classification.faces[self.index(piece)].candidate.detection

    def explanation(self, piece: Piece) -> dict[str, dict[str, float]]:
        """Nothing, if the reader never saw it."""
        is_seen = (piece.x, piece.y) in self.places
        return self.classification.explanation(self.index(piece)) if self.classification and is_seen else {}


class Reader:
    """Reads pictures of one set. It keeps no state between them, so threads may share it.

    `models` is a model folder to use in place of the one that ships.
    """

    def __init__(
        self, profile: Profile, models: str | Path | None = None, *, cache: FeatureCache | None = None
    ) -> None:
        self.models, self._cache = load_models(models), cache
        self.models.check()
        self.profile, self.gallery = profile, Gallery(self.models, profile, cache)

    def with_profile(self, profile: Profile) -> Reader:
        """Quick, since only the samples that are new to it go through the networks."""
        reader = copy(self)
        reader.profile = profile
        if (profile.samples, profile.inventory) != (self.profile.samples, self.profile.inventory):
            reader.gallery = Gallery(self.models, profile, self._cache)
        return reader

    def uncached(self) -> Reader:
        """One that leaves no trace of what it is taught."""
        reader = copy(self)
        reader._cache = None
        return reader

    def chances_of(self, sample: Sample) -> dict[str, float]:
        """Of each outcome, if that sample lay alone on the table."""
        faces, side = [reference(self.models, sample).face], round(SAMPLE_RADIUS / sample.radius)
        given = features(self.gallery, faces, [Arrival.WITH_THROW], [], (side, side))
        return classify(self.models, self.gallery, faces, given).of(0)

    def read(self, image: Picture, area: Area | None = None) -> Reading:
        """Of a BGR array, a photo's path or a Pillow image."""
        return self.examine(self.inspect(image, area)).reading

    def inspect(self, image: Picture, area: Area | None = None) -> Inspection:
        return Inspection(self.models, as_array(image), side_for(self.gallery.usual_radius), area)

    def examine(
        self, picture: Inspection, arrivals: Arrivals = all_thrown, hurried: bool = False
    ) -> Findings:
        """The first pass settles most rolls. Unless hurried, it then looks further, and harder at doubts."""
        said = self._classified(picture, picture.faces(first_pass(self.gallery, picture, arrivals)), arrivals)
        found = self._found(picture, said)
        if hurried or (found.beyond_doubt and self.profile.inventory):
            return found
        if not (found.all_there and self.profile.inventory):
            further = picture.faces(second_pass(self.gallery, picture, arrivals))
            said = self._classified(picture, further, arrivals)
        if said and (doubtful := _doubtful(said)):
            said = self._classified(picture, with_augmented(picture, said.faces, doubtful), arrivals)
        found = self._found(picture, said)
        return found if found.beyond_doubt else _with_flaws(picture, found)

    def _classified(
        self, picture: Inspection, faces: list[Face], arrivals: Arrivals
    ) -> Classification | None:
        if not faces or not self.gallery.labels:
            return None
        came = arrivals([one.candidate.detection for one in faces])
        given = features(self.gallery, faces, came, picture.detections, (picture.width, picture.height))
        return classify(self.models, self.gallery, faces, given)

    def _found(self, picture: Inspection, said: Classification | None) -> Findings:
        size = picture.width, picture.height
        return _decoded(said, *size) if said else Findings(Reading((), self.profile.piece_count, *size))


def _doubtful(said: Classification) -> list[Face]:
    surest = said.chances.max(1)
    return [said.faces[at] for at in np.argsort(surest)[:_MOST_AUGMENTED] if surest[at] < _SETTLED]


def _decoded(said: Classification, width: int, height: int) -> Findings:
    things, places, inventory = [], [], said.gallery.inventory
    for at, look in enumerate(looks(np.array([one.colour for one in said.faces]))):
        seen, chances = said.faces[at].candidate, said.of(at)
        likeliest = said.gallery.outcomes[said.chances[at, :-1].argmax()]
        middle = seen.centre if likeliest in (WHOLE, EDGE) or seen.legible < 0.4 else seen.face_centre
        x, y = middle.round(2).tolist()
        places.append((x, y))
        if 1 - chances[IGNORE] > _WORTH_KEEPING:
            kept = tuple(
                (name, float(f"{each:.5g}"))
                for name, each in chances.items()
                if each > _NEGLIGIBLE or name == IGNORE
            )
            evidence, outline = Evidence(kept, look), seen.outline(width, height)
            things.append(Piece(x, y, round(seen.radius, 2), UNCLEAR, evidence=evidence, outline=outline))
    spares = tuple(sorted(things, key=lambda one: (one.x, one.y)))
    undecoded = Reading((), piece_count(inventory), width, height, spares, tuple((inventory or {}).items()))
    return Findings(decode(undecoded), said, tuple(places))


def _with_flaws(picture: Inspection, found: Findings) -> Findings:
    """For each thing that is in doubt, or may be once the players have answered."""
    if not (said := found.classification):
        return found

    def flawed(piece: Piece) -> Piece:
        assert piece.evidence
        if not piece.guesses and (piece.label == UNCLEAR or piece.evidence.chance(piece.label) > _SETTLED):
            return piece
        cause = flaw(picture, said, found.index(piece), piece.evidence.chance(UNCLEAR) > 0.5)
        return replace(
            piece, doubt=piece.doubt and (cause or piece.doubt), evidence=replace(piece.evidence, flaw=cause)
        )

    pieces, spares = (tuple(map(flawed, some)) for some in (found.reading.pieces, found.reading.spares))
    return replace(found, reading=replace(found.reading, pieces=pieces, spares=spares))
