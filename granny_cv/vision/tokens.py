"""Choose the things that are worth remembering as no pieces."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import numpy as np

from granny_cv.reading import IGNORE
from granny_cv.vision.gallery import References, reference, sample_of
from granny_cv.vision.models import Models
from granny_cv.vision.pose import PoseEstimate
from granny_cv.vision.profile import Sample

_SPARE_PIECE = 0.7  # the similarity at which something shaped like a half apple may well be one of the set
_KNOWN = 0.85


def spare_pieces(
    models: Models, image: np.ndarray, things: Sequence[PoseEstimate], pieces: References
) -> list[bool]:
    if not things:
        return []
    alike = pieces.similarity(models.embedding([one.face(image) for one in things])[0]).max(1, initial=0)
    return [
        one.half_apple > 0.9 and each > _SPARE_PIECE for one, each in zip(things, alike.tolist(), strict=True)
    ]


def token_samples(
    models: Models,
    image: np.ndarray,
    things: Iterable[PoseEstimate],
    known: References,
    origin: str,
    most: int,
) -> list[Sample]:
    """One sample of each look that `known` lacks. Those that could best pass for a piece come first."""
    ranked = sorted(things, key=lambda one: -one.half_apple * one.detection.score * one.visible)
    samples: list[Sample] = []
    embeddings = models.embedding([one.face(image) for one in ranked])[0] if ranked else np.empty((0, 1))
    for one, embedding in zip(ranked, embeddings, strict=True):
        if len(samples) < most and known.similarity(embedding[None]).max(initial=0) < _KNOWN:
            samples.append(sample_of(image, one, IGNORE, origin))
            known = References([*known, reference(models, samples[-1])])
    return samples
