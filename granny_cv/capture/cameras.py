"""The cameras plugged into this computer. Their numbers move, so we know them by name and id."""

from __future__ import annotations

import os
import re
import sys
import threading
import time
from dataclasses import dataclass, replace
from pathlib import Path

import cv2

from granny_cv.capture import macos
from granny_cv.capture.addresses import hide_passwords
from granny_cv.errors import GrannyError, Message

SYSTEM: str = sys.platform
# Windows has two drivers. DirectShow opens cameras that Media Foundation will not, and virtual ones.
_BACKENDS = {"win32": (cv2.CAP_MSMF, cv2.CAP_DSHOW), "darwin": (cv2.CAP_AVFOUNDATION,)}
_LINUX_IDS = Path("/dev/v4l/by-id")
_was_asked = threading.Event()


class NoCameraError(GrannyError):
    """The camera asked for is not plugged in."""


@dataclass(frozen=True)
class Camera:
    number: int
    name: str
    id: str
    routes: tuple[tuple[int, int], ...]  # OpenCV's (index, backend), best first

    @property
    def is_infrared(self) -> bool:
        """Laptops have one for face unlock. Linux cuts its name short."""
        return re.search(r"(?i)\bIR\b|infrared|infrarroj|: Integrated I$", self.name) is not None

    @property
    def source(self) -> str:
        """The text to remember it by: `open_source` finds it again from this."""
        return f"{self.name} <{self.id}>"


def list_cameras() -> list[Camera]:
    """Asks the system for its list. No camera is opened: probing numbers can crash a Mac."""
    cameras: list[Camera] = []
    for backend in filter(_is_built_in, _BACKENDS.get(SYSTEM, (cv2.CAP_V4L2,))):
        is_spare_driver = bool(cameras)
        for index, name, path in sorted(_devices(backend)):
            route = ((index, backend),)
            twins = [at for at, c in enumerate(cameras) if c.name == name and c.routes[-1][1] != backend]
            if twins:
                cameras[twins[0]] = replace(cameras[twins[0]], routes=cameras[twins[0]].routes + route)
            else:
                number = cameras[-1].number + 1 if is_spare_driver else index
                cameras.append(Camera(number, name, _lasting_id(path), route))
    return cameras


def find_camera(wanted: str | None = None) -> Camera:
    """By number, name, part of a name, device path or `Camera.source`. With None, the first in colour."""
    cameras = list_cameras()
    if not wanted:
        if cameras:
            return min(cameras, key=lambda camera: camera.is_infrared)
        raise NoCameraError("no-camera")
    name, remembered, _ = wanted.partition(" <")
    if wanted.isdecimal():
        matches = [c for c in cameras if str(c.number) == (wanted.lstrip("0") or "0")]
    else:
        matches = (
            [c for c in cameras if c.source == wanted or _lasting_id(wanted) == c.id]
            or [c for c in cameras if c.name.casefold() == name.casefold()][:1]
            or [c for c in cameras if not remembered and name.casefold() in c.name.casefold()]
        )
    if len(matches) == 1:
        return matches[0]
    choices = ", ".join(f"{c.number} ({c.name})" for c in matches or cameras)
    if matches:
        raise GrannyError("cameras-alike", name=name, choices=choices)
    name = hide_passwords(name)
    if cameras:
        raise NoCameraError("camera-not-among", name=name, choices=choices)
    raise NoCameraError("camera-not-found", name=name)


def open_camera(camera: Camera) -> cv2.VideoCapture:
    """This can block for a long time. The settings are wishes: trust only the frames."""
    while SYSTEM == "darwin" and macos.permission() == "asking" and _was_asked.is_set():
        time.sleep(0.2)  # OpenCV gives up at once, while the prompt still shows
    for index, backend in camera.routes:
        capture = cv2.VideoCapture(index, backend)
        if capture.isOpened():
            capture.set(cv2.CAP_PROP_FRAME_WIDTH, 1280)
            capture.set(cv2.CAP_PROP_FRAME_HEIGHT, 720)
            # Raw frames are slow at this size. DirectShow forgets the format if the size comes after it.
            capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
            return capture
        capture.release()
    raise GrannyError("camera-shut", name=camera.name, cause=_why_shut(camera))


def ask_permission() -> None:
    """Let macOS show its camera prompt, which it does only for the main thread. Call before opening."""
    if SYSTEM == "darwin" and threading.current_thread() is threading.main_thread():
        for camera in list_cameras()[:1]:
            cv2.VideoCapture(*camera.routes[0]).release()
            _was_asked.set()


def _why_shut(camera: Camera) -> Message:
    if SYSTEM == "darwin" and macos.permission() != "given":
        return Message("camera-shut-macos")
    if SYSTEM == "win32":
        return Message("camera-shut-windows")
    if os.path.exists(camera.id) and not os.access(camera.id, os.R_OK | os.W_OK):
        return Message("camera-shut-linux")
    return Message("camera-busy")


def _is_built_in(backend: int) -> bool:
    """The headless wheel for Windows has no Media Foundation."""
    return bool(cv2.videoio_registry.hasBackend(backend))


def _devices(backend: int) -> list[tuple[int, str, str]]:
    try:
        from cv2_enumerate_cameras import enumerate_cameras

        found = enumerate_cameras(backend)
    except (ImportError, OSError, RuntimeError, ValueError) as error:
        raise NoCameraError("cameras-unlisted", error=error) from None
    return [(device.index, device.name or f"Camera {device.index}", device.path or "") for device in found]


def _lasting_id(path: str) -> str:
    """Linux's /dev/videoN moves with the number, but its link by serial number does not."""
    links = _LINUX_IDS.glob("*")
    return next((str(link) for link in links if os.path.realpath(link) == path), path)
