"""Cases for the classifier: what the other networks make of rendered rolls, beside the truth."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from granny_cv.game.faces import HALF, INVENTORY, PICTURES, WHOLE
from granny_cv.reading import EDGE, IGNORE, UNCLEAR
from granny_cv.vision.calibration.laying_out import CalibrationPhoto
from granny_cv.vision.calibration.photos import tokens_in
from granny_cv.vision.candidates import Candidate, Inspection, Scene, distinct_candidates
from granny_cv.vision.classifier import OTHERS, STRAY
from granny_cv.vision.crops import turn
from granny_cv.vision.detector import Detection, side_for, sigmoid
from granny_cv.vision.features import Features, features
from granny_cv.vision.gallery import Gallery, Reference, References, references, sample_of
from granny_cv.vision.models import Models
from granny_cv.vision.outputs import Pose
from granny_cv.vision.overlay import Face
from granny_cv.vision.pose import distinct, estimate_poses
from granny_cv.vision.profile import CALIBRATION, CORRECTION, PLAY
from granny_cv.vision.tokens import token_samples
from scripts.synth.games import Mark
from scripts.synth.homes import HEIGHT, WIDTH, Album
from scripts.synth.paint import Rng
from scripts.synth.webcam import at_dusk

Case = tuple[Features, np.ndarray]  # with the index of each thing's true output
_MOST_THINGS = 26
_DIM_HOMES = 0.25
_NO_FACE = Face(np.empty(0), np.empty(0))  # no feature needs the pixels, and they would fill the memory


@dataclass(frozen=True)
class CachedRoll:
    """Each thing at a glance and, if doubtful, scrutinised. The first `promising` need no search."""

    marks: list[Mark]
    glances: list[Candidate]
    scrutinies: list[Candidate]
    promising: int


@dataclass(frozen=True)
class CachedAlbum:
    """`learned` comes from the first roll."""

    taught: list[Reference]
    learned: list[Reference]
    rolls: list[CachedRoll]


def cached(rng: Rng, models: Models, album: Album) -> CachedAlbum:
    """The set is taught from its true marks, so that sets which calibration refuses are trained on too."""
    dim, across = rng.random() < _DIM_HOMES, WIDTH / album.faces.pieces[0]["radius"]
    faces, domes, *images = (
        at_dusk(rng, photo.image(), 0.85 * dim, across) for photo in (album.faces, album.domes, *album.rolls)
    )
    samples = []
    for photo, image in ((album.faces, faces), (album.domes, domes)):
        pieces = estimate_poses(models, image, _marked(photo.pieces))
        samples += [
            sample_of(image, s, m["label"], CALIBRATION) for s, m in zip(pieces, photo.pieces, strict=True)
        ]
    side = side_for(float(np.median([sample.radius for sample in samples])))
    samples += tokens_in(CalibrationPhoto(models, domes, faces), pieces, references(models, samples))
    taught = references(models, samples)
    rolls = [
        _cached_roll(Inspection(models, image, side), photo.pieces, Gallery(taught, INVENTORY))
        for photo, image in zip(album.rolls, images, strict=True)
    ]
    learned = _learned(models, images[0], rolls[0], taught)
    slim = [[replace(one, face=_NO_FACE) for one in each] for each in (taught, learned)]
    return CachedAlbum(slim[0], slim[1], rolls)


def _marked(marks: Sequence[Mark]) -> list[Detection]:
    return [Detection(mark["outline_x"], mark["outline_y"], mark["radius"]) for mark in marks]


def _cached_roll(picture: Inspection, marks: list[Mark], gallery: Gallery) -> CachedRoll:
    first = [one for one in picture.detections if gallery.promising(one)]
    later = [one for one in picture.detections + picture.overlooked if one not in first]
    if not first + later:  # as with the smoke recipe's detector, which must still yield some cases
        first = _marked(marks)
    later.sort(key=lambda one: -one.score * (0.1 + one.half_apple))
    seen = distinct(filter(gallery.piece_shaped, picture.poses(first + later[:24])))
    plain = {one for one in seen if one.detection in first and gallery.piece_shaped(one, plainly=True)}
    glances = picture.glance(sorted(seen, key=lambda one: one not in plain)[: len(plain) + _MOST_THINGS])
    doubtful = [one for at, one in enumerate(glances) if one.estimate.chances.max() < 0.98 or at % 4 == 0]
    closer = dict(zip(doubtful[:16], picture.scrutinise(doubtful[:16]), strict=True))
    return CachedRoll(
        marks,
        [replace(one, face=_NO_FACE) for one in glances],
        [replace(closer.get(one, one), face=_NO_FACE) for one in glances],
        len(plain),
    )


def _learned(models: Models, image: np.ndarray, roll: CachedRoll, taught: References) -> References:
    labelled = list(
        zip(true_labels(roll.glances, roll.marks), (one.estimate for one in roll.glances), strict=True)
    )
    pieces = {label: seen for label, seen in labelled if label not in (STRAY, EDGE) and seen.legible > 0.85}
    strays = [seen for label, seen in labelled if label == STRAY and seen.detection.score > 0.4]
    tokens = token_samples(models, image, strays, References(r for r in taught if r.label == IGNORE), PLAY, 4)
    return references(
        models, [*(sample_of(image, seen, label, PLAY) for label, seen in pieces.items()), *tokens]
    )


def true_labels(candidates: Sequence[Candidate], marks: Sequence[Mark]) -> list[str]:
    """Each piece goes to the nearest thing. A second detection of it is a stray."""
    centres = np.array([one.estimate.centre for one in candidates]).reshape(-1, 2)
    apart = np.array(
        [np.hypot(*(centres - [m["outline_x"], m["outline_y"]]).T) / m["radius"] for m in marks]
    ).reshape(len(marks), len(candidates))
    labels = [STRAY] * len(candidates)
    while apart.min(initial=1) < 0.6:
        mark, thing = np.unravel_index(apart.argmin(), apart.shape)
        labels[thing] = marks[int(mark)]["label"]
        apart[mark], apart[:, thing] = 1, 1
    return labels


def _unfamiliar(
    rng: Rng, candidates: Sequence[Candidate], strength: float, bias: np.ndarray
) -> list[Candidate]:
    """The networks are less sure, and less right, on real photos than on the renders that taught them."""
    sharpness = 1 - 0.5 * strength * rng.random()
    fainter, blur = rng.uniform(0, 1.2) * strength, rng.uniform(0, 0.05) * strength
    slope, changed = rng.normal(0, 0.1 * strength, 3), []
    for one in candidates:
        seen, found = one.estimate, one.estimate.detection
        pose = (seen.pose + 1e-6) ** sharpness * np.exp(rng.normal(bias, 0.9 * strength))
        logits = np.log([(each + 1e-6) / (1 - each + 1e-6) for each in (found.score, found.half_apple)])
        score, half_apple = sigmoid(
            logits * [1, sharpness] - rng.normal([fainter, 0], strength * np.array([0.4, 1]))
        )
        found, up = replace(found, score=score, half_apple=half_apple), seen.up + slope
        seen = replace(seen, pose=pose / pose.sum(), detection=found, up=up / np.linalg.norm(up))
        embeddings = one.embeddings + rng.normal(0, blur * rng.uniform(0.5, 1.5), one.embeddings.shape[1])
        embeddings /= np.linalg.norm(embeddings, axis=1, keepdims=True)
        colour = one.colour + rng.normal(0, 0.04 * strength, (3, 1)) + rng.normal(0, 0.01 * strength, (3, 3))
        plain = one.plain * sharpness + rng.normal(0, 1.5 * strength)
        changed.append(
            replace(
                one,
                detection=found,
                estimate=seen,
                embeddings=embeddings.astype(np.float32),
                colour=colour,
                plain=plain,
            )
        )
    return changed


def _biased(entry: Reference, bias: np.ndarray) -> Reference:
    pose = entry.estimate.pose * np.exp(bias)
    return replace(entry, estimate=replace(entry.estimate, pose=pose / pose.sum()))


def _of_another_size(rng: Rng, one: Candidate) -> Candidate:
    """Like a cup or a bead in the pieces' paint, lying beside them."""
    scale, seen = np.exp(rng.uniform(0.38, 0.9) * rng.choice([-1, 1])), one.estimate
    shift = rng.uniform(3, 10) * seen.radius * turn(rng.uniform(0, 2 * np.pi))[0] * [1, 0.3]
    x, y = seen.centre + shift
    found = replace(seen.detection, x=x, y=y, radius=seen.detection.radius * scale)
    face_centre = seen.centre + shift + (seen.face_centre - seen.centre) * scale
    seen = replace(seen, detection=found, centre=seen.centre + shift, radius=seen.radius * scale)
    return replace(one, estimate=replace(seen, face_centre=face_centre, face_axes=seen.face_axes * scale))


