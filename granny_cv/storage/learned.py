"""Crops that the first release took in play. They are in the data folder, apart from what was taught."""

from __future__ import annotations

import hashlib
import os
from pathlib import Path

from granny_cv.errors import GrannyError
from granny_cv.files import delete_file, read_bytes, write_atomic
from granny_cv.storage.folder import data_dir
from granny_cv.storage.profile_format import MOST_BYTES, decode_profile, encode_profile
from granny_cv.vision.profile import CALIBRATION, Profile, Sample


def load_learned(profile_file: Path, profile: Profile) -> tuple[Sample, ...]:
    """Nothing, if there is none or it cannot be read."""
    path = _path(profile_file, profile)
    try:
        return decode_profile(read_bytes(path, MOST_BYTES), path.name).samples
    except GrannyError:
        return ()


def add_learned(profile_file: Path, profile: Profile) -> None:
    """What was learned with another calibration in that place stays for now."""
    if profile.learned:
        write_atomic(_path(profile_file, profile), encode_profile(Profile(profile.learned)))


def save_learned(profile_file: Path, profile: Profile) -> None:
    add_learned(profile_file, profile)
    for other in _folder().glob(f"{_place(profile_file)}-*"):
        if not profile.learned or other != _path(profile_file, profile):
            delete_file(other)


def _folder() -> Path:
    return data_dir() / "learned"


def _place(profile_file: Path) -> str:
    return hashlib.sha256(os.fsencode(os.path.abspath(profile_file))).hexdigest()[:12]


def _path(profile_file: Path, profile: Profile) -> Path:
    """Named for the calibration too, so that another set copied over the profile starts afresh."""
    pictures = hashlib.sha256()
    for sample in profile.samples:
        if sample.origin == CALIBRATION:
            pictures.update(sample.label.encode() + sample.image.tobytes())
    return _folder() / f"{_place(profile_file)}-{pictures.hexdigest()[:12]}.granny"
