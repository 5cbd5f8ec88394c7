"""Learn a family's set from photos of it. Nothing here touches the disk."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from granny_cv.errors import GrannyError
from granny_cv.game.faces import FACES, HALF, INVENTORY, PICTURES, PIECE_COUNT, WHOLE
from granny_cv.reading import EDGE, IGNORE, UNCLEAR, Piece
from granny_cv.vision.detector import detect_at_best_scale
from granny_cv.vision.gallery import Reference, known, mutual_similarity, sample_of, similarity
from granny_cv.vision.laying_out import CalibrationError, Side, in_rows, laid_out, round_things
from granny_cv.vision.lookalikes import differ
from granny_cv.vision.models import run_faces
from granny_cv.vision.pose import PoseEstimate, estimate_poses
from granny_cv.vision.profile import CALIBRATION, Profile, Sample
from granny_cv.vision.teaching import sight_marks
from granny_cv.vision.thresholds import thresholds

__all__ = ["CalibrationError", "find_laid_out", "from_marked", "from_named", "from_photos", "with_ignored"]

_MOST_A_LABEL = 12  # marked samples; more would slow every start for little gain
_WHITE = 240  # grey levels


def find_laid_out(image: np.ndarray, side: Side, count: int = PIECE_COUNT) -> tuple[Piece, ...]:
    """The pieces, unnamed: the top row from left to right, then the other."""
    pieces = laid_out(image, side, count, len(PICTURES))
    ordered = in_rows(pieces, min(len(PICTURES), count)) or sorted(pieces, key=lambda seen: seen.centre[0])
    return tuple(Piece(float(s.face_centre[0]), float(s.face_centre[1]), s.radius, UNCLEAR) for s in ordered)


def from_photos(
    faces: np.ndarray, domes: np.ndarray, order: Sequence[str] = PICTURES, halves: int = 4
) -> Profile:
    """`order` names the pictures in the top row, from the photo's left."""
    pieces = in_rows(laid_out(faces, "faces", len(order) + halves, len(order)), len(order))
    if pieces is None:
        raise CalibrationError(
            f"I can't see two rows in the photo of the flat sides. Put the {len(order)} pictures in a row "
            "at the top of the photo, and the plain halves in a row below.",
            "layout",
        )
    return _profile(faces, pieces, [*order, *[HALF] * halves], domes)


def from_named(faces: np.ndarray, named: Sequence[Piece], domes: np.ndarray) -> Profile:
    """`named` are the pieces of `find_laid_out`, each with the label that the user gave it."""
    return _profile(faces, sight_marks(faces, named), [piece.label for piece in named], domes)


def from_marked(photos: Iterable[tuple[np.ndarray, Sequence[Piece]]]) -> Profile:
    """With only the game's own labels, the profile is the game's set. With others it has no inventory."""
    samples: list[Sample] = []
    taught: Counter[str] = Counter()
    for image, pieces in photos:
        marks = [piece for piece in pieces if piece.label not in (EDGE, UNCLEAR)]
        for mark, seen in zip(marks, sight_marks(image, marks), strict=True):
            taught[mark.label] += 1
            if taught[mark.label] <= _MOST_A_LABEL:
                samples.append(
                    sample_of(image, seen, mark.label, IGNORE if mark.label == IGNORE else CALIBRATION)
                )
    names = set(taught) - {IGNORE}
    if not names:
        raise GrannyError(
            'No piece is marked in the teaching photos. Mark some, in photos whose role is not "test".'
        )
    return Profile(tuple(samples), dict(INVENTORY) if names <= set(FACES) else None)


def with_ignored(profile: Profile, image: np.ndarray) -> Profile:
    """The profile, told that the round things in this photo (tokens, coins, prints) are no pieces."""
    samples = [sample_of(image, seen, IGNORE, IGNORE) for seen in round_things(image)]
    pieces = [known(sample) for sample in profile.samples if sample.label != IGNORE]
    kept = [known(sample) for sample in profile.samples if sample.label == IGNORE]
    fresh = []
    for entry in map(known, samples):
        if entry.sighting.half_apple > 0.9 and similarity(entry.vectors[:1], pieces).max(initial=0) > 0.7:
            raise CalibrationError(
                "A piece is in the photo of things to ignore. Take the pieces away and try again.",
                "layout",
            )
        if similarity(entry.vectors[:1], kept).max(initial=0) < 0.9:
            kept.append(entry)
            fresh.append(entry.sample)
    return profile.with_samples(fresh)


def _profile(
    faces: np.ndarray, pieces: Sequence[PoseEstimate], labels: Sequence[str], domes: np.ndarray
) -> Profile:
    flat = [sample_of(faces, seen, label, CALIBRATION) for seen, label in zip(pieces, labels, strict=True)]
    domed = [sample_of(domes, seen, WHOLE, CALIBRATION) for seen in laid_out(domes, "domes", len(labels))]
    _check_told_apart(flat)
    _check_not_printed(flat, domes)
    return Profile((*flat, *domed), dict(Counter(labels)))


def _check_not_printed(flat: Sequence[Sample], domes: np.ndarray) -> None:
    """With every piece turned over, a picture that is still to be seen belongs to the table."""
    pictures = [known(sample) for sample in flat if sample.label != HALF]
    others = estimate_poses(domes, detect_at_best_scale(domes).spots)
    if not pictures or not others:
        return
    alike = similarity(run_faces([seen.face(domes) for seen in others])[0], pictures).max(0)
    if alike.max() > thresholds().alike:
        raise CalibrationError(
            f"What I took for the {pictures[alike.argmax()].sample.label} is also in the photo of the domes, "
            "so it may be a token or a print on the cloth. Lay the pieces on a plain sheet and try again.",
            "layout",
        )


def _check_told_apart(samples: Sequence[Sample]) -> None:
    entries = [known(sample) for sample in samples]
    labels = np.array([sample.label for sample in samples])
    alike = mutual_similarity(entries)
    halves = labels == HALF
    among_halves = alike[halves][:, halves] - np.eye(halves.sum())
    rivals = alike * (labels[:, None] != labels)
    odd_half = halves.sum() > 1 and among_halves.max(1).min() < thresholds().same_face - 0.15
    if odd_half and rivals.max() > thresholds().same_face + 0.15:
        raise CalibrationError(
            "The plain halves don't look alike, so a picture may be among them. Put the pictures in the row "
            "at the top of the photo, and the plain halves in the row below.",
            "layout",
        )
    blank = list(dict.fromkeys(entry.sample.label for entry in entries if _washed_out(entry)))
    if len(blank) > 1:
        raise CalibrationError(
            f"The {blank[0]} and the {blank[1]} are both washed out to white. Dim the lamp, or lay the "
            "pieces on something paler so that the camera lets in less light.",
            "glare",
        )
    plain = [entry for entry in entries if entry.sample.label == HALF]
    for first, second in np.argwhere(np.triu(np.maximum(rivals, rivals.T) > thresholds().alike)):
        if not differ(entries[first], entries[second], plain):
            raise CalibrationError(
                f"The {labels[first]} and the {labels[second]} look alike to me. Check that the pictures "
                "are in the top row, then bring the camera closer or higher, or add light.",
                "alike",
            )


def _washed_out(entry: Reference) -> bool:
    return bool(entry.face.pixels[12:-12, 12:-12].min() > _WHITE)
