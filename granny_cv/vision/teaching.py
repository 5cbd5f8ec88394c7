"""Learn from a player's correction, or say why it teaches nothing."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from granny_cv.errors import GrannyError, Message
from granny_cv.game.faces import HALF, WHOLE
from granny_cv.reading import EDGE, IGNORE, Piece
from granny_cv.vision.detector import Detection
from granny_cv.vision.encoder import Candidate, encode
from granny_cv.vision.gallery import reference, references, sample_of
from granny_cv.vision.models import Models
from granny_cv.vision.outputs import Shape
from granny_cv.vision.profile import CORRECTION, Sample
from granny_cv.vision.quality import contrast
from granny_cv.vision.reader import Reader

_SHOWING = 0.6  # the least share of a piece, and of its face, that makes a fair sample
_BARE_TABLE = 14  # the contrast of wood grain, at most
_HEEDED = 0.9  # the answer's share of the chances, from which it has been taken in
_SAME_PICTURE = 0.75  # a similarity


def encode_marks(models: Models, image: np.ndarray, marks: Sequence[Piece]) -> list[Candidate]:
    """People's circles and taps are rough, so each is moved onto its piece first."""
    rough = encode(models, image, [Detection(mark.x, mark.y, mark.radius) for mark in marks], augmented=True)
    return encode(models, image, [seen.recentred() for seen in rough], augmented=True)


def sample_to_learn(models: Models, image: np.ndarray, piece: Piece, label: str) -> Sample:
    """`label` is a face, or "ignore" for a thing that is no piece. A GrannyError says why there is none."""
    if label == EDGE:
        raise GrannyError("edge-by-shape")
    [seen] = encode_marks(models, image, [piece])
    if not piece.evidence and seen.shape[Shape.NOTHING] > 0.9 and contrast(image, piece) < _BARE_TABLE:
        raise GrannyError("nothing-to-learn")
    if label != IGNORE:
        if piece.label == EDGE:
            raise GrannyError("edge-not-learned")
        if seen.half_apple > 0.5 and seen.visible < _SHOWING:
            raise GrannyError("piece-too-hidden")
        if seen.half_apple > 0.5 and seen.legible < _SHOWING and label != WHOLE:
            raise GrannyError("face-turned-away")
    return sample_of(image, seen, label, CORRECTION)


def unheeded(reader: Reader, sample: Sample) -> Message | None:
    """Why the reader, which has this correction among its samples, would still not read it as was said."""
    chances = reader.chances_of(sample)
    others = (label for label in reader.gallery.labels if label != sample.label)
    likeliest = max(others, key=chances.__getitem__, default=sample.label)
    rivals = reader.gallery.outcomes if sample.label == IGNORE else reader.gallery.labels
    if chances[sample.label] > _HEEDED * sum(chances[label] for label in rivals):
        return None
    same_name = (one for one in reader.profile.corrections if one.label == sample.label)
    [alike] = references(reader.models, same_name).similarity(
        reference(reader.models, sample).face.embeddings[:1]
    )
    if (alike > _SAME_PICTURE).sum() < 2:  # it is among them itself
        return Message("correction-waits")
    return (
        Message("like-a-piece") if sample.label == IGNORE else Message("like-another-face", other=likeliest)
    )


def contradicted(reader: Reader, sample: Sample) -> str | None:
    """The other picture's name that calibration gave to this very face: the two may have been swapped."""
    taught = references(reader.models, reader.profile.laid_out)
    pictures = set(taught.labels.tolist()) - {WHOLE, HALF}
    if not reader.profile.inventory or sample.label not in pictures:
        return None
    [alike] = taught.similarity(reference(reader.models, sample).face.embeddings[:1])
    nearest = taught[alike.argmax()].label
    return nearest if nearest in pictures - {sample.label} and alike.max() > _SAME_PICTURE else None
