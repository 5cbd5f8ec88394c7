"""Opens the source that a command was given, or else the remembered camera."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import AbstractContextManager

from granny_cv.capture.frames import Source
from granny_cv.capture.sources import open_source
from granny_cv.cli.output import note_camera_trouble
from granny_cv.errors import Message
from granny_cv.storage.camera_settings import with_camera
from granny_cv.storage.settings import Settings, load_settings


def view_settings(source: str | None) -> Settings:
    settings = load_settings()
    return with_camera(settings, source) if source else settings


def open_view(
    view: Settings, on_trouble: Callable[[Message | None], None] = note_camera_trouble
) -> AbstractContextManager[Source]:
    return open_source(view.camera, mirror=view.mirror, on_trouble=on_trouble)
