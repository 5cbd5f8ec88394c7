"""Each candidate's chance of each outcome: a face, on edge, a face that cannot be named, or no piece."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from granny_cv.vision.faces import Face
from granny_cv.vision.features import Features
from granny_cv.vision.gallery import Gallery
from granny_cv.vision.models import Models


@dataclass(frozen=True, eq=False)
class Classification:
    gallery: Gallery
    faces: Sequence[Face]
    features: Features
    chances: np.ndarray  # (faces, outcomes)

    def of(self, at: int) -> dict[str, float]:
        return dict(zip(self.gallery.outcomes, self.chances[at].tolist(), strict=True))

    def explanation(self, at: int) -> dict[str, dict[str, float]]:
        """The log-odds of each outcome against no piece, and all that the classifier was given for them."""

        def by_outcome(values: np.ndarray) -> dict[str, float]:
            row = np.broadcast_to(values, self.chances.shape)[at].astype(float)
            return dict(zip(self.gallery.outcomes, row.round(2).tolist(), strict=True))

        logs = np.log(self.chances + 1e-9)
        return {
            "classifier": by_outcome(logs - logs[:, -1:]),
            "candidate": {name: round(float(each[at]), 2) for name, each in self.features.candidates.items()},
            **{name: by_outcome(each) for name, each in self.features.outcomes.items()},
        }


def classify(models: Models, gallery: Gallery, faces: Sequence[Face], features: Features) -> Classification:
    return Classification(gallery, faces, features, models.classifier(features.stacked(), features.names()))
