"""A picture in, a Reading out."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from granny_cv.game.faces import WHOLE
from granny_cv.reading import EDGE, UNCLEAR, Area, Piece, Reading
from granny_cv.vision.decoding import Naming, decode
from granny_cv.vision.evidence import Judge, Scene
from granny_cv.vision.gallery import likeness
from granny_cv.vision.models import check_models, run_faces
from granny_cv.vision.outputs import Pose
from granny_cv.vision.paint import colours
from granny_cv.vision.posture import second_opinion
from granny_cv.vision.profile import CALIBRATION, Profile
from granny_cv.vision.quality import doubt_about
from granny_cv.vision.segmenter import CONFIDENT, Segmentation, Spot, segment, segment_at_best_scale, side_for
from granny_cv.vision.sighting import NEAR_MISSES, Sighting, distinct, sight
from granny_cv.vision.thresholds import thresholds

_SECOND_LOOK_ZOOM = 1.9
_PLAIN_SPOT = 0.3  # fainter spots wait for the second look
_MOST_DRIFT = 0.35  # radii; a spot that is moved farther may slide onto the piece in front
_MOST_THINGS = 72  # looked at closely, for a set of eight


class Reader:
    """Reads pictures of one set. It keeps no state between them, so threads may share it."""

    def __init__(self, profile: Profile) -> None:
        check_models()
        self.profile = profile
        self.judge = Judge(profile, thresholds())
        radii = [sample.radius for sample in profile.samples if sample.origin == CALIBRATION]
        self.side = side_for(float(np.median(radii)) if radii else None)

    def read(self, image: np.ndarray, area: Area | None = None) -> Reading:
        return self.read_found(image, self.find(image), area)

    def find(self, image: np.ndarray) -> Segmentation:
        return segment_at_best_scale(image, self.side)

    def read_found(
        self, image: np.ndarray, found: Segmentation, area: Area | None, hurried: bool = False
    ) -> Reading:
        """A quick look settles most rolls. Unless hurried, the rest get a better one."""
        namings: list[Naming] = []
        if hurried or self.profile.inventory is not None:  # with no inventory, no quick look is beyond doubt
            spots = self.candidates(image, [spot for spot in found.spots if spot.score > _PLAIN_SPOT], area)
            namings = self.name(self.look(image, spots, found, careful=False))
        if not hurried and not self.beyond_doubt(namings):
            namings = self.name(self.look_again(image, found, area))
        height, width = image.shape[:2]
        pieces = sorted((self._piece(image, naming, namings) for naming in namings), key=lambda p: (p.x, p.y))
        return Reading(tuple(pieces), self.profile.piece_count, width, height)

    def beyond_doubt(self, pieces: Sequence[Naming] | Sequence[Piece]) -> bool:
        least = self.judge.limits.sure_at_a_glance
        sure = [piece.label not in (UNCLEAR, EDGE) and piece.confidence > least for piece in pieces]
        return self.profile.inventory is not None and len(sure) == self.profile.piece_count and all(sure)

    def candidates(self, image: np.ndarray, spots: Sequence[Spot], area: Area | None) -> list[Spot]:
        area, (height, width) = area or Area(), image.shape[:2]
        inside = [
            s
            for s in spots
            if area.left <= s.x / width <= area.right and area.top <= s.y / height <= area.bottom
        ]
        if self.profile.inventory is None:
            return inside
        return sorted(inside, key=lambda spot: -spot.score * (0.1 + spot.half_apple))[:_MOST_THINGS]

    def look_again(self, image: np.ndarray, found: Segmentation, area: Area | None) -> Scene | None:
        closer = segment(image, found.scale * max(image.shape[:2]) * _SECOND_LOOK_ZOOM)
        spots = sorted(found.spots + closer.spots, key=lambda spot: -spot.score)
        apart: list[Spot] = []
        for spot in spots:
            if all(np.hypot(spot.x - other.x, spot.y - other.y) > 0.3 * other.radius for other in apart):
                apart.append(spot)
        rough = self._worth_matching(sight(image, self.candidates(image, apart, area)), careful=True)
        return self.look(image, [seen.recentred(_MOST_DRIFT) for seen in rough], found, careful=True)

    def look(
        self, image: np.ndarray, spots: Sequence[Spot], found: Segmentation, careful: bool
    ) -> Scene | None:
        seen = self._worth_matching(sight(image, spots, careful), careful)
        if not seen:
            return None
        faces = [one.face(image) for one in seen]
        vectors, plain = run_faces(faces)
        vectors = self._with_near_misses(image, seen, vectors) if careful else vectors[:, None]
        hands = np.array([found.hand_share(one.spot.x, one.spot.y, 0.3 * one.radius) for one in seen])
        return Scene(seen, vectors, plain, colours(faces), hands, image.shape[1], image.shape[0])

    def _worth_matching(self, seen: Sequence[Sighting], careful: bool) -> list[Sighting]:
        """A careful look gives bold spots of any shape a chance. Taught pieces may have any shape."""
        return distinct(
            one
            for one in seen
            if self.profile.inventory is None
            or self.judge.piece_shaped(one)
            or (careful and one.spot.score > CONFIDENT)
        )

    def _with_near_misses(
        self, image: np.ndarray, seen: Sequence[Sighting], vectors: np.ndarray
    ) -> np.ndarray:
        """A face that half matches has often been straightened badly, so it gets more tries."""
        tries = np.repeat(vectors[:, None], 1 + len(NEAR_MISSES), axis=1)
        best = likeness(vectors, self.judge.entries).max(1, initial=0)
        for index, one in enumerate(seen):
            if 0.35 < best[index] < 0.85 and second_opinion(one)[Pose.NOTHING] < 0.3:
                tries[index, 1:] = run_faces(one.near_misses(image))[0]
        return tries

    def name(self, scene: Scene | None) -> list[Naming]:
        return decode(self.judge.weigh(scene), self.profile.inventory, self.judge.limits) if scene else []

    def _piece(self, image: np.ndarray, naming: Naming, everyone: Sequence[Naming]) -> Piece:
        seen, doubt = naming.evidence.seen, None
        if naming.label == UNCLEAR:
            others = [other.evidence.seen for other in everyone]
            doubt = doubt_about(image, naming.evidence, others, self.judge.limits.least_likeness)
        x, y = (
            seen.centre if naming.label in (WHOLE, EDGE) or seen.legible < 0.4 else seen.face_centre
        ).tolist()
        return Piece(x, y, seen.radius, naming.label, naming.confidence, doubt)
