"""Make a profile from the two calibration photos, or from marked ones."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import numpy as np

from granny_cv.errors import GrannyError, Message
from granny_cv.game.faces import FACES, HALF, INVENTORY, PICTURES, PIECE_COUNT, WHOLE
from granny_cv.reading import IGNORE, UNCLEAR, Piece
from granny_cv.vision.calibration.checks import (
    check_not_domes,
    check_not_printed,
    check_sides,
    check_told_apart,
)
from granny_cv.vision.calibration.laying_out import CalibrationPhoto, in_rows, pieces_in_layout
from granny_cv.vision.calibration.marks import Marks, candidates_at, unnamed
from granny_cv.vision.calibration.refusal import CalibrationError, Side
from granny_cv.vision.encoder import Candidate
from granny_cv.vision.faces import embeddings
from granny_cv.vision.gallery import References, references, sample_of
from granny_cv.vision.models import Models, load_models
from granny_cv.vision.outputs import Shape
from granny_cv.vision.profile import CALIBRATION, MOST_IGNORED, Profile, Sample
from granny_cv.vision.teaching import encode_marks
from granny_cv.vision.tokens import spare_pieces, token_samples

_MOST_A_LABEL = 12  # marked samples; more would slow every start for little gain
_MOST_TOKENS = 10


def find_laid_out(
    image: np.ndarray, side: Side, count: int = PIECE_COUNT, marks: Marks | None = None
) -> tuple[Piece, ...]:
    """The pieces, unnamed: the top row from left to right, then the other."""
    models = load_models()
    pieces = pieces_in_layout(CalibrationPhoto(models, image), side, count, len(PICTURES), marks)
    if side == "faces":
        check_not_domes(references(models, (sample_of(image, one, UNCLEAR, CALIBRATION) for one in pieces)))
    ordered = in_rows(pieces, min(len(PICTURES), count)) or sorted(pieces, key=lambda seen: seen.centre[0])
    return unnamed(ordered)


def from_photos(
    faces: np.ndarray,
    domes: np.ndarray,
    order: Sequence[str] = PICTURES,
    halves: int = 4,
    models: str | Path | None = None,
    marks: Mapping[Side, Marks] | None = None,
) -> Profile:
    """`order` names the pictures in the top row, from the photo's left. `models` is as for a Reader."""
    photo = CalibrationPhoto(load_models(models), faces, domes)
    marks = marks or {}
    found = pieces_in_layout(photo, "faces", len(order) + halves, len(order), marks.get("faces"))
    pieces = in_rows(found, len(order))
    if pieces is None:
        raise CalibrationError(
            Message("no-two-rows", count=len(order)),
            "layout",
        )
    return _profile(photo.models, faces, pieces, [*order, *[HALF] * halves], domes, marks.get("domes"))


def check_names(faces: np.ndarray, named: Sequence[Piece]) -> None:
    """Raises CalibrationError if a plain half was named as a picture, or two pictures look the same."""
    models = load_models()
    seen = zip(candidates_at(models, faces, named), named, strict=True)
    check_told_apart(
        references(models, (sample_of(faces, one, piece.label, CALIBRATION) for one, piece in seen))
    )


def from_named(
    faces: np.ndarray, named: Sequence[Piece], domes: np.ndarray, marks: Marks | None = None
) -> Profile:
    """`named` are the pieces of `find_laid_out`, each with the label that the user gave it.

    `marks` are on the photo of the domes.
    """
    models = load_models()
    return _profile(
        models, faces, candidates_at(models, faces, named), [piece.label for piece in named], domes, marks
    )


def from_marked(
    photos: Iterable[tuple[np.ndarray, Sequence[Piece]]], models: str | Path | None = None
) -> Profile:
    """With only the game's own labels, the profile is the game's set. With others it has no inventory."""
    samples: list[Sample] = []
    taught: Counter[str] = Counter()
    for image, pieces in photos:
        marks = [piece for piece in pieces if piece.label != UNCLEAR]
        for mark, seen in zip(marks, encode_marks(load_models(models), image, marks), strict=True):
            taught[mark.label] += 1
            if taught[mark.label] <= _MOST_A_LABEL:
                samples.append(
                    sample_of(image, seen, mark.label, IGNORE if mark.label == IGNORE else CALIBRATION)
                )
    names = {sample.label for sample in samples if sample.shows_a_face}
    if not names:
        raise GrannyError("nothing-marked")
    return Profile(tuple(samples), dict(INVENTORY) if names <= set(FACES) else None)


def with_ignored(profile: Profile, image: np.ndarray) -> Profile:
    """The profile, told that the round things in this photo (tokens, coins, prints) are no pieces."""
    models = load_models()
    things = CalibrationPhoto(models, image).round_things()
    pieces = references(models, (sample for sample in profile.samples if sample.shows_a_face))
    # In a box of tokens a few can pass for pieces.
    if sum(spare_pieces(models, image, things, pieces)) > len(things) // 20:
        raise CalibrationError(Message("piece-among-ignored"), "layout")
    known = references(models, (sample for sample in profile.samples if sample.label == IGNORE))
    return profile.with_samples(token_samples(models, image, things, known, IGNORE, MOST_IGNORED // 3))


def tokens_in(photo: CalibrationPhoto, pieces: Sequence[Candidate], taught: References) -> list[Sample]:
    """What is in both photos is no piece. Nor is a flat thing that lies apart from them."""
    others = [
        one
        for one in photo.round_things()
        if all(math.dist(one.centre, p.centre) > 1.5 * p.radius for p in pieces)
    ]
    spare = spare_pieces(photo.models, photo.image, others, taught)
    tokens = [
        one
        for one, in_both, is_spare in zip(others, photo.in_both(others), spare, strict=True)
        if (in_both or one.shape[Shape.DISC] > 0.9) and not is_spare
    ]
    return token_samples(photo.models, photo.image, tokens, References(), IGNORE, _MOST_TOKENS)


def _profile(
    models: Models,
    faces: np.ndarray,
    pieces: Sequence[Candidate],
    labels: Sequence[str],
    domes: np.ndarray,
    marks: Marks | None,
) -> Profile:
    photo = CalibrationPhoto(models, domes, faces)
    turned = pieces_in_layout(photo, "domes", len(labels), marks=marks)
    flat = [sample_of(faces, seen, label, CALIBRATION) for seen, label in zip(pieces, labels, strict=True)]
    domed = [sample_of(domes, seen, WHOLE, CALIBRATION) for seen in turned]
    check_sides(references(models, flat), references(models, domed))
    check_not_domes(references(models, flat))
    check_told_apart(references(models, flat))
    check_not_printed(references(models, flat), embeddings(models, photo.image, photo.candidates()))
    tokens = tokens_in(photo, turned, references(models, flat + domed))
    return Profile((*flat, *domed, *tokens), dict(Counter(labels)))