def _any_stage(rng: Rng, roll: CachedRoll) -> list[tuple[Candidate, str]]:
    """Things as the reader has them at one of its stages, with their true labels."""
    careful = rng.choice([0, 0.5, 1])
    things = [pair[int(rng.random() < careful)] for pair in zip(roll.glances, roll.scrutinies, strict=True)]
    things = distinct_candidates(things if careful and rng.random() < 0.6 else things[: roll.promising])
    # Pieces are left out, so that it cannot learn to count to eight. That is decoding's job.
    # Strays are left out as the table's memory leaves them out.
    kept = {False: rng.choice([1, 0.85, 0.6]), True: rng.choice([1, 1, 1, 0.3])}
    labelled = zip(things, true_labels(things, roll.marks), strict=True)
    chosen = [(thing, label) for thing, label in labelled if rng.random() < kept[label == STRAY]]
    if chosen and rng.random() < 0.1:
        chosen.append((_of_another_size(rng, chosen[rng.integers(len(chosen))][0]), STRAY))
    return sorted(chosen, key=lambda each: each[1] == STRAY)[:_MOST_THINGS]


def _any_samples(
    rng: Rng, own: list[Reference], other: list[Reference], generic: list[Reference]
) -> tuple[list[Reference], set[str]]:
    """Samples to read a set with, and the labels that they truly teach."""
    kind, lost, every = rng.random(), str(rng.choice(PICTURES)), {WHOLE, HALF, *PICTURES}
    if kind < 0.8:
        return own, every
    if kind < 0.85:
        stranger = [one for one in other if one.label == lost and rng.random() < 0.3]
        return [one for one in own if one.label != lost] + stranger, every - {lost}
    if kind < 0.93:
        return other, set()
    shown = [one for one in own if rng.random() < 0.25 and one.label != IGNORE] if rng.random() < 0.4 else []
    corrections = [replace(one, origin=CORRECTION) for one in shown]
    return generic * (rng.random() < 0.8) + corrections, {one.label for one in shown}


