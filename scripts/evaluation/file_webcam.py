"""A file that Chromium takes for its webcam. It reads the one frame again and again, so we can change it."""

from __future__ import annotations

from pathlib import Path

import cv2
import numpy as np


class FileWebcam:
    def __init__(self, path: Path, image: np.ndarray) -> None:
        self._path = path
        path.touch()
        self.show(image)

    @property
    def chromium_flags(self) -> list[str]:
        flags = (
            "fake-device-for-media-stream",
            "fake-ui-for-media-stream",
            f"file-for-fake-video-capture={self._path}",
        )
        return ["--no-proxy-server", *(f"--use-{flag}" for flag in flags)]

    def show(self, image: np.ndarray) -> None:
        """Another size takes effect when the camera is next opened."""
        header = f"YUV4MPEG2 W{image.shape[1]:04} H{image.shape[0]:04} F15:1 Ip A1:1 C420jpeg\nFRAME\n"
        with self._path.open("r+b") as file:
            file.write(header.encode() + cv2.cvtColor(image, cv2.COLOR_BGR2YUV_I420).tobytes())
