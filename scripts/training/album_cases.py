"""Cases from a generated home, with each kind of profile that a family can come to have."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from granny_cv.game.faces import HALF, INVENTORY, PICTURES, WHOLE
from granny_cv.reading import EDGE, IGNORE, UNCLEAR
from granny_cv.storage.profiles import BUILTIN, load_profile
from granny_cv.vision.calibration.laying_out import CalibrationPhoto
from granny_cv.vision.calibration.photos import tokens_in
from granny_cv.vision.candidates import Inspection
from granny_cv.vision.detector import Detection, side_for
from granny_cv.vision.encoder import Candidate, encode
from granny_cv.vision.gallery import Gallery, references, sample_of
from granny_cv.vision.models import Models
from granny_cv.vision.profile import CALIBRATION, CORRECTION, Profile, Sample
from scripts.synth.games import Mark, Photo
from scripts.synth.homes import Album
from scripts.synth.paint import Rng
from scripts.training.cases import Case, Truth, case, looked_at, matched

_FACES = (WHOLE, HALF, *PICTURES)
_ANSWERED_ROLLS = 3  # the first so many give the answers, and the rest are read with them
_WITH_TOKENS = 0.75  # the share of calibrations that keep samples of what else lies there
_SLIPS = 0.1  # the share of answers that are wrong: a guess, and on the high side


@dataclass(frozen=True)
class Taught:
    """`known` are the faces that the profile truly teaches. Nobody could tell the `muddled` ones apart."""

    profile: Profile
    known: Sequence[str] = _FACES
    muddled: Sequence[str] = ()
    is_another_set: bool = False


def of_albums(rng: Rng, models: Models, albums: Sequence[Album]) -> Iterator[Case]:
    stranger = None
    for album in albums:
        own = calibrated(rng, models, album)
        gallery = Gallery(models, own)
        pictures = [Inspection(models, roll.image(), side_for(gallery.usual_radius)) for roll in album.rolls]
        rolls = list(zip(album.rolls, pictures, strict=True))
        answers = [one for roll in rolls[:_ANSWERED_ROLLS] for one in true_answers(rng, gallery, *roll)]
        is_of_stand_ins = any(mark["stand_in"] for mark in album.faces.pieces)
        other = _otherwise_taught(rng, own, answers, stranger, is_of_stand_ins)
        other_gallery, stranger = Gallery(models, other.profile), own
        for at, (roll, picture) in enumerate(rolls):
            faces = looked_at(rng, gallery, picture, twice=rng.random() < 0.5)
            yield from case(gallery, picture, faces, truths(roll.pieces, Taught(own)))
            if at >= _ANSWERED_ROLLS:
                yield from case(other_gallery, picture, faces, truths(roll.pieces, other))


def calibrated(rng: Rng, models: Models, album: Album) -> Profile:
    """From the true marks, so that sets which calibration refuses are fitted on too."""
    samples = []
    for photo, most in ((album.faces, 8), (album.domes, rng.choice([2, 3, 8], p=[0.25, 0.3, 0.45]))):
        image, marks = photo.image(), photo.pieces
        found = encode(models, image, [Detection(m["outline_x"], m["outline_y"], m["radius"]) for m in marks])
        samples += [
            sample_of(image, one, m["label"], CALIBRATION) for one, m in zip(found, marks, strict=True)
        ][:most]
    if rng.random() < _WITH_TOKENS:
        domes = CalibrationPhoto(models, image, album.faces.image())
        samples += tokens_in(domes, found, references(models, samples))
    return Profile(tuple(samples), dict(INVENTORY))


def true_answers(rng: Rng, gallery: Gallery, roll: Photo, picture: Inspection) -> Iterator[Sample]:
    """What the players could truly say of the things that lie in plain view."""

    def is_fair(seen: Candidate) -> bool:
        return min(seen.visible, seen.legible) > 0.6

    faces = looked_at(rng, gallery, picture, twice=False)
    marks = [Truth(m["outline_x"], m["outline_y"], m["radius"], [m["label"]]) for m in roll.pieces]
    for face, mark in zip(faces, matched(faces, marks), strict=True):
        [label] = mark.outcomes if mark else [IGNORE]
        if label != EDGE and (
            is_fair(face.candidate) if mark else face.candidate.half_apple > rng.random() - 0.3
        ):
            yield sample_of(picture.image, face.candidate, label, CORRECTION)


def _otherwise_taught(
    rng: Rng, own: Profile, answers: list[Sample], stranger: Profile | None, is_of_stand_ins: bool
) -> Taught:
    answers, kind = [answers[at] for at in rng.permutation(len(answers))], rng.random()
    if kind < 0.08 and stranger:
        return Taught(stranger, (), is_another_set=True)
    if kind < 0.2:  # a picture that was never shown
        kept = tuple(one for one in own.samples if one.label != PICTURES[0])
        return Taught(
            replace(own, samples=kept, inventory=own.inventory if rng.random() < 0.5 else None), _known(kept)
        )
    if kind < 0.28:  # two names were swapped, and the players have begun to put that right
        pair = sorted(PICTURES, key=lambda label: -sum(one.label == label for one in answers))[:2]
        said = [one for one in answers if one.label in pair]
        muddled = [label for label in pair if label not in _known(said)]
        return Taught(own.with_names_swapped(*pair).with_samples(said), muddled=muddled)
    if kind < 0.58 and not is_of_stand_ins:  # no calibration
        share, start = rng.choice([0, 0.5, 1, 1]), load_profile(BUILTIN) if rng.random() < 0.75 else Profile()
        firsts = {one.label: one for one in answers if one.label in PICTURES and rng.random() < share}
        said = [*firsts.values(), *(one for one in answers[:6] if rng.random() < 0.3 * share)]
        said = [*dict.fromkeys(said)]
        slips = [
            slipped(rng, one) for one in answers[-1:] if one.label in (WHOLE, HALF) and rng.random() < _SLIPS
        ]
        return Taught(start.with_samples(said + slips), (WHOLE, HALF, *_known(said)))
    if kind < 0.63:  # only the pictures, as the printable faces' profile has
        return Taught(
            replace(
                own, samples=tuple(one for one in own.samples if one.label in PICTURES or is_of_stand_ins)
            )
        )
    said = [*answers[: rng.integers(1, 4)], *[one for one in answers[3:] if one.label == IGNORE][:2]]
    return Taught(own.with_samples(slipped(rng, one) if rng.random() < 2 * _SLIPS else one for one in said))


def _known(samples: Sequence[Sample]) -> list[str]:
    return [one.label for one in samples]


def slipped(rng: Rng, answer: Sample) -> Sample:
    return replace(answer, label=str(rng.choice([*_FACES, IGNORE])))


def truths(marks: Sequence[Mark], taught: Taught) -> list[Truth]:
    found = []
    for mark in marks:
        label = mark["label"]
        outcomes = {label} if label in (*taught.known, EDGE) else {UNCLEAR}
        if taught.is_another_set:  # anything will do but a wrong name
            outcomes |= {IGNORE, EDGE} | ({label} & {WHOLE, HALF} if not mark["stand_in"] else set())
        outcomes |= {*PICTURES, UNCLEAR} if label in taught.muddled else set()
        outcomes |= {IGNORE, UNCLEAR} if mark["visible"] < 0.3 else set()
        outcomes |= {EDGE} if 52 < mark["tilt"] < 128 else set()
        found.append(Truth(mark["outline_x"], mark["outline_y"], mark["radius"], outcomes))
    return found
