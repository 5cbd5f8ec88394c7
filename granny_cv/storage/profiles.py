"""Profiles on disk: by name in the data folder, or by path anywhere."""

from __future__ import annotations

import hashlib
import os
import re
from contextlib import suppress
from pathlib import Path

from granny_cv.bundled import calibration_dir
from granny_cv.capture.photos import save_photo
from granny_cv.errors import GrannyError
from granny_cv.files import delete_file, read_bytes, write_atomic
from granny_cv.storage.folder import changing, data_dir, recover
from granny_cv.storage.head_cache import clear_head_cache
from granny_cv.storage.profile_format import MOST_BYTES, decode_profile, encode_profile, holds_profile
from granny_cv.storage.replaced import replaced_path, settle, write_keeping
from granny_cv.storage.settings import load_settings, update_settings
from granny_cv.vision.drawing import profile_sheet
from granny_cv.vision.profile import Profile

BUILTIN = "builtin"
FIRST_NAME = "default"  # for a profile that nobody named
SUFFIX = ".granny"
_WINDOWS_DEVICES = r"con|prn|aux|nul|com\d|lpt\d"


def load_profile(name_or_path: str | Path | None = None) -> Profile:
    """With None, the default profile, or the built-in one before any calibration."""
    recover()
    wanted = name_or_path or default_profile() or BUILTIN
    if wanted == BUILTIN:
        path = calibration_dir() / f"{BUILTIN}{SUFFIX}"
        if not path.exists():
            return Profile()
    else:
        path = _existing_path(wanted)
    return _load(path, str(wanted))


def save_profile(profile: Profile, name_or_path: str | Path | None = None) -> Path:
    """With None, over the default profile. Which profile is the default does not change."""
    path = saving_path(name_or_path)
    with changing():
        settle(path)
        write_atomic(path, encode_profile(profile))
    return path


def replace_profile(profile: Profile, name_or_path: str | Path | None = None) -> Path:
    """Save a new calibration. The one that it replaces is kept whole, for `restore_profile`."""
    path, data = saving_path(name_or_path), encode_profile(profile)
    with changing():
        settle(path)
        write_keeping(path, data) if _is_worth_keeping(path, data) else write_atomic(path, data)
    return path


def has_replaced(name_or_path: str | Path | None = None) -> bool:
    if name_or_path == BUILTIN:
        return False
    settle(path := _own_path(name_or_path))
    return replaced_path(path).exists()


def restore_profile(name_or_path: str | Path | None = None) -> Profile:
    """Swap a profile with the one that it replaced, and give that one. A second call swaps them back."""
    path = _own_path(name_or_path)
    with changing():
        if not has_replaced(path):
            _existing_path(name_or_path or path)
            raise GrannyError("nothing-replaced", name=name_or_path or path.stem)
        profile = _load(replaced_path(path), str(replaced_path(path)))
        replace_profile(profile, path)
        with suppress(GrannyError):  # the next change draws it again
            save_sheet(profile, path)
    return profile


def forget_learned(name_or_path: str | Path) -> None:
    """Delete the crops that the first release took in play. Each file is named for its profile's place."""
    if name_or_path != BUILTIN:
        path = _existing_path(name_or_path)
        for one in (path, replaced_path(path)):
            place = hashlib.sha256(os.fsencode(os.path.abspath(one))).hexdigest()[:12]
            for crops in (data_dir() / "learned").glob(f"{place}-*"):
                delete_file(crops)


def save_sheet(profile: Profile, profile_file: Path) -> Path:
    """The captioned pictures, by which a user checks the names."""
    with changing():
        save_photo(sheet_path(profile_file), profile_sheet(profile))
    return sheet_path(profile_file)


def saving_path(name_or_path: str | Path | None) -> Path:
    """Where `save_profile` would write. It refuses a place that holds another file, or a newer profile."""
    path = _own_path(name_or_path)
    if os.path.isdir(path):
        raise GrannyError("profile-is-folder", path=path, example=path / ("set" + SUFFIX))
    data = read_bytes(path, MOST_BYTES) if os.path.isfile(path) else b""
    if data and not holds_profile(data, str(path)) and path.suffix != SUFFIX:
        raise GrannyError("not-a-profile", path=path)
    return path


def profile_path(name_or_path: str | Path) -> Path:
    if is_path(name_or_path):
        return Path(os.path.expanduser(name_or_path))
    name = str(name_or_path)
    if name.lower() == BUILTIN:
        raise GrannyError("profile-builtin")
    if name.endswith(SUFFIX):
        raise GrannyError("profile-like-file", name=name, sep=os.sep)
    if not re.fullmatch(r"\w([\w '.-]{0,58}\w)?", name) or re.fullmatch(_WINDOWS_DEVICES, name.lower()):
        raise GrannyError("profile-name", name=name)
    return _folder() / f"{name}{SUFFIX}"


def sheet_path(profile_file: Path) -> Path:
    """Where the captioned sheet of a profile's pictures is kept."""
    return profile_file.with_name(f"{profile_file.name.removesuffix(SUFFIX)}-sheet.png")


def is_path(name_or_path: str | Path) -> bool:
    return isinstance(name_or_path, Path) or "/" in name_or_path or os.sep in name_or_path


def list_profiles() -> list[str]:
    return sorted(path.stem for path in _folder().glob(f"*{SUFFIX}"))


def default_profile() -> str | None:
    """The name of the profile in use, or None before any calibration."""
    return load_settings().profile or (FIRST_NAME if FIRST_NAME in list_profiles() else None)


def set_default_profile(name: str) -> None:
    if is_path(name):
        raise GrannyError("path-not-default")
    _existing_path(name)
    update_settings({"profile": name})


def delete_profile(name: str) -> None:
    """Remove a named profile, the one that it replaced, and the sheet with its pictures."""
    if is_path(name):
        raise GrannyError("path-not-deleted")
    path = _existing_path(name)
    with changing():
        if load_settings().profile == name:
            update_settings({"profile": None})
        settle(path)
        forget_learned(name)
        for file in (replaced_path(path), sheet_path(path), path):
            delete_file(file)
        clear_head_cache()


def _folder() -> Path:
    return data_dir() / "profiles"


def _existing_path(name_or_path: str | Path) -> Path:
    path = profile_path(name_or_path)
    if not os.path.exists(path):
        if others := ", ".join(list_profiles()):
            raise GrannyError("profile-not-among", name=name_or_path, others=others)
        raise GrannyError("no-such-profile", name=name_or_path)
    return path


def _own_path(name_or_path: str | Path | None) -> Path:
    return profile_path(name_or_path or default_profile() or FIRST_NAME)


def _load(path: Path, name: str) -> Profile:
    return decode_profile(read_bytes(path, MOST_BYTES), name)


def _is_worth_keeping(path: Path, new: bytes) -> bool:
    """A damaged profile, or the same again, must not push out a good one that is kept."""
    if not path.exists() or (data := read_bytes(path, MOST_BYTES)) == new:
        return False
    try:
        decode_profile(data, str(path))
    except GrannyError:
        return False
    return True
