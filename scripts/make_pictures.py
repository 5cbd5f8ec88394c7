"""Take the manual's pictures and the README's animation, by playing at the real page with a pretend webcam.

python -m scripts.make_pictures
"""

from __future__ import annotations

import io
import math
import os
import shutil
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from unittest.mock import patch

import cv2
import numpy as np
from PIL import Image
from playwright.sync_api import Browser, Locator, Page, sync_playwright

from granny_cv import Reader, draw, from_photos, load_photo, save_profile
from granny_cv.bundled import demo_dir
from granny_cv.capture.photos import save_photo
from granny_cv.game.faces import PICTURES
from granny_cv.referee.state import State
from granny_cv.referee.table_watch import TableWatch
from granny_cv.session.options import Options
from granny_cv.session.play import Session
from granny_cv.storage.labels import load_labels
from granny_cv.vision.profile import Profile
from granny_cv.web.http.server import running

ROOT = Path(__file__).resolve().parent.parent
FIXTURES, PICTURES_FOLDER = ROOT / "tests" / "fixtures", ROOT / "docs" / "images"
TABLE = {photo.path.stem: photo for photo in load_labels(FIXTURES / "full-table")}
PLAYERS = ("Ana", "Ben", "Cleo")
BARE, THROW = 6, 9  # the demo clip's last frame before its first throw, and how many more until that rests
PATIENCE = 120  # seconds
Film = list[tuple[Image.Image, int]]  # frames, with their milliseconds


class Webcam:
    def __init__(self, image: np.ndarray) -> None:
        self.image, self._rng = image, np.random.default_rng(0)

    def read(self) -> tuple[bool, np.ndarray]:
        time.sleep(0.1)
        return True, cv2.add(self.image, self._rng.integers(0, 3, self.image.shape, np.uint8))

    def release(self) -> None:
        pass


@dataclass
class Sitting:
    page: Page
    session: Session
    webcam: Webcam

    def tap(self, target: str | Locator) -> None:
        self.page.wait_for_timeout(700)  # or the page takes it for a double tap
        (self.button(target) if isinstance(target, str) else target).click()
        self.page.mouse.move(0, 0)

    def button(self, name: str) -> Locator:
        return self.page.get_by_role("button", name=name, exact=True)

    def show(self, image: np.ndarray) -> None:
        self.webcam.image = image
        self.until(lambda _: self._is_in_view(image))

    def roll(self, image: np.ndarray, bare: np.ndarray) -> None:
        self.show(bare)
        self.until(lambda state: state.table == "bare")
        self.show(image)
        self.until(lambda state: bool(state.current and not state.current.revealed))

    def until(self, condition: Callable[[State], bool]) -> None:
        give_up = time.monotonic() + PATIENCE
        while not condition(self.session.state):
            if time.monotonic() > give_up:
                raise TimeoutError(self.page.locator("main").inner_text())
            self.page.wait_for_timeout(50)

    def start_game(self, goal: int, picture: str | None = None) -> None:
        self.tap("Keep score")
        for seat, name in enumerate(PLAYERS, 1):
            self.page.get_by_label(f"Player {seat}").fill(name)
        if picture:
            self.save(picture, "dialog")
        self.page.get_by_label("Apples in the basket").fill(str(goal))
        self.tap("Start the game")

    def frame(self) -> Image.Image:
        return Image.open(io.BytesIO(self.page.screenshot())).convert("RGB")

    def save(self, name: str, sign: str) -> None:
        """`sign` selects something that shows only on the wanted screen."""
        self.page.locator(sign).first.wait_for()
        self.page.wait_for_timeout(2500)  # for the live picture, and the advice on it
        self.frame().resize((1024, 640), Image.Resampling.LANCZOS).save(
            PICTURES_FOLDER / f"{name}.jpg", quality=80
        )

    def _is_in_view(self, image: np.ndarray) -> bool:
        seen = self.session.camera.feed and self.session.camera.feed.image
        return isinstance(seen, np.ndarray) and bool(cv2.absdiff(seen, image).max() < 3)


@contextmanager
def sitting(browser: Browser, profile: Callable[[], Profile], first_view: np.ndarray) -> Iterator[Sitting]:
    webcam = Webcam(first_view)
    with (
        tempfile.TemporaryDirectory() as home,
        patch.dict(os.environ, GRANNY_CV_HOME=home),
        patch("granny_cv.capture.cameras._devices", lambda _: [(0, "Webcam", "usb-1")]),
        patch("granny_cv.capture.cameras._is_built_in", lambda _: True),
        patch("granny_cv.capture.sources.open_camera", lambda _: webcam),
    ):
        save_profile(profile(), None)
        with (
            running(Options(port=0, mute=True, language="en")) as site,
            browser.new_page(viewport={"width": 1280, "height": 800}, reduced_motion="reduce") as page,
        ):
            page.set_default_timeout(PATIENCE * 1000)
            page.goto(site.listeners.local_link)
            page.locator("img.live").wait_for()
            yield Sitting(page, site.session, webcam)


