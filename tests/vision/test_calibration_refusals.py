"""Tokens, the wrong side and blur are refused by name, and marks mend a wrong count."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pytest

from granny_cv.game.verdict import judge
from granny_cv.vision.calibration import CalibrationError, Marks, find_laid_out, from_photos
from granny_cv.vision.reader import Reader
from tests.support.calibrating import blurred, overlook
from tests.support.examples import FULL, full, pasted
from tests.support.pictures import MARKED, mark, photo


def refusal(attempt: Callable[..., object], *arguments: object) -> CalibrationError:
    with pytest.raises(CalibrationError) as raised:
        attempt(*arguments)
    return raised.value


@pytest.mark.parametrize(
    ("faces", "domes", "reason", "side"),
    [
        ("faces", "roll-empty", "tokens", "domes"),
        ("roll-empty", "domes", "tokens", "faces"),
        ("domes", "domes", "swapped", "faces"),
    ],
)
def test_two_photos_of_a_full_table(faces: str, domes: str, reason: str, side: str) -> None:
    error = refusal(from_photos, full(faces), full(domes))
    assert (error.reason, error.side) == (reason, side)


@pytest.mark.parametrize(("name", "cause"), [("roll-empty", "as tokens do"), ("domes", "shows domes")])
def test_the_first_photo_is_refused_before_any_name_is_asked(name: str, cause: str) -> None:
    assert cause in str(refusal(find_laid_out, full(name), "faces"))


def seven(side: str, gone: int) -> np.ndarray:
    """The full table, with the wood below the rows in place of one piece."""
    piece, lowest = FULL[side].pieces[gone], max(one.y for one in FULL[side].pieces)
    bare = replace(piece, y=lowest + 3.5 * piece.radius)
    with_its_shadow = piece.x, piece.y + 0.4 * piece.radius
    return np.asarray(pasted(full(side), full(side), bare, at=with_its_shadow, reach=1.75))


@pytest.mark.parametrize("gone", [1, 7])
def test_seven_among_tokens_are_seven(gone: int) -> None:
    faces = refusal(find_laid_out, seven("faces", gone), "faces")
    domes = refusal(from_photos, full("faces"), seven("domes", gone))
    assert [(error.reason, error.found) for error in (faces, domes)] == [("count", 7)] * 2


@pytest.mark.parametrize("share", [0.007, 0.02])
def test_a_blurred_photo_is_called_blurred(share: float) -> None:
    faces = refusal(find_laid_out, blurred(photo("faces"), share), "faces")
    domes = refusal(from_photos, photo("faces"), blurred(photo("domes"), share))
    assert [(one.reason, one.side) for one in (faces, domes)] == [("blurred", "faces"), ("blurred", "domes")]


def test_a_rough_mark_mends_a_piece_that_was_missed(monkeypatch: pytest.MonkeyPatch) -> None:
    worm = mark("faces", "worm")
    overlook(monkeypatch, worm)
    assert refusal(from_photos, photo("faces"), photo("domes")).found == 7
    marks = Marks(missed=((worm.x + 8, worm.y - 6),))
    profile = from_photos(photo("faces"), photo("domes"), marks={"faces": marks})
    score = judge(Reader(profile).read(photo("roll-01"))).score
    assert score and score.total == 4


def test_marks_can_stand_for_a_search_that_found_nothing(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr("granny_cv.vision.calibration.laying_out._search", lambda *_: [])
    true = MARKED["faces"].pieces
    found = find_laid_out(photo("faces"), "faces", 8, Marks(tuple((one.x - 5, one.y + 5) for one in true)))
    places = [[(one.x, one.y, one.radius) for one in pieces] for pieces in (found, true)]
    assert np.abs(np.subtract(*places)).max() < 8


@pytest.mark.parametrize(
    ("marks", "cause"),
    [
        (Marks(missed=((5000, 10),)), "lies outside"),
        (Marks(missed=((640, 560),)), "only the table"),
        (Marks(missed=((175, 555),)), "too far from the other pieces"),
        (Marks(mistaken=((640, 560),)), "none to take off"),
    ],
)
def test_a_wrong_mark_is_named(marks: Marks, cause: str) -> None:
    assert cause in str(refusal(find_laid_out, full("faces"), "faces", 8, marks))
