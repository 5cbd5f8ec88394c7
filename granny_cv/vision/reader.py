"""A picture in, a Reading out."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from granny_cv.errors import GrannyError
from granny_cv.game.faces import WHOLE
from granny_cv.reading import EDGE, UNCLEAR, Area, Doubt, Piece, Reading
from granny_cv.vision.candidates import Candidate, Inspection, Scene, distinct_candidates
from granny_cv.vision.classifier import STRAY, Prediction, classify
from granny_cv.vision.decoding import Choice, decode
from granny_cv.vision.detector import Detection, side_for
from granny_cv.vision.gallery import gallery_of
from granny_cv.vision.models import load_models
from granny_cv.vision.pose import distinct
from granny_cv.vision.profile import CALIBRATION, Profile
from granny_cv.vision.rejection import reason_to_reject

# What the odds of each detection's being a piece are multiplied by. One with 0 is not looked at.
Prior = Callable[[Sequence[Detection]], Sequence[float]]
_WORTH_A_SECOND_LOOK = 0.02  # the chance of being a piece
_WORTH_A_GUESS = 0.001
_PLAINLY_A_PIECE = 0.95  # with less, it may be a token that stands in for a piece yet to be found
_AT_FIRST = 24  # things; if the most piece-like hold a sure roll and no ninth piece, the rest hold none
_MIRROR_MATCH, _MIRROR_LEAD = 0.75, 0.15  # similarities


@dataclass(frozen=True, eq=False)
class Findings:
    """A reading, with what it rests on. `chosen` are in the order of its pieces."""

    reading: Reading
    chosen: list[Prediction]
    weighed: list[Prediction]
    beyond_doubt: bool


def _no_prior(detections: Sequence[Detection]) -> Sequence[float]:
    return [1.0] * len(detections)


class Reader:
    """Reads pictures of one set. It keeps no state between them, so threads may share it.

    `models` is a model folder to use in place of the one that ships.
    """

    def __init__(self, profile: Profile, models: str | Path | None = None) -> None:
        self.profile, self.models = profile, load_models(models)
        self.models.check()
        self.gallery = gallery_of(self.models, profile)
        radii = [sample.radius for sample in profile.samples if sample.origin == CALIBRATION]
        self._side = side_for(float(np.median(radii)) if radii else None)

    def with_profile(self, profile: Profile) -> Reader:
        return Reader(profile, self.models.folder)

    def read(self, image: np.ndarray, area: Area | None = None) -> Reading:
        return self.examine(self.inspect(image, area)).reading

    def inspect(self, image: np.ndarray, area: Area | None = None) -> Inspection:
        if image.ndim == 2 or image.shape[2:] == (1,):
            image = cv2.cvtColor(image, cv2.COLOR_GRAY2BGR)
        if image.shape[2:] != (3,) or image.dtype != np.uint8 or not image.size:
            raise GrannyError("not-a-picture", dtype=image.dtype, shape=image.shape)
        return Inspection(self.models, image, self._side, area)

    def examine(self, picture: Inspection, prior: Prior = _no_prior, hurried: bool = False) -> Findings:
        """A glance settles most rolls. Unless hurried, the rest get a second look, then a wider search."""
        candidates: list[Candidate] = []
        priors: dict[Detection, float] = {}
        found = self._weigh(picture, candidates, priors)
        for search, detections in enumerate(self._searches(picture)):
            priors.update(zip(detections, prior(detections), strict=True))
            known = {one.detection: one.estimate for one in candidates}
            poses = picture.poses([one for one in detections if priors[one] and one not in known])
            shaped = [one for one in poses if self.gallery.piece_shaped(one, plainly=search == 0)]
            more = sorted(distinct([*known.values(), *shaped])[len(known) :], key=lambda one: -one.half_apple)
            for some in (more[:_AT_FIRST], more[_AT_FIRST:]):
                if some and not found.beyond_doubt:
                    candidates += picture.glance(some)
                    found = self._weigh(picture, candidates, priors)
            if hurried or found.beyond_doubt:
                break
            if doubtful := [one.candidate for one in found.weighed if self._needs_a_second_look(one)]:
                kept = [one for one in candidates if one not in doubtful]
                candidates = distinct_candidates([*kept, *picture.scrutinise(doubtful)])
                found = self._weigh(picture, candidates, priors)
            if self._all_found(found.chosen):
                break
        return found

    def _searches(self, picture: Inspection) -> Iterator[list[Detection]]:
        yield [one for one in picture.detections if self.gallery.promising(one)]
        yield picture.detections
        yield picture.overlooked

    def _needs_a_second_look(self, one: Prediction) -> bool:
        sure = (
            one.likeliest != UNCLEAR and max(one.chances.values()) > self.models.thresholds.sure_at_a_glance
        )
        return not one.candidate.careful and not sure and one.piece_chance > _WORTH_A_SECOND_LOOK

    def _all_found(self, chosen: Sequence[Prediction]) -> bool:
        sure = sum(one.piece_chance > _PLAINLY_A_PIECE for one in chosen)
        return self.profile.inventory is not None and sure >= self.profile.piece_count

    def _weigh(
        self, picture: Inspection, candidates: list[Candidate], priors: dict[Detection, float]
    ) -> Findings:
        limits, count = self.models.thresholds, self.profile.piece_count
        scene = Scene(candidates, picture.width, picture.height)
        weighed = [
            one.given(priors[one.candidate.detection]) for one in classify(self.models, scene, self.gallery)
        ]
        roll = decode(weighed, self.profile.inventory, limits)
        named = [(self._piece(picture, choice, roll), choice.prediction) for choice in roll]
        named.sort(key=lambda each: (each[0].x, each[0].y))
        pieces, chosen = tuple(piece for piece, _ in named), [prediction for _, prediction in named]
        sure = all(p.label not in (UNCLEAR, EDGE) and p.confidence > limits.sure_at_a_glance for p in pieces)
        return Findings(
            Reading(pieces, count, picture.width, picture.height, _spares(weighed, roll, count)),
            chosen,
            weighed,
            beyond_doubt=self._all_found(chosen) and len(pieces) == count and sure,
        )

    def _piece(self, picture: Inspection, choice: Choice, roll: Sequence[Choice]) -> Piece:
        seen = choice.prediction.candidate.estimate
        doubt = reason_to_reject(picture.image, choice, roll, self.models.thresholds)
        x, y = (
            seen.centre if choice.label in (WHOLE, EDGE) or seen.legible < 0.4 else seen.face_centre
        ).tolist()
        if not doubt:
            return Piece(x, y, seen.radius, choice.label, choice.confidence)
        guesses = _guesses(choice.prediction)
        if doubt in (Doubt.NEW_PICTURE, Doubt.LOOKALIKE) and (label := self._in_a_mirror(picture, choice)):
            doubt, guesses = Doubt.MIRRORED, (label, *guesses)
        if doubt is not Doubt.LOOKALIKE:  # then the odds themselves are not to be trusted
            guesses = tuple(dict.fromkeys((*guesses, UNCLEAR, STRAY)))
        return Piece(x, y, seen.radius, UNCLEAR, choice.confidence, doubt, guesses)

    def _in_a_mirror(self, picture: Inspection, choice: Choice) -> str | None:
        """The label whose sample this face matches once it is flipped, and only then."""
        one, taught = choice.prediction, self.gallery.taught
        [alike] = taught.similarity(picture.mirrored([one.candidate])[0][None])
        unflipped = max(one.similarity.values(), default=0.0)
        is_clear = alike.max(initial=0) > max(_MIRROR_MATCH, unflipped + _MIRROR_LEAD)
        return taught[alike.argmax()].label if is_clear else None


def _guesses(one: Prediction) -> tuple[str, ...]:
    likely = (label for label, chance in one.chances.items() if chance > _WORTH_A_GUESS)
    return tuple(sorted(likely, key=lambda label: -one.chances[label]))


def _spares(weighed: Sequence[Prediction], roll: Sequence[Choice], count: int) -> tuple[Piece, ...]:
    """One more than are missing, since the likeliest may be a token."""
    chosen = [choice.prediction for choice in roll]
    left_out = [one for one in weighed if one not in chosen and one.piece_chance > _WORTH_A_GUESS]
    left_out.sort(key=lambda one: -one.piece_chance)
    return tuple(
        Piece(x, y, one.candidate.estimate.radius, UNCLEAR, 0.0, Doubt.TOKEN, _guesses(one))
        for one in left_out[: count - len(roll) + 1 if len(roll) < count else 0]
        for x, y in [one.candidate.estimate.centre.tolist()]
    )
