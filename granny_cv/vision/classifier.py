"""Weigh what each thing could be, from its shape and from its similarity to the profile's samples."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from granny_cv.game.faces import HALF, WHOLE
from granny_cv.reading import EDGE, IGNORE, UNCLEAR
from granny_cv.vision.candidates import Candidate, Scene
from granny_cv.vision.detector import sigmoid
from granny_cv.vision.features import Features, features
from granny_cv.vision.gallery import Gallery
from granny_cv.vision.lookalikes import tie_broken
from granny_cv.vision.models import Models
from granny_cv.vision.outputs import Pose
from granny_cv.vision.thresholds import Thresholds

STRAY = IGNORE  # the label of a thing that is no piece
OTHERS = (EDGE, UNCLEAR, STRAY)  # the classifier's outputs after those of the profile's labels
_SLOPE = 35  # how fast the odds on a sample grow with its similarity
_NEVER_CERTAIN = 5e-4  # so that a perfect lookalike cannot outweigh every prior
_SAY = 0.5
_PLAINLY_A_HALF = 2.0  # a logit
_CLEAR_LEAD = 0.08  # in similarity, over the next sample that means something else


@dataclass(frozen=True, eq=False)
class Prediction:
    """`chances` sum to 1. Among them, `unclear` is a face that the profile does not know."""

    candidate: Candidate
    chances: dict[str, float]
    similarity: dict[str, float]  # to the labels that the user's samples show
    tilt: float

    @property
    def likeliest(self) -> str:
        return max(self.chances, key=self.chances.__getitem__)

    @property
    def piece_chance(self) -> float:
        return 1 - self.chances[STRAY]

    def given(self, prior: float) -> Prediction:
        """With the odds of its being a piece multiplied by `prior`."""
        if prior == 1:
            return self
        odds = {label: chance * prior for label, chance in self.chances.items()}
        odds[STRAY] = max(self.chances[STRAY], _NEVER_CERTAIN)
        total = sum(odds.values())
        return replace(self, chances={label: each / total for label, each in odds.items()})


def classify(models: Models, scene: Scene, gallery: Gallery) -> list[Prediction]:
    if not scene.candidates or not gallery.labels:
        return []
    found = features(models, scene, gallery)
    chances = models.classifier(found.names, found.inputs).astype(float)
    # Domes and plain halves are known by their look. A picture has to be taught.
    chances[:, : len(gallery.labels)] *= gallery.members.any(1) | np.isin(gallery.labels, [WHOLE, HALF])
    chances = with_close_matches(chances, scene, found, gallery, models.thresholds)
    if HALF not in gallery.calibrated:
        chances = with_plain_halves(chances, scene, gallery)
    chances /= chances.sum(1, keepdims=True)
    compared = [
        label for label in gallery.labels if label not in (WHOLE, HALF) or label in gallery.calibrated
    ]
    outcomes = [*gallery.labels, *OTHERS]
    rows = zip(chances.tolist(), found.similarity.tolist(), found.plane.tilts.tolist(), strict=True)
    return [
        Prediction(
            candidate,
            tie_broken(candidate, dict(zip(outcomes, its_chances, strict=True)), gallery.taught),
            {label: each for label, each in zip(gallery.labels, alike, strict=True) if label in compared},
            tilt,
        )
        for candidate, (its_chances, alike, tilt) in zip(scene.candidates, rows, strict=True)
    ]


def with_plain_halves(chances: np.ndarray, scene: Scene, gallery: Gallery) -> np.ndarray:
    """With no sample of the user's half, a face that is plainly one is no dome and no new picture."""
    if not {WHOLE, HALF} <= set(gallery.labels):
        return chances
    half, chances = gallery.labels.index(HALF), chances.copy()
    rivals = [gallery.labels.index(WHOLE), len(gallery.labels) + OTHERS.index(UNCLEAR)]
    plainly = sigmoid(np.array([one.plain for one in scene.candidates]) - _PLAINLY_A_HALF)
    moved = chances[:, rivals] * (plainly * (chances[:, half] > 0.5))[:, None]
    chances[:, rivals] -= moved
    chances[:, half] += moved.sum(1)
    return chances


def with_close_matches(
    chances: np.ndarray, scene: Scene, found: Features, gallery: Gallery, limits: Thresholds
) -> np.ndarray:
    """The networks have only seen renders, so a close match with the user's own sample overrules them.

    A half apple's dome or plain half proves little, since tokens copy both, and it may still be on edge.
    """
    close = limits.stand_in_match if gallery.of_stand_ins else limits.close_match
    # The embedding makes too little of one drawing in two inks.
    other_ink = np.clip(0.8 * (found.ink_apart - 0.1), 0, 0.2)
    alike = found.similarity - other_ink + other_ink.min(1, keepdims=True)
    odds = np.exp(_SLOPE * (alike - close)) * gallery.members.any(1)
    edge, rival, chances = len(gallery.labels) + OTHERS.index(EDGE), found.to_ignored, chances.copy()
    if gallery.of_stand_ins:
        odds *= [[1 - one.estimate.chances[Pose.NOTHING]] for one in scene.candidates]
    else:
        pictures = ~np.isin(gallery.labels, [WHOLE, HALF])
        rival = np.maximum(rival, found.similarity.max(1, where=~pictures, initial=0))
        odds *= pictures * (1 - chances[:, [edge]])
    weight = odds.sum(1) * (alike.max(1) > rival + _CLEAR_LEAD)
    # Between two close matches the classifier, which also sees colour, keeps a say.
    shares = odds * chances[:, : len(gallery.labels)] ** _SAY
    chances[:, : len(gallery.labels)] += shares * (weight / (shares.sum(1) + 1e-30))[:, None]
    chances[:, edge] *= 1 if gallery.of_stand_ins else 1 + weight
    lead = found.to_ignored - np.maximum(found.similarity.max(1) + _CLEAR_LEAD, close)
    chances[:, -1] += np.expm1(_SLOPE * lead.clip(0))
    return chances
