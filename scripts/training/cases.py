"""Cases to fit the evidence on: the reader's own scenes of labelled pictures, and the truth."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np

from granny_cv.game.faces import HALF, INVENTORY, PICTURES, WHOLE
from granny_cv.reading import EDGE, IGNORE, UNCLEAR, Piece
from granny_cv.storage.labels import TEST, MarkedPhoto
from granny_cv.storage.profiles import BUILTIN, load_profile
from granny_cv.storage.reports import MarkedSet
from granny_cv.tracking.memory import TableMemory
from granny_cv.tracking.thrown import read_throw
from granny_cv.vision.calibration import from_marked
from granny_cv.vision.calibration.laying_out import CalibrationPhoto
from granny_cv.vision.calibration.photos import tokens_in
from granny_cv.vision.detector import CONFIDENT, Detection
from granny_cv.vision.gallery import references, sample_of
from granny_cv.vision.models import Models
from granny_cv.vision.pose import estimate_poses
from granny_cv.vision.profile import CALIBRATION, CORRECTION, Profile
from granny_cv.vision.reader import Findings, Reader
from granny_cv.vision.registration import Snapshot
from granny_cv.vision.scene import Scene
from granny_cv.vision.things import Inspection
from scripts.evaluation.evenings import Evening
from scripts.synth.games import Mark, Photo
from scripts.synth.homes import Album
from scripts.synth.paint import Rng

_NEAR = 0.7  # radii between a mark and its thing
# Shares of watched rolls. They are guesses: no renderer shows a family's habits.
_PIECE_LEFT_LYING, _PIECE_LATER, _TOKEN_LATER = 0.01, 0.1, 0.25
_RESHUFFLES = 2


@dataclass(frozen=True)
class Truth:
    """One piece. Any of `outcomes` is right for it."""

    x: float
    y: float
    radius: float
    outcomes: frozenset[str]


@dataclass(frozen=True, eq=False)
class Case:
    """`right` (things, outcomes) marks what is true of each thing. It is all true where nobody knows."""

    scene: Scene
    right: np.ndarray


def of_an_album(rng: Rng, models: Models, album: Album, stranger: Album) -> Iterator[Case]:
    """Each roll with the set's own profile and, now and then, with one that knows less."""
    own = _taught(rng, models, album.faces, album.domes)
    reader, is_of_stand_ins = Reader(own, models.folder), any(m["stand_in"] for m in album.faces.pieces)
    lesser, known = _lesser(rng, models, own, None if is_of_stand_ins else stranger)
    other = reader.with_profile(lesser)
    for roll in album.rolls:
        picture = reader.inspect(roll.image())
        yield from _passes(reader, picture, _truths(roll.pieces))
        if rng.random() < 0.5:
            yield from _passes(other, picture, _truths(roll.pieces, known))


def of_an_evening(rng: Rng, models: Models, evening: Evening) -> Iterator[Case]:
    """With the table's memory. Sometimes a piece is left lying, or a thing comes after the throw."""
    reader, memory = Reader(_taught(rng, models, evening.faces, evening.domes), models.folder), TableMemory()

    def look(image: np.ndarray) -> Findings:
        picture = reader.inspect(image)
        seen = memory.recall(Snapshot(image), picture.detections, realign=True)
        found = read_throw(reader, picture, seen, hurried=False)
        memory.remember(seen, found.reading.pieces if found.beyond_doubt else (), np.eye(3))
        return found

    for bare, roll in evening.rounds:
        image, habit = roll.image(), rng.random()
        if bare:
            look(_with_one_of(rng, bare.image(), image, roll) if habit < _PIECE_LEFT_LYING else bare.image())
            if habit > 1 - _PIECE_LATER:
                look(_with_one_of(rng, image, bare.image(), roll))
        yield from _case(look(image), _truths(roll.pieces))
        if rng.random() < _TOKEN_LATER:
            later = _with_a_token(rng, image, reader.inspect(image).detections, roll)
            yield from _case(look(later), _truths(roll.pieces))


