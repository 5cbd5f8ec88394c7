from __future__ import annotations

from typing import Annotated

import typer

from granny_cv.capture.addresses import is_address, public_address
from granny_cv.cli import options
from granny_cv.cli.output import show, show_json, worded
from granny_cv.errors import Message
from granny_cv.storage.folder import changing
from granny_cv.storage.settings import load_settings, save_settings, update_settings


def cameras(
    use: Annotated[
        str | None, typer.Option(metavar="CAMERA", help="Remember a camera: its number, name or stream URL.")
    ] = None,
    mirror: Annotated[
        bool | None, typer.Option("--mirror/--no-mirror", help="Whether it shows things as a mirror does.")
    ] = None,
    json: options.JsonOption = False,
) -> None:
    """List the cameras, or choose one."""
    from granny_cv.capture.cameras import find_camera, list_cameras
    from granny_cv.capture.sources import open_source
    from granny_cv.storage.camera_settings import flipping, is_same_camera, with_camera

    if use:
        chosen = use if is_address(use) else find_camera(use).source
        with open_source(chosen):  # a fault is caught now, not at the table
            pass
        with changing():
            save_settings(with_camera(load_settings(), chosen))
    if mirror is not None:
        with changing():
            update_settings(flipping(load_settings(), mirror))

    settings = load_settings()
    rows: list[tuple[int | None, str, bool]] = [
        (camera.number, camera.name, is_same_camera(camera.source, settings.camera))
        for camera in list_cameras()
    ]
    if settings.camera and is_address(settings.camera):
        rows.append((None, public_address(settings.camera), True))
    state = " " + worded(Message("in-use-mirrored" if settings.mirror else "in-use"))
    for number, name, in_use in rows:
        if json:
            show_json({"number": number, "name": name, "in_use": in_use})
        else:
            show(f"{'stream' if number is None else number}: {name}{state if in_use else ''}")
    if not rows and not json:
        show(Message("no-camera-listed"))