def _of_stand_ins(roll: CachedRoll) -> bool:
    return all(mark["stand_in"] for mark in roll.marks)


def cases(
    rng: Rng, models: Models, album: CachedAlbum, other: CachedAlbum, generic: list[Reference]
) -> Iterator[Case]:
    """One for each roll. `generic` are the samples of the built-in profile."""
    for number, roll in enumerate(album.rolls):
        if not (labelled := _any_stage(rng, roll)):
            continue
        own = album.taught if rng.random() < 0.65 else [one for one in album.taught if one.label != IGNORE]
        own = own + album.learned if number and rng.random() < 0.25 else own
        entries, taught = _any_samples(rng, own, other.taught, generic)
        of_stand_ins = _of_stand_ins(roll)
        if not taught and (of_stand_ins or (entries is other.taught and _of_stand_ins(other.rolls[0]))):
            labelled = [(thing, STRAY) for thing, _ in labelled]
        elif not of_stand_ins:
            taught |= {WHOLE, HALF}
        strength = 1.4 * rng.random() if of_stand_ins else rng.random() ** 2
        bias = rng.normal(0, 1.3 * strength, len(Pose)) + np.eye(len(Pose))[Pose.DISC] * rng.normal(
            strength, 1
        )
        entries = [_biased(one, bias * rng.random()) for one in entries]
        gallery = Gallery(entries, INVENTORY)
        names = {label: label for label in taught}
        if len(taught) > 4 and rng.random() < (0.4 if of_stand_ins else 0.04):  # a set with no inventory
            names = {label: f"face {label}" for label in taught}
            gallery = Gallery([replace(one, label=names.get(one.label, one.label)) for one in entries], None)
        outputs = [*gallery.labels, *OTHERS]
        labels = [label if label in OTHERS else names.get(label, UNCLEAR) for _, label in labelled]
        answers = [outputs.index(label if label in outputs else UNCLEAR) for label in labels]
        scene = Scene(_unfamiliar(rng, [thing for thing, _ in labelled], strength, bias), WIDTH, HEIGHT)
        yield features(models, scene, gallery), np.array(answers)
