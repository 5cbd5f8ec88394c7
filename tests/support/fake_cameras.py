"""Webcams that stand in for the system's list and for OpenCV's driver, and fail on request."""

from __future__ import annotations

import threading
from dataclasses import dataclass, field

import cv2
import numpy as np

from granny_cv.capture import cameras


@dataclass
class Webcam:
    """`fault` is one of: shut, no-frames, black, frozen, hang-open, hang-read."""

    name: str = "Kitchen Cam"
    path: str = "usb-1"
    picture: np.ndarray = field(default_factory=lambda: np.full((48, 64, 3), 120, np.uint8))
    fault: str | None = None
    backends: tuple[int, ...] | None = None  # those that can open it; None for all
    reads: int = 0
    opens: int = 0
    handles: int = 0


class FakeSystem:
    def __init__(self, monkeypatch) -> None:
        self.plugged: list[Webcam] = []
        self.over = threading.Event()  # frees calls that hang
        monkeypatch.setattr(cameras, "SYSTEM", "linux")
        monkeypatch.setattr(cameras, "_is_built_in", lambda _: True)
        monkeypatch.setattr(
            cameras, "_devices", lambda _: [(i, c.name, c.path) for i, c in enumerate(self.plugged)]
        )
        monkeypatch.setattr(cv2, "VideoCapture", lambda index, backend: _Capture(self, index, backend))

    def plug(self, **about) -> Webcam:
        self.plugged.append(Webcam(**about))
        return self.plugged[-1]


class _Capture:
    def __init__(self, system: FakeSystem, index: int, backend: int) -> None:
        self._system, self._webcam = system, system.plugged[index]
        self._webcam.opens += 1
        self._webcam.handles += 1
        while self._webcam.fault == "hang-open" and not system.over.wait(0.01):
            pass
        self._opened = self._webcam.fault != "shut" and backend in (self._webcam.backends or [backend])

    def isOpened(self) -> bool:
        return self._opened

    def set(self, *_) -> bool:
        return False

    def read(self):
        webcam = self._webcam
        self._system.over.wait(None if webcam.fault == "hang-read" else 0.005)
        if webcam.fault == "no-frames" or not any(webcam is other for other in self._system.plugged):
            return False, None
        webcam.reads += 1
        if webcam.fault == "black":
            return True, np.zeros_like(webcam.picture)
        image = webcam.picture.copy()
        if webcam.fault != "frozen":
            image[0, 0] = (webcam.reads % 256, webcam.reads // 256 % 256, 255)  # numbers the frame
        return True, image

    def release(self) -> None:
        self._webcam.handles -= 1
