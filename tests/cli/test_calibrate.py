"""What `calibrate` says when it refuses, its marks, and the sides of its names."""

from __future__ import annotations

import re
from pathlib import Path

import cv2
import pytest

from granny_cv.capture.photos import save_photo
from granny_cv.storage.profiles import default_profile
from tests.support.calibrating import overlook
from tests.support.command_line import granny
from tests.support.examples import FULL
from tests.support.pictures import mark, path, photo


def two_photos(folder: Path, mirror: bool) -> list[object]:
    if not mirror:
        return ["--faces", path("faces"), "--domes", path("domes")]
    for side in ("faces", "domes"):
        save_photo(folder / f"{side}.png", cv2.flip(photo(side), 1))
    return ["--faces", folder / "faces.png", "--domes", folder / "domes.png", "--mirror"]


def test_a_table_of_tokens_is_not_saved() -> None:
    said = granny("calibrate", "--faces", FULL["faces"].path, "--domes", FULL["roll-empty"].path).refusal()
    assert "photo of the domes" in said and "tokens" in said and default_profile() is None


@pytest.mark.parametrize("mirror", [False, True])
def test_it_lists_what_it_found_and_takes_marks_in_the_files_pixels(
    tmp_path: Path, monkeypatch: pytest.MonkeyPatch, mirror: bool
) -> None:
    missed, photos = mark("domes", "whole"), two_photos(tmp_path, mirror)
    overlook(monkeypatch, missed, "domes")
    said = granny("calibrate", *photos).refusal()
    places = re.findall(r"\d+,\d+", said)
    assert len(places) == 7 and "--mark domes:X,Y" in said
    x = photo("domes").shape[1] - missed.x if mirror else missed.x
    mend = ["--mark", f"domes:{x:.0f},{missed.y:.0f}"]
    assert "7 pieces" in granny("calibrate", *photos, *mend, "--unmark", f"domes:{places[0]}").refusal()
    assert "at 5000,20 lies outside" in granny("calibrate", *photos, "--mark", "faces:5000,20").refusal()
    assert granny("calibrate", *photos, *mend).status == 0


@pytest.mark.parametrize(
    ("arguments", "remedy"),
    [
        (["--mark", "faces:1,2"], "with --faces"),
        (["--faces", "a.jpg", "--domes", "b.jpg", "--unmark", "1,2"], "faces:412,300"),
    ],
)
def test_a_mark_needs_its_photo(arguments: list[str], remedy: str) -> None:
    assert remedy in granny("calibrate", *arguments).refusal(2)


@pytest.mark.parametrize(("mirror", "left", "right"), [(False, "worm", "granny"), (True, "granny", "worm")])
def test_it_says_which_side_each_name_came_from(tmp_path: Path, mirror: bool, left: str, right: str) -> None:
    said = granny("calibrate", *two_photos(tmp_path, mirror)).out
    assert f"{left} from the left of the photo, and {right} from the right" in said
