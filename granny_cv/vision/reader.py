"""A picture in, a Reading out."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from granny_cv.game.faces import WHOLE
from granny_cv.reading import EDGE, UNCLEAR, Area, Piece, Reading
from granny_cv.vision.candidates import Candidate, Scene, distinct_looks, glance, scrutinise
from granny_cv.vision.classifier import ContextClassifier, Matcher
from granny_cv.vision.decoding import Naming, decode
from granny_cv.vision.detector import (
    Detection,
    Segmentation,
    detect_at_best_scale,
    most_promising,
    overlooked,
    side_for,
)
from granny_cv.vision.gallery import trusted
from granny_cv.vision.models import check_models
from granny_cv.vision.pose import PoseEstimate, distinct, estimate_poses
from granny_cv.vision.profile import CALIBRATION, Profile
from granny_cv.vision.quality import doubt_about
from granny_cv.vision.thresholds import thresholds

PLAIN_SPOT = 0.25  # fainter spots wait for the second look
_MOST_THINGS = 72  # looked at closely, for a set of eight


class Reader:
    """Reads pictures of one set. It keeps no state between them, so threads may share it."""

    def __init__(self, profile: Profile) -> None:
        check_models()
        self.profile, self.limits = profile, thresholds()
        entries, inventory = trusted(profile.samples), profile.inventory
        self.judge = (
            ContextClassifier(entries, inventory, self.limits) if inventory else Matcher(entries, self.limits)
        )
        radii = [sample.radius for sample in profile.samples if sample.origin == CALIBRATION]
        self.side = side_for(float(np.median(radii)) if radii else None)

    def read(self, image: np.ndarray, area: Area | None = None) -> Reading:
        return self.read_found(image, self.find(image), area)

    def find(self, image: np.ndarray) -> Segmentation:
        return detect_at_best_scale(image, self.side)

    def read_found(
        self, image: np.ndarray, found: Segmentation, area: Area | None, hurried: bool = False
    ) -> Reading:
        """A glance settles most rolls. Unless hurried, the rest get a second look, and then a search."""
        plain = [spot for spot in found.spots if spot.score > PLAIN_SPOT]
        rough = self.sighted(image, plain, area)
        # With no inventory, no glance is beyond doubt.
        looks = glance(image, found, rough) if hurried or self.profile.inventory else []
        namings = self.name(image, looks)
        if not hurried and not self.beyond_doubt(namings):
            faint = self.sighted(image, found.spots[len(plain) :], area)
            looks = self._second_look(image, found, looks, namings, [*rough, *faint])
            namings = self.name(image, looks)
        if not hurried and not self._all_found(namings):
            more = self.sighted(image, overlooked(image, found), area)
            if more:
                namings = self.name(image, distinct_looks([*looks, *scrutinise(image, found, more)]))
        height, width = image.shape[:2]
        pieces = sorted((self._piece(image, naming, namings) for naming in namings), key=lambda p: (p.x, p.y))
        return Reading(tuple(pieces), self.profile.piece_count, width, height)

    def beyond_doubt(self, pieces: Sequence[Naming] | Sequence[Piece]) -> bool:
        least = self.limits.sure_at_a_glance
        sure = [piece.label not in (UNCLEAR, EDGE) and piece.confidence > least for piece in pieces]
        return self.profile.inventory is not None and len(sure) == self.profile.piece_count and all(sure)

    def sighted(self, image: np.ndarray, spots: Sequence[Detection], area: Area | None) -> list[PoseEstimate]:
        """The things at these spots that are in the play area and may be pieces."""
        area, (height, width) = area or Area(), image.shape[:2]
        inside = [
            s
            for s in spots
            if area.left <= s.x / width <= area.right and area.top <= s.y / height <= area.bottom
        ]
        if self.profile.inventory:
            inside = most_promising(inside, _MOST_THINGS)
        return distinct(filter(self.judge.piece_shaped, estimate_poses(image, inside)))

    def name(self, image: np.ndarray, looks: Sequence[Candidate]) -> list[Naming]:
        things = self.judge.weigh(Scene(looks, image.shape[1], image.shape[0]))
        return decode(things, self.profile.inventory, self.limits)

    def _second_look(
        self,
        image: np.ndarray,
        found: Segmentation,
        looks: Sequence[Candidate],
        namings: Sequence[Naming],
        rough: Sequence[PoseEstimate],
    ) -> list[Candidate]:
        sure = [
            naming.evidence.seen
            for naming in namings
            if naming.label != UNCLEAR
            and naming.evidence.chances[naming.label] > self.limits.sure_at_a_glance
        ]
        kept = [look for look in looks if look.seen in sure]
        doubtful = [seen for seen in distinct(rough) if seen not in sure]
        return distinct_looks([*kept, *scrutinise(image, found, doubtful)])

    def _all_found(self, namings: Sequence[Naming]) -> bool:
        sure = sum(naming.evidence.piece_chance > self.limits.sure_roll for naming in namings)
        return self.profile.inventory is not None and sure >= self.profile.piece_count

    def _piece(self, image: np.ndarray, naming: Naming, everyone: Sequence[Naming]) -> Piece:
        seen, doubt = naming.evidence.seen, None
        if naming.label == UNCLEAR:
            others = [other.evidence.seen for other in everyone]
            doubt = doubt_about(image, naming.evidence, others, self.limits.least_similarity)
        x, y = (
            seen.centre if naming.label in (WHOLE, EDGE) or seen.legible < 0.4 else seen.face_centre
        ).tolist()
        return Piece(x, y, seen.radius, naming.label, naming.confidence, doubt)
