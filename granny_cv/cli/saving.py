"""Saves a profile together with the sheet that shows what it has learned."""

from __future__ import annotations

from pathlib import Path

from granny_cv.capture.photos import save_photo
from granny_cv.cli.output import note
from granny_cv.errors import GrannyError
from granny_cv.profiles import save_profile, sheet_path
from granny_cv.vision.drawing import profile_sheet
from granny_cv.vision.profile import Profile


def save_with_sheet(profile: Profile, name_or_path: str | None) -> Path | None:
    """Gives the sheet's path, or None if only the profile could be saved."""
    sheet = sheet_path(save_profile(profile, name_or_path))
    try:
        save_photo(sheet, profile_sheet(profile))
    except GrannyError as error:
        note(f"The profile is saved, but its sheet is not. {error}")
        return None
    return sheet
