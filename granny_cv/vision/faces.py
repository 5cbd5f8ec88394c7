"""What the face network and a few measures of colour say of each candidate's upper side."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from granny_cv.vision import outputs
from granny_cv.vision.colour import burnt_shares, colours
from granny_cv.vision.encoder import Candidate, unit
from granny_cv.vision.models import Models


@dataclass(frozen=True, eq=False)
class Face:
    """A candidate's upper side, straightened and seen at one turn or several."""

    candidate: Candidate
    embeddings: np.ndarray  # (turns, d) unit vectors
    features: np.ndarray  # (turns, d), for the head
    plain: float  # the logit of being a plain half
    reliability: float
    colour: np.ndarray
    burnt: float  # the share of its middle that is pure white


def read_faces(
    models: Models, image: np.ndarray, candidates: Sequence[Candidate], turns: int = 1
) -> list[Face]:
    if not candidates:
        return []
    crops = [one.face(image, 2 * np.pi * step / turns) for one in candidates for step in range(turns)]
    said, features = (each.reshape(len(candidates), turns, -1) for each in models.face(crops))
    columns = (
        unit(said[..., outputs.EMBEDDING]),
        features,
        *said[..., [outputs.PLAIN, outputs.RELIABILITY]].mean(1).T.tolist(),
        colours(crops[::turns]),
        burnt_shares(crops[::turns]).tolist(),
    )
    return [Face(*fields) for fields in zip(candidates, *columns, strict=True)]


def embeddings(models: Models, image: np.ndarray, candidates: Sequence[Candidate]) -> np.ndarray:
    found = [one.embeddings[0] for one in read_faces(models, image, candidates)]
    return np.reshape(found, (-1, outputs.EMBEDDING.stop))
