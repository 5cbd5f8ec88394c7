"""Cases from real photos of stand-ins: under their own names, and playing the game's faces."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from granny_cv.game.faces import HALF, INVENTORY, PICTURES, WHOLE
from granny_cv.reading import EDGE, IGNORE, NOT_FACES, UNCLEAR, Piece
from granny_cv.storage.labels import MarkedPhoto
from granny_cv.storage.reports import MarkedSet
from granny_cv.vision.calibration import from_marked
from granny_cv.vision.candidates import Inspection
from granny_cv.vision.detector import side_for
from granny_cv.vision.faces import Face
from granny_cv.vision.gallery import Gallery
from granny_cv.vision.models import Models
from granny_cv.vision.profile import Profile
from scripts.synth.paint import Rng
from scripts.training.cases import Case, Truth, another_light, case, looked_at, matched

_TEACHINGS, _CASTS, _VIEWS = 4, 4, 3  # choices of photos to teach; of who plays which face; looks at a photo
_MOST_CANDIDATES = 20


def of_a_real_set(rng: Rng, models: Models, marked: MarkedSet) -> Iterator[Case]:
    """The reader's own labels count as unknown. A report brings its own profile, and needs no lessons."""
    photos = [photo.only_checked() for photo in marked.photos]
    views: dict[tuple[int, int], tuple[Inspection, list[Face]]] = {}
    for _ in range(1 if marked.profile else _TEACHINGS):
        lessons = [] if marked.profile else _lessons(rng, photos)
        profile = marked.profile or from_marked(((one.load(), one.pieces) for one in lessons), models.folder)
        if not profile.labels:
            return
        whole_set = Gallery(models, profile)
        casts = 0 if marked.profile else _CASTS
        for cast in (None, None, *(_cast(rng, profile.labels) for _ in range(casts))):
            gallery = Gallery(models, _recast(rng, profile, cast)) if cast else whole_set
            for at, photo in enumerate(photos):
                if photo in lessons:
                    continue
                if (key := (at, int(rng.integers(_VIEWS)))) not in views:
                    image = another_light(rng)(photo.load()) if key[1] else photo.load()
                    picture = Inspection(models, image, side_for(whole_set.usual_radius))
                    views[key] = picture, looked_at(rng, whole_set, picture, twice=True)
                picture, faces = views[key]
                truths = [_truth(piece, cast or {}, gallery) for piece in photo.pieces]
                yield from case(
                    gallery, picture, _some(rng, faces, truths, bool(cast)), truths, photo.complete
                )


def _lessons(rng: Rng, photos: Sequence[MarkedPhoto]) -> list[MarkedPhoto]:
    """They show every face, as a calibration does."""
    lessons: list[MarkedPhoto] = []
    least = rng.integers(1, 3)
    for photo in (photos[at] for at in rng.permutation(len(photos))):
        if len(lessons) < least or _faces([photo]) - _faces(lessons):
            lessons.append(photo)
    return lessons


def _faces(photos: Iterable[MarkedPhoto]) -> set[str]:
    return {piece.label for photo in photos for piece in photo.pieces} - set(NOT_FACES)


def _cast(rng: Rng, labels: Sequence[str]) -> dict[str, str]:
    """The face that each of some stand-ins plays."""
    return dict(zip(rng.permutation(labels).tolist(), (WHOLE, HALF, *PICTURES), strict=False))


def _recast(rng: Rng, profile: Profile, cast: Mapping[str, str]) -> Profile:
    parts = {**cast, IGNORE: IGNORE} | ({EDGE: EDGE} if rng.random() < 0.3 else {})
    samples = tuple(replace(one, label=parts[one.label]) for one in profile.samples if one.label in parts)
    return Profile(samples, dict(INVENTORY))


def _truth(piece: Piece, cast: Mapping[str, str], gallery: Gallery) -> Truth:
    label = cast.get(piece.label, "") if cast and piece.label not in NOT_FACES else piece.label
    outcomes = (
        gallery.outcomes if label == UNCLEAR else [label] if label in gallery.outcomes else [UNCLEAR, IGNORE]
    )
    return Truth(piece.x, piece.y, piece.radius, outcomes)


def _some(rng: Rng, faces: list[Face], truths: Sequence[Truth], is_a_roll: bool) -> list[Face]:
    """In a roll, few of the stand-ins that play no face are on the table."""
    is_spare = [one is not None and one.outcomes == [UNCLEAR, IGNORE] for one in matched(faces, truths)]
    kept = [one for one, spare in zip(faces, is_spare, strict=True) if not spare or rng.random() < 0.1]
    return [
        kept[at]
        for at in rng.permutation(len(kept))[: rng.integers(10, 15) if is_a_roll else _MOST_CANDIDATES]
    ]
