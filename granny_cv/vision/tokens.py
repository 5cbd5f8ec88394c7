"""Choose the things that are worth remembering as no pieces."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import numpy as np

from granny_cv.reading import IGNORE
from granny_cv.vision.encoder import Candidate
from granny_cv.vision.faces import embeddings
from granny_cv.vision.gallery import References, reference, sample_of
from granny_cv.vision.models import Models
from granny_cv.vision.profile import Sample

_SPARE_PIECE = 0.7  # the similarity at which something shaped like a half apple may well be one of the set
_KNOWN = 0.85


def spare_pieces(
    models: Models, image: np.ndarray, things: Sequence[Candidate], pieces: References
) -> list[bool]:
    alike = pieces.similarity(embeddings(models, image, things)).max(1, initial=0)
    return [
        one.half_apple > 0.9 and each > _SPARE_PIECE for one, each in zip(things, alike.tolist(), strict=True)
    ]


def token_samples(
    models: Models,
    image: np.ndarray,
    things: Iterable[Candidate],
    known: References,
    origin: str,
    most: int,
) -> list[Sample]:
    """One sample of each look that `known` lacks. Those that could best pass for a piece come first."""
    ranked = sorted(things, key=lambda one: -one.half_apple * one.detection.score * one.visible)
    samples: list[Sample] = []
    for one, embedding in zip(ranked, embeddings(models, image, ranked), strict=True):
        if len(samples) < most and known.similarity(embedding[None]).max(initial=0) < _KNOWN:
            samples.append(sample_of(image, one, IGNORE, origin))
            known = References([*known, reference(models, samples[-1])])
    return samples
