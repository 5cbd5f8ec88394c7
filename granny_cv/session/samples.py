"""What the reader knows of each face, as "My pieces" shows it."""

from __future__ import annotations

from functools import cache, lru_cache
from typing import Literal

from granny_cv.capture.held_photo import Photo
from granny_cv.storage.profiles import BUILTIN, load_profile
from granny_cv.vision.profile import CORRECTION, Profile, Sample

Source = Literal["built-in", "laid-out", "answer"]


@lru_cache(1024)
def photo_of(sample: Sample) -> Photo:
    return Photo(sample.image)


@lru_cache(1024)
def source_of(sample: Sample) -> Source:
    if sample.origin == CORRECTION:
        return "answer"
    return "built-in" if sample.image.tobytes() in _built_in() else "laid-out"


def is_laid_out(profile: Profile) -> bool:
    return any(source_of(sample) == "laid-out" for sample in profile.samples)


@cache
def _built_in() -> frozenset[bytes]:
    return frozenset(sample.image.tobytes() for sample in load_profile(BUILTIN).samples)