def of_a_real_set(rng: Rng, models: Models, marked: MarkedSet) -> Iterator[Case]:
    """The reader's own labels count as unknown."""
    photos = [photo.only_checked() for photo in marked.photos]
    pictures: dict[Path, Inspection] = {}
    for profile, lessons in [(marked.profile, [])] if marked.profile else _teachings(rng, models, photos):
        reader = Reader(profile, models.folder)
        for photo in (photo for photo in photos if photo not in lessons and (photo.complete or photo.pieces)):
            if photo.path not in pictures:
                pictures[photo.path] = reader.inspect(photo.load())
            pieces = [piece for piece in photo.pieces if piece.label != IGNORE or not photo.complete]
            truths = [_marked(piece, reader.gallery.labels) for piece in pieces]
            yield from _passes(reader, pictures[photo.path], truths, photo.complete)


def _teachings(
    rng: Rng, models: Models, photos: Sequence[MarkedPhoto]
) -> Iterator[tuple[Profile, list[MarkedPhoto]]]:
    """A set taught as its labels say, and then from other choices of photos."""
    usual = [photo for photo in photos if photo.role != TEST]
    for lessons in (usual, *(_other_lessons(rng, photos, len(usual)) for _ in range(_RESHUFFLES))):
        if _faces(lessons):
            profile = from_marked(((p.load(), p.pieces) for p in lessons), models.folder)
            yield profile, lessons
            if (flat := tuple(one for one in profile.samples if one.label != EDGE)) != profile.samples:
                yield replace(profile, samples=flat), lessons  # most sets are taught no piece on edge


def _other_lessons(rng: Rng, photos: Sequence[MarkedPhoto], least: int) -> list[MarkedPhoto]:
    """They show every face, as a calibration does."""
    lessons: list[MarkedPhoto] = []
    for photo in (photos[at] for at in rng.permutation(len(photos))):
        if len(lessons) < least or _faces([photo]) - _faces(lessons):
            lessons.append(photo)
    return lessons


def _faces(photos: Iterable[MarkedPhoto]) -> set[str]:
    return {piece.label for photo in photos for piece in photo.pieces} - {EDGE, UNCLEAR, IGNORE}


def _passes(
    reader: Reader, picture: Inspection, truths: Sequence[Truth], complete: bool = True
) -> Iterator[Case]:
    first = reader.examine(picture, hurried=True)
    yield from _case(first, truths, complete)
    if not (first.beyond_doubt and reader.profile.inventory):
        yield from _case(reader.examine(picture), truths, complete)


def _case(found: Findings, truths: Sequence[Truth], complete: bool = True) -> Iterator[Case]:
    """Each piece goes to the nearest thing. A second sight of it is no piece."""
    if not found.testimony:
        return
    scene = found.testimony.scene
    outcomes = np.array(scene.outcomes)
    right = np.tile((outcomes == IGNORE) | (not complete), (len(scene.things), 1))
    apart = np.array([np.hypot(*(scene.centres - [one.x, one.y]).T) / one.radius for one in truths])
    while apart.min(initial=1) < _NEAR:
        piece, thing = divmod(int(apart.argmin()), apart.shape[1])
        right[thing] = np.isin(outcomes, list(truths[piece].outcomes))
        apart[piece], apart[:, thing] = 1, 1
    yield Case(replace(scene), right)  # without what the scene has cached


def _marked(piece: Piece, labels: Sequence[str]) -> Truth:
    outcomes = [piece.label] if piece.label in (*labels, EDGE, IGNORE) else [UNCLEAR, IGNORE]
    outcomes += [*labels, EDGE] * (piece.label == UNCLEAR)
    return Truth(piece.x, piece.y, piece.radius, frozenset(outcomes))


