"""Make a profile into a gallery. People slip, so a correction is weighed before it is believed."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from granny_cv.game.faces import WHOLE
from granny_cv.reading import IGNORE, UNCLEAR
from granny_cv.vision.combination import Combination
from granny_cv.vision.gallery import Gallery, Reference, reference, references
from granny_cv.vision.head import FeatureCache, Head, copies_of, fit_head
from granny_cv.vision.models import Models
from granny_cv.vision.profile import CORRECTION, CORRECTIONS_PER_LABEL, SAMPLE_SIZE, Profile, Sample
from granny_cv.vision.safeguards import SAME_LOOK
from granny_cv.vision.scene import Arrival, Scene
from granny_cv.vision.things import Thing

_MOST_COMPARED = 200
_PLAUSIBLE = 0.25  # the chance that the other samples must give a correction's face, among the faces
_PLAUSIBLE_TOKEN = 0.01  # less, since a piece that is taken for a token gives no total


def study(models: Models, combine: Combination, profile: Profile, cache: FeatureCache | None) -> Gallery:
    """A correction that the samples before it speak against waits for a second that agrees with it."""

    def copies(sample: Sample) -> np.ndarray:
        return copies_of(models, sample, reference(models, sample).estimate, cache)

    def head(samples: Sequence[Sample]) -> Head | None:
        pieces = [one for one in samples if one.label != IGNORE]
        return fit_head([one.label for one in pieces], [copies(one) for one in pieces])

    def gallery(samples: Sequence[Sample], fitted: Head | None) -> Gallery:
        taught = references(models, (one for one in samples if one.shows_a_face))
        ignored = references(models, (one for one in samples if one.label == IGNORE))
        return Gallery(profile.inventory, taught, ignored, head=fitted)

    samples = _spread(profile.samples)
    believed = [one for one in samples if one.origin != CORRECTION]
    corrections = [one for one in samples if one.origin == CORRECTION]
    first_head = head(believed) if corrections and _laid_out(profile) else None
    disputed: list[Sample] = []
    for sample in corrections:
        said, before = reference(models, sample), gallery(believed, first_head)
        alike = references(models, disputed).similarity(said.embeddings[:1])[0] > SAME_LOOK
        its_like = [one for one, is_alike in zip(disputed, alike, strict=True) if is_alike]
        seconded = [one for one in its_like if one.label == sample.label]
        if _plausible(models, combine, before, said, copies(sample), _laid_out(profile)):
            believed += [one for one in (*seconded, sample) if one not in believed]
            disputed = [one for one in disputed if one not in its_like]
        elif seconded:  # they stay in dispute too, in case calibration's samples still outweigh them
            believed += [one for one in (*seconded, sample) if one not in believed]
            disputed = [one for one in disputed if one not in its_like or one in seconded] + [sample]
        else:
            disputed.append(sample)
    return replace(gallery(believed, head(believed)), disputed=references(models, disputed))


def chances_of(
    models: Models, combine: Combination, gallery: Gallery, said: Reference, copies: np.ndarray
) -> dict[str, float]:
    """Of each outcome, if that sample lay alone on the table."""
    seen, features = said.estimate, copies.mean(0, dtype=np.float32)
    thing = Thing(seen.detection, seen, said.face, said.embeddings[:1], said.plain, said.colour, features)
    scene = Scene(models, gallery, [thing], [Arrival.WITH_THROW], SAMPLE_SIZE, SAMPLE_SIZE)
    return dict(zip(scene.outcomes, combine(scene).chances[0].tolist(), strict=True))


def _laid_out(profile: Profile) -> bool:
    """False if it began as the built-in profile, whose pictures are unlikely to be this set's."""
    return any(one.label == WHOLE for one in profile.laid_out) or not profile.inventory


def _plausible(
    models: Models,
    combine: Combination,
    gallery: Gallery,
    said: Reference,
    copies: np.ndarray,
    laid_out: bool,
) -> bool:
    if not gallery.labels:
        return True
    chances = chances_of(models, combine, gallery, said, copies)
    if said.label == IGNORE:
        return chances[IGNORE] + chances[UNCLEAR] > _PLAUSIBLE_TOKEN
    is_taught = any(
        one.label == said.label and (laid_out or one.origin == CORRECTION) for one in gallery.taught
    )
    own = chances.get(said.label, 0.0) + (0.0 if is_taught else chances[UNCLEAR])
    others = sum(chances[label] for label in gallery.labels if label != said.label)
    return own >= _PLAUSIBLE * (own + others)


def _spread(samples: Sequence[Sample]) -> list[Sample]:
    """Each sample costs time and memory, so of very many it takes an even spread of each kind."""
    kinds: dict[tuple[str, str], list[Sample]] = {}
    for sample in samples:
        kinds.setdefault((sample.label, sample.origin), []).append(sample)
    step = math.ceil(len(samples) / _MOST_COMPARED)
    kept = {
        sample
        for kind in kinds.values()
        for sample in kind[:: -step if len(kind) > CORRECTIONS_PER_LABEL else 1]
    }
    return [sample for sample in samples if sample in kept]
