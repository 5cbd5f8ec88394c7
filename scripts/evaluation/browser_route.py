"""What the browser's route adds to the wait for a reading, and what a still table costs on the network.

    python -m scripts.evaluation.browser_route

Chromium is the camera, over HTTPS on loopback, so the time that real Wi-Fi takes is not in this.
"""

from __future__ import annotations

import itertools
import os
import shutil
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from unittest.mock import patch

import numpy as np
from playwright.sync_api import Request, sync_playwright

from granny_cv.capture.photos import load_photo
from granny_cv.capture.pushed import PHONE
from granny_cv.session.options import Options
from granny_cv.storage.profiles import load_profile, save_profile
from granny_cv.vision.calibration import from_photos
from granny_cv.vision.reader import Reader
from granny_cv.watcher import Watcher
from granny_cv.web.http.server import running
from scripts.evaluation.benchmark import FIXTURES, noisy
from scripts.evaluation.file_webcam import FileWebcam

FPS, STILL_SECONDS, HEADER_BYTES = 15, 20, 900
Show = Callable[[np.ndarray], bool]  # shows a frame, and says whether a new roll has been read


def frames(name: str) -> list[np.ndarray]:
    return noisy(load_photo(FIXTURES / "images" / f"{name}.jpg"))


def seconds_to_read(show: Show, scene: list[np.ndarray], at_most: float) -> float:
    began = time.monotonic()
    for number, image in enumerate(itertools.cycle(scene), 1):
        if show(image) or time.monotonic() - began > at_most:
            break
        time.sleep(max(0, began + number / FPS - time.monotonic()))
    return time.monotonic() - began


def waits(show: Show) -> list[float]:
    bare, rolls, seconds = frames("roll-empty"), [frames(f"roll-0{n}") for n in (1, 2, 3)], []
    for roll in rolls * 3:
        seconds_to_read(show, bare, 1.5)
        seconds.append(seconds_to_read(show, roll, 10))
    return seconds


def main(folder: Path) -> None:
    faces, domes = (load_photo(FIXTURES / "images" / f"{side}.jpg") for side in ("faces", "domes"))
    save_profile(from_photos(faces, domes))
    watcher = Watcher(Reader(load_profile()))
    direct = waits(lambda image: bool(watcher.feed(image, time.monotonic())))
    webcam, sent = FileWebcam(folder / "webcam.y4m", frames("roll-empty")[0]), list[Request]()
    with (
        running(Options(port=0, mute=True, home_network=True)) as site,
        sync_playwright() as tool,
    ):
        session = site.session
        session.loop.call(lambda: session.preferences.choose_camera(PHONE))
        session.loop.call(lambda: session.close_draft(keep=True))
        chromium = tool.chromium.launch(executable_path=shutil.which("chromium"), args=webcam.chromium_flags)
        phone, counts = chromium.new_page(ignore_https_errors=True), [0]
        phone.goto(site.home.view.links["camera"])
        phone.get_by_role("button", name="Start the camera").click()
        phone.get_by_text("I’m watching the table.").wait_for()

        def show(image: np.ndarray) -> bool:
            webcam.show(image)
            counts.append(session.state.ledger.count)
            return counts[-1] > counts[-2]

        routed = waits(show)
        seconds_to_read(show, frames("roll-03"), 1)
        phone.on("request", lambda request: sent.append(request))
        seconds = seconds_to_read(show, frames("roll-03"), STILL_SECONDS)
        phone.wait_for_timeout(1)
        megabits = 8e-6 * sum(len(one.post_data_buffer or b"") + HEADER_BYTES for one in sent)
    for name, times in (("handed straight to the watcher", direct), ("by the browser", routed)):
        print(f"Rest to reading, {name}: median {statistics.median(times):.2f} s, worst {max(times):.2f} s")
    print(f"A still, noisy table: {megabits / seconds:.2f} Mbit/s in {len(sent)} requests")


if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as home,
        patch("granny_cv.web.http.listeners.home_address", lambda: "127.0.0.1"),
        patch("granny_cv.web.http.listeners.routers", dict),
    ):
        os.environ |= {"GRANNY_CV_HOME": home, "LANGUAGE": "en"}
        main(Path(home))