def _truths(marks: Iterable[Mark], known: Iterable[str] = (WHOLE, HALF, *PICTURES)) -> list[Truth]:
    """`known` are the faces that the profile truly teaches. Anybody's domes and halves may be named."""
    truths = []
    for mark in marks:
        label = mark["label"]
        outcomes = {label} if label in (*known, WHOLE, HALF, EDGE) else {UNCLEAR}
        outcomes |= {IGNORE} if mark["visible"] < 0.35 else set()
        outcomes |= {EDGE} if 52 < mark["tilt"] < 128 else set()
        truths.append(Truth(mark["outline_x"], mark["outline_y"], mark["radius"], frozenset(outcomes)))
    return truths


def _taught(rng: Rng, models: Models, faces: Photo, domes: Photo) -> Profile:
    """From the true marks, so that sets which calibration refuses are fitted on too."""
    samples, images = [], (faces.image(), domes.image())
    for photo, image in zip((faces, domes), images, strict=True):
        marks = [Detection(mark["outline_x"], mark["outline_y"], mark["radius"]) for mark in photo.pieces]
        pieces = estimate_poses(models, image, marks)
        samples += [
            sample_of(image, seen, mark["label"], CALIBRATION)
            for seen, mark in zip(pieces, photo.pieces, strict=True)
        ]
    if rng.random() < 0.7:
        samples += tokens_in(
            CalibrationPhoto(models, images[1], images[0]), pieces, references(models, samples)
        )
    return Profile(tuple(samples), dict(INVENTORY))


def _lesser(rng: Rng, models: Models, own: Profile, stranger: Album | None) -> tuple[Profile, set[str]]:
    """A profile that lacks a picture, is of another set, or has had a few answers; and the faces it knows."""
    kind, lost = rng.random(), str(rng.choice(PICTURES))
    if kind < 0.15 or stranger is None:
        kept = tuple(one for one in own.samples if one.label != lost)
        return replace(own, samples=kept), {WHOLE, HALF, *PICTURES} - {lost}
    if kind < 0.3:
        return _taught(rng, models, stranger.faces, stranger.domes), set()
    share = rng.choice([0, 0.5, 1])
    shown = {
        one.label: one for one in own.samples if rng.random() < (share if one.label in PICTURES else 0.06)
    }
    answers = [replace(one, origin=CORRECTION) for one in shown.values()]
    return load_profile(BUILTIN).with_samples(answers), {WHOLE, HALF, *shown}


def _with_one_of(rng: Rng, image: np.ndarray, source: np.ndarray, roll: Photo) -> np.ndarray:
    """The image, with the place of one of the roll's pieces taken from `source`."""
    mark = roll.pieces[rng.integers(len(roll.pieces))]
    return _patched(image, source, mark["outline_x"], mark["outline_y"], 1.3 * mark["radius"])


def _with_a_token(rng: Rng, image: np.ndarray, found: Sequence[Detection], roll: Photo) -> np.ndarray:
    """The image, with a copy of the thing that could best pass for a piece put down near the roll."""
    pieces = np.array([(mark["outline_x"], mark["outline_y"]) for mark in roll.pieces])

    def is_clear(x: float, y: float, radius: float) -> bool:
        return bool(np.hypot(*(pieces - [x, y]).T).min() > 2.5 * radius)

    others = [one for one in found if one.score > CONFIDENT and is_clear(one.x, one.y, one.radius)]
    if not (token := max(others, key=lambda one: one.half_apple, default=None)):
        return image
    spots = pieces.mean(0) + rng.normal(0, 4 * token.radius, (20, 2))
    x, y = next((spot for spot in spots if is_clear(spot[0], spot[1], token.radius)), (token.x, token.y))
    moved = cv2.warpAffine(image, np.array([[1, 0, x - token.x], [0, 1, y - token.y]]), image.shape[1::-1])
    return _patched(image, moved, x, y, 1.15 * token.radius)


def _patched(image: np.ndarray, source: np.ndarray, x: float, y: float, radius: float) -> np.ndarray:
    patch = cv2.circle(np.zeros(image.shape[:2], np.uint8), (round(x), round(y)), round(radius), 1, -1)
    return np.where(patch[..., None] > 0, source, image)