def first_roll(at: Sitting) -> None:
    at.save("first-screen", "img.live")
    at.tap("Count this roll")
    at.save("question", ".question")
    while (roll := at.session.state.on_show) and (question := at.session.state.open_question(roll)):
        place = question.piece.x, question.piece.y
        truth = (
            one.label for one in TABLE["roll-01"].pieces if math.dist((one.x, one.y), place) < one.radius
        )
        at.tap(at.page.locator(f'.question [data-key="{next(truth, "ignore")}"]'))
        at.until(lambda state: state.on_show is not roll)
    at.save("total", ".total")


def teaching(at: Sitting) -> None:
    at.tap("Show me the set")
    at.show(TABLE["faces"].load())
    at.save("flat-sides", ".layout")
    at.tap("They’re ready")
    for number, picture in enumerate(PICTURES, 1):
        if picture == "pie":
            at.save("names", "h2:text('Tap the pie')")
        at.tap(f"Piece {number}: ?")
    at.show(TABLE["domes"].load())
    at.save("round-sides", ".learned")
    at.tap("They’re ready")
    at.page.get_by_role("heading", name="Try a roll!").wait_for()
    at.show(TABLE["roll-02"].load())
    at.save("test-roll", "#guide .total")
    at.tap("Done")


def game(at: Sitting) -> None:
    """Granny is up in the second roll and the last, which fills a basket of two."""
    at.start_game(goal=2, picture="new-game")
    rounds = [("roll-03", "Cleo"), ("roll-01", "Ben"), ("roll-02", "Ana"), ("roll-01", "Ben")]
    for number, (name, player) in enumerate(rounds):
        at.roll(TABLE[name].load(), TABLE["roll-empty"].load())
        if number == 1:
            at.save("ready", "h2:text('Ready!')")
        at.tap("Show the total")
        if number == 1:
            at.save("who-was-first", ".shouters")
        at.tap(f"{player}: right")
    at.tap("See who won")
    at.save("winner", "button:has-text('Play again')")


def a_round(at: Sitting, clip: list[np.ndarray]) -> Film:
    at.tap("Count this roll")
    at.start_game(goal=12)
    at.until(lambda state: state.table == "bare")
    at.page.wait_for_timeout(4000)  # for the note that no roll lies there to fade
    film = [(at.frame(), 900)]
    with patch.object(TableWatch, "see", return_value=[]):  # filmed this slowly, each frame would be at rest
        for image in clip[1:]:
            at.show(image)
            at.page.wait_for_timeout(700)
            film.append((at.frame(), 90))
    for tap, sign, milliseconds in [
        (None, "h2:text('Ready!')", 1800),
        ("Show the total", ".shouters", 3000),
        ("Ben: right", "h2:has-text('Ben rolls next')", 2800),
    ]:
        if tap:
            at.tap(tap)
        at.page.locator(sign).first.wait_for()
        at.page.wait_for_timeout(1000)
        film.append((at.frame(), milliseconds))
    return film


def save_film(film: Film) -> None:
    frames = [frame.resize((800, 500), Image.Resampling.LANCZOS) for frame, _ in film]
    first, *rest = (frame.quantize(method=Image.Quantize.MAXCOVERAGE, kmeans=2) for frame in frames)
    times = [milliseconds for _, milliseconds in film]
    first.save(PICTURES_FOLDER / "a-round.gif", save_all=True, append_images=rest, duration=times, loop=0)


def learned_from(folder: Path) -> Profile:
    return from_photos(load_photo(folder / "faces.jpg"), load_photo(folder / "domes.jpg"))


def main() -> None:
    image = load_photo(FIXTURES / "images" / "roll-01.jpg")
    drawn = draw(image, Reader(learned_from(FIXTURES / "images")).read(image))
    save_photo(
        PICTURES_FOLDER / "drawn.jpg", np.asarray(cv2.resize(drawn, (960, 540), interpolation=cv2.INTER_AREA))
    )
    video = cv2.VideoCapture(str(demo_dir() / "clip.mp4"))
    clip = [np.asarray(video.read()[1]) for _ in range(BARE + THROW + 1)][BARE:]
    with sync_playwright() as tool, tool.chromium.launch(executable_path=shutil.which("chromium")) as browser:
        # The built-in profile knows these faces. An empty one asks, as it would of a real set.
        with sitting(browser, Profile, TABLE["roll-01"].load()) as at:
            first_roll(at)
            teaching(at)
            game(at)
        with sitting(browser, lambda: learned_from(demo_dir()), clip[0]) as at:
            save_film(a_round(at, clip))


if __name__ == "__main__":
    main()
