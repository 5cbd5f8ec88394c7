"""`calibrate` at the camera."""

import os
import re

import numpy as np
import pytest

from granny_cv.capture.photos import load_photo
from granny_cv.capture.taken_piece import taken_piece
from granny_cv.cli.guided import learn
from granny_cv.cli.terminal_pictures import show_table
from granny_cv.game.faces import PICTURES
from granny_cv.reading import Piece
from granny_cv.session.calibration import Calibration
from granny_cv.storage.profiles import list_profiles
from tests.support.calibrating import blurred
from tests.support.command_line import granny, granny_process, terminal
from tests.support.examples import full, pasted
from tests.support.mjpeg_camera import MjpegCamera
from tests.support.pictures import FIXTURES, MARKED, mark, path, photo, without


@pytest.fixture
def camera():
    with MjpegCamera(photo("roll-empty"), fps=10) as camera:
        yield camera


def test_names_go_by_what_is_taken_away_are_read_back_and_a_test_roll_ends_it(camera):
    with terminal("calibrate", "--source", camera.url, "--profile", "guided") as calibrate:

        def follow(instruction, image):
            calibrate.expect(instruction)
            camera.show(image)
            camera.wait_for_frames(3)
            calibrate.type()

        def teach(order, answer):
            follow("flat side up in", photo("faces"))
            calibrate.expect("I can see 8 pieces")
            for taken, name in enumerate(["the worm", "the bird", "the pie", "Granny"], 1):
                follow(f"Take {name}", without("faces", *order[:taken]))
            follow("dome up in", photo("domes"))
            calibrate.expect("under the right picture")
            assert list_profiles() == []
            calibrate.type(answer)

        follow("flat side up in", without("faces", "half"))
        calibrate.expect("7 pieces")
        teach(PICTURES[::-1], "n")
        teach(PICTURES, "")
        follow("Roll all the pieces", photo("roll-01"))
        calibrate.expect("Four apples")
        assert calibrate.finish() == 0
    (record,) = granny("read", path("roll-01"), "--json").records
    worm = mark("roll-01", "worm")
    at_the_worm = [p["label"] for p in record["pieces"] if abs(p["x"] - worm.x) + abs(p["y"] - worm.y) < 30]
    assert (at_the_worm, list_profiles()) == (["worm"], ["guided"])


def test_someone_who_faces_the_camera_takes_the_pictures_from_the_right():
    taken = [without("faces", *PICTURES[::-1][:count]) for count in range(5)]
    pictures = iter([*taken, photo("domes")])
    profile = learn(lambda _: next(pictures), PICTURES, 4)
    assert [sample.label for sample in profile.samples[:4]] == list(PICTURES[::-1])


def test_it_asks_again_and_then_starts_over():
    taken = [without("faces", *PICTURES[:count]) for count in range(1, 5)]
    bumped = np.roll(photo("faces"), 40, axis=1)
    pictures = iter([photo("faces"), bumped, bumped, photo("faces"), photo("faces"), *taken, photo("domes")])
    profile = learn(lambda _: next(pictures), PICTURES, 4)
    assert next(pictures, None) is None
    assert [sample.label for sample in profile.samples[:4]] == list(PICTURES)


def test_it_names_each_fault_and_asks_again(capsys):
    half = mark("faces", "half")
    one_turned = pasted(photo("faces"), photo("domes"), mark("domes", "whole"), at=(half.x, half.y))
    faults = [full("roll-empty"), photo("domes"), blurred(photo("faces")), one_turned]
    taken = [without("faces", *PICTURES[:count]) for count in range(5)]
    pictures = iter([*faults, *taken, full("roll-empty"), photo("domes")])
    learn(lambda _: next(pictures), PICTURES, 4)
    said = "as tokens do.*shows domes.*blurred.*8 pieces, with 1 dome up.*domes, only things"
    assert re.search(said, capsys.readouterr().out, re.S)


def test_a_bottle_cap_makes_up_the_number():
    assert len(Calibration().with_faces(load_photo(FIXTURES / "stand-in" / "faces.jpg")).pieces) == 8


@pytest.mark.parametrize(("columns", "lines", "colours"), [(80, 24, ""), (200, 60, "truecolor"), (30, 8, "")])
def test_the_picture_fits_the_terminal_and_numbers_each_piece(monkeypatch, capsys, columns, lines, colours):
    monkeypatch.setenv("COLORTERM", colours)
    monkeypatch.setenv("COLUMNS", str(columns))
    monkeypatch.setenv("LINES", str(lines))
    tagged = [(Piece(60 + 90 * (at % 4), 60 + 90 * (at // 4), 30, "half"), str(at + 1)) for at in range(8)]
    show_table(photo("faces"), tagged)
    assert not capsys.readouterr().out  # a log gets no picture
    monkeypatch.setattr(os, "isatty", lambda _: True)
    show_table(photo("faces"), tagged)
    drawn = capsys.readouterr().out.splitlines()
    assert len(drawn) < lines and max(map(len, drawn)) < columns
    assert "".join(drawn).replace("▀", "") == "12345678"


def test_a_change_of_exposure_is_not_a_piece_taken_away():
    pieces, before = MARKED["faces"].pieces, photo("faces")
    dim = [(image * 0.7).astype(np.uint8) for image in (before, without("faces", "pie"))]
    assert taken_piece(before, dim[0], pieces) is None
    assert taken_piece(before, dim[1], pieces).label == "pie"
    assert taken_piece(before, without("faces", "pie", "bird"), pieces) is None


def test_without_a_keyboard(camera):
    said = granny_process("calibrate", "--source", camera.url, "--profile", "x").refusal()
    assert "--faces and --domes" in said and list_profiles() == []
