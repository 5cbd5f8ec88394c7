"""Cases that show the classifier how far to believe an answer that the calibration speaks against.

Most such answers are slips. Some put right a calibration in which two names were swapped.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from granny_cv.game.faces import PICTURES
from granny_cv.vision.candidates import Inspection
from granny_cv.vision.detector import side_for
from granny_cv.vision.gallery import Gallery
from granny_cv.vision.models import Models
from granny_cv.vision.profile import Profile, Sample
from scripts.synth.homes import Album
from scripts.synth.paint import Rng
from scripts.training.album_cases import Taught, calibrated, slipped, true_answers, truths
from scripts.training.cases import Case, another_light, case, looked_at

_ANSWERS, _PROFILES, _ROLLS = 3, 8, 3  # for a home; and the rolls that each profile reads


def of_lessons(rng: Rng, models: Models, albums: Sequence[Album]) -> Iterator[Case]:
    """An answer shares its light with the rolls that follow, and so often matches them best."""
    for album in albums:
        own, light = calibrated(rng, models, album), another_light(rng, rng.choice([0.5, 2.5]))
        gallery = Gallery(models, own)
        side = side_for(gallery.usual_radius)
        rolls = [(roll, Inspection(models, light(roll.image()), side)) for roll in album.rolls]
        answers = [one for roll in rolls for one in true_answers(rng, gallery, *roll)]
        answers = [answers[at] for at in rng.permutation(len(answers))]
        labels = [one.label for one in answers if one.label in PICTURES][:2] + [
            one.label for one in answers[:2]
        ]
        for label in rng.choice(labels, _PROFILES) if labels else ():
            taught = _taught(rng, own, [one for one in answers if one.label == label][:_ANSWERS])
            with_lessons = Gallery(models, taught.profile)
            showing = sorted(
                rolls, key=lambda each: rng.random() - any(m["label"] == label for m in each[0].pieces)
            )
            for roll, picture in showing[:_ROLLS]:
                faces = looked_at(rng, gallery, picture, twice=False)
                yield from case(with_lessons, picture, faces, truths(roll.pieces, taught))


def _taught(rng: Rng, own: Profile, alike: Sequence[Sample]) -> Taught:
    """`alike` are true answers about one kind of thing."""
    first, *later = alike
    if first.label in PICTURES and rng.random() < 0.3:
        other = str(rng.choice([label for label in PICTURES if label != first.label]))
        said = [first, *later[: rng.choice(3, p=[0.3, 0.5, 0.2])]]
        return Taught(own.with_names_swapped(first.label, other).with_samples(said), muddled=[other])
    slip = first if rng.random() < 0.15 else slipped(rng, first)
    return Taught(own.with_samples([slip, *later[: rng.choice(3, p=[0.5, 0.4, 0.1])]]))
