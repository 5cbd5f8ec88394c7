"""The sheet that shows what a profile has learned."""

from __future__ import annotations

from pathlib import Path

from granny_cv.cli.output import note
from granny_cv.errors import GrannyError, Message
from granny_cv.storage.profiles import save_sheet
from granny_cv.vision.profile import Profile


def draw_sheet(profile: Profile, profile_path: Path) -> Path | None:
    """None if it could not be saved, which is no reason to fail."""
    try:
        return save_sheet(profile, profile_path)
    except GrannyError as error:
        note(Message("sheet-unsaved", cause=error))
        return None
