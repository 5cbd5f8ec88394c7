"""Cases to fit the classifier on: the reader's own features of a marked picture, and what is true of them."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from granny_cv.reading import IGNORE
from granny_cv.vision.candidates import Arrival, Inspection
from granny_cv.vision.faces import Face
from granny_cv.vision.features import features
from granny_cv.vision.gallery import Gallery
from granny_cv.vision.passes import first_pass, second_pass, with_augmented
from scripts.synth.paint import Rng

_NEAR, _AS_NEAR = 0.7, 0.3  # radii between a mark and its candidate; and beyond its nearest mark
_AUGMENTED, _AMONG = (0, 0, 1, 3), 11  # how many may get test-time augmentation, and of how many


@dataclass(frozen=True)
class Truth:
    """One marked thing. Any of `outcomes` is right for it."""

    x: float
    y: float
    radius: float
    outcomes: Collection[str]


@dataclass(frozen=True, eq=False)
class Case:
    """`right` (candidates, outcomes) marks what is true. A row is all true where nobody knows."""

    inputs: dict[str, np.ndarray]
    names: dict[str, list[str]]
    right: np.ndarray


def looked_at(rng: Rng, gallery: Gallery, picture: Inspection, twice: bool) -> list[Face]:
    faces = picture.faces((second_pass if twice else first_pass)(gallery, picture))
    likeliest = faces[: _AMONG if gallery.inventory else None]
    chosen = [likeliest[at] for at in rng.permutation(len(likeliest))[: rng.choice(_AUGMENTED)]]
    return with_augmented(picture, faces, chosen)


def matched(faces: Sequence[Face], truths: Sequence[Truth]) -> list[Truth | None]:
    """Each mark goes to the nearest candidate. A second sight of it is no piece, even with one behind it."""
    found: list[Truth | None] = [None] * len(faces)
    centres = np.reshape([one.candidate.centre for one in faces], (-1, 2))
    apart = np.array([np.hypot(*(centres - [one.x, one.y]).T) / one.radius for one in truths])
    apart[apart > apart.min(0, initial=1) + _AS_NEAR] = 1
    while apart.min(initial=1) < _NEAR:
        mark, at = divmod(int(apart.argmin()), len(faces))
        found[at], apart[mark], apart[:, at] = truths[mark], 1, 1
    return found


def case(
    gallery: Gallery,
    picture: Inspection,
    faces: Sequence[Face],
    truths: Sequence[Truth],
    complete: bool = True,
) -> list[Case]:
    """None, with no candidates. Unless the marks are `complete`, an unmarked thing may be anything."""
    if not faces:
        return []
    size, unmarked = (picture.width, picture.height), [IGNORE] if complete else gallery.outcomes
    given = features(gallery, faces, [Arrival.WITH_THROW] * len(faces), picture.detections, size)
    right = [
        [name in (one.outcomes if one else unmarked) for name in gallery.outcomes]
        for one in matched(faces, truths)
    ]
    inputs = {group: each.astype(np.float16) for group, each in given.stacked().items()}
    return [Case(inputs, given.names(), np.array(right))]


def another_light(rng: Rng, strength: float = 1) -> Callable[[np.ndarray], np.ndarray]:
    """A change of colour, exposure and focus, to make to any picture."""
    warmth, gamma = rng.normal(0, 0.08 * strength), np.exp(rng.normal(0, 0.15))
    gains = np.exp(min(0.4, rng.normal(0, 0.15 * strength)) + np.array([-warmth, 0, warmth]))
    levels = (255 * np.linspace(0, 1, 256)[:, None, None] ** gamma * gains).clip(0, 255).astype(np.uint8)
    blur = rng.uniform(0.3, 1.3)
    return lambda image: cv2.GaussianBlur(cv2.LUT(image, levels), (0, 0), blur)
