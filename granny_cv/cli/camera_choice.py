"""Which source a command uses, and whether the remembered mirror and play area belong to it."""

from __future__ import annotations

from contextlib import AbstractContextManager
from dataclasses import replace

from granny_cv.capture.cameras import find_camera
from granny_cv.capture.frames import Source
from granny_cv.capture.sources import open_source
from granny_cv.cli.output import note_camera_trouble
from granny_cv.errors import GrannyError
from granny_cv.settings import Settings, load_settings


def view_settings(source: str | None) -> Settings:
    """The saved settings if `source` is the remembered camera or None, else `source` as it comes."""
    settings = load_settings()
    if not source or is_same_camera(source, settings.camera):
        return settings
    return replace(settings, camera=source, mirror=False, area=None)


def open_view(view: Settings) -> AbstractContextManager[Source]:
    return open_source(view.camera, mirror=view.mirror, on_trouble=note_camera_trouble)


def is_same_camera(one: str | None, other: str | None) -> bool:
    try:
        return one == other or find_camera(one) == find_camera(other)
    except GrannyError:
        return False
