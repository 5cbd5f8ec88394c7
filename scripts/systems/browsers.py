"""Play a round on the page in Firefox and in WebKit, and save a picture of each screen.

    xvfb-run -s "-screen 0 1366x850x24" python -m scripts.systems.browsers work/browsers

It needs Debian's firefox-esr, webkit2gtk-driver and xvfb, and `pip install selenium marionette_driver`.
"""

from __future__ import annotations

import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import Any

import typer
from PIL import ImageGrab

from granny_cv.capture.photos import load_photo
from granny_cv.session.options import Options
from granny_cv.session.set_up_steps import take_picture
from granny_cv.storage.profiles import save_profile
from granny_cv.vision.calibration import from_photos
from granny_cv.web.http.server import running

IMAGES = Path(__file__).resolve().parents[2] / "tests/fixtures/images"
Browser = tuple[
    Any, Callable[[str], object]
]  # the two drivers share `find_element`, and differ in opening a link


@contextmanager
def firefox() -> Iterator[Browser]:
    with tempfile.TemporaryDirectory() as profile:
        # Firefox's pretend camera shows a changing colour, which is enough to prove that frames arrive.
        switches = ("media.navigator.streams.fake", "media.navigator.permission.disabled")
        Path(profile, "user.js").write_text("".join(f'user_pref("{name}", true);' for name in switches))
        with subprocess.Popen(
            ["firefox-esr", "--marionette", "--profile", profile],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        ) as process:
            try:
                driver = import_module("marionette_driver.marionette").Marionette("127.0.0.1", port=2828)
                driver.start_session()
                driver.set_window_rect(0, 0, 850, 1366)
                yield driver, driver.navigate
            finally:
                process.terminate()


@contextmanager
def webkit() -> Iterator[Browser]:
    webdriver = import_module("selenium.webdriver")
    options = webdriver.WebKitGTKOptions()
    options.binary_location = str(next(Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser")))
    options.add_argument("--automation")
    service = webdriver.WebKitGTKService(shutil.which("WebKitWebDriver"))
    with webdriver.WebKitGTK(options=options, service=service) as driver:
        driver.set_window_size(1366, 850)
        yield driver, driver.get


def play_a_round(browser: Browser, picture: Path, has_camera: bool) -> None:
    driver, go_to = browser

    def find(xpath: str) -> Any:
        for _ in range(40):
            time.sleep(0.5)  # which also keeps two clicks from being a double tap
            if found := [one for one in driver.find_elements("xpath", xpath) if one.is_displayed()]:
                return found[0]
        ImageGrab.grab().save(picture)
        raise SystemExit(f"{picture.stem} never showed {xpath}")

    def tap(name: str) -> None:
        find(f'//button[span="{name}" or @aria-label="{name}"]').click()

    save_profile(from_photos(load_photo(IMAGES / "faces.jpg"), load_photo(IMAGES / "domes.jpg")))
    with running(Options(port=0, mute=True, language="en")) as site:
        go_to(site.listeners.local_link)
        tap("Choose a camera")
        if has_camera:
            find('//label[contains(., "through the browser")]').click()
            find('//p[@class="ribbon"][.="Live"]')
        find('//button[span="Count this roll"]')
        site.session.loop.call(lambda: site.session.preferences.choose_camera(""))
        site.session.loop.call(lambda: site.session.close_draft(keep=True))
        tap("Settings")
        find('//dialog//button[span="Done"]').click()
        tap("Keep score")
        for seat, name in enumerate(("Ana", "Ben", "Cleo"), 1):
            find(f'//input[@aria-label="Player {seat}"]').send_keys(name)
        find('//button[.="Start the game"]').click()
        take_picture(site.session, load_photo(IMAGES / "roll-01.jpg"), uploaded=True)
        tap("Show the total")
        tap("Ben: right")
        find('//p[@class="apples"]/strong[.="4"]')
        tap("Count it aloud")
        find('//p[@class="counting"][.="Three."]')
        ImageGrab.grab().save(picture)
        go_to(f"{site.listeners.local_link}tv")
        find('//ul[@id="scores"]//strong[.="4"]')
    print(f"{picture.stem}: a round was played{', and its camera was seen' * has_camera}.", flush=True)


def main(pictures: Path) -> None:
    pictures.mkdir(parents=True, exist_ok=True)
    for opened in (firefox, webkit):
        with tempfile.TemporaryDirectory() as home, opened() as browser:
            os.environ["GRANNY_CV_HOME"] = home
            play_a_round(browser, pictures / f"{opened.__name__}.png", has_camera=opened is firefox)


if __name__ == "__main__":
    typer.run(main)
