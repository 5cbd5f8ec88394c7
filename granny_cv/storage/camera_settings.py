"""The mirror setting and the play area belong to one camera, however it is named."""

from __future__ import annotations

from dataclasses import asdict, replace
from typing import Any

from granny_cv.capture.cameras import find_camera
from granny_cv.errors import GrannyError
from granny_cv.storage.settings import Settings


def with_camera(settings: Settings, source: str) -> Settings:
    """`settings` for `source`. Another camera starts with no mirror and no play area."""
    if is_same_camera(source, settings.camera):
        return replace(settings, camera=source)
    return replace(settings, camera=source, mirror=False, area=None)


def flipping(settings: Settings, mirror: bool) -> dict[str, Any]:
    """The changes that set the mirror. The play area flips with the picture."""
    if not (area := settings.area) or mirror == settings.mirror:
        return {"mirror": mirror}
    return {"mirror": mirror, "area": asdict(replace(area, left=1 - area.right, right=1 - area.left))}


def is_same_camera(one: str | None, other: str | None) -> bool:
    try:
        return one == other or find_camera(one) == find_camera(other)
    except GrannyError:
        return False
