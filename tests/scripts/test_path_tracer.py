from dataclasses import replace

import numpy as np
import pytest

from scripts.synth import meshes, paint
from scripts.synth.layout import Placed
from scripts.synth.path_tracer import trace
from scripts.synth.render import Camera
from scripts.synth.rooms import Room
from scripts.synth.surfaces import Surface
from scripts.synth.things import Finish, Kind, Thing

CAMERA = Camera(96, 64, 10, 60, 90)
WHITE_CLOTH = Surface(np.full((8, 8, 3), 255, np.uint8), 1, 0)
DARK = Room(np.array([[0, 0, 400, 0, 0, 0, 0]]), np.ones((8, 8)), np.zeros((2, 8, 8, 3)), 0, 1, 0, 0)


def ball(colour):
    body, matt = np.full((paint.SIZE, paint.SIZE, 3), colour, np.float32), Finish(0, 1)
    return [Placed(Thing(Kind.SWEET, meshes.ball(), body, body, matt, matt), np.eye(3), np.array([0, 0, 1]))]


def test_a_white_table_under_an_even_sky_gives_back_what_falls_on_it():
    image, shown = trace([], WHITE_CLOTH, CAMERA, replace(DARK, sky=np.ones((2, 8, 8, 3))))
    assert image == pytest.approx(0.95, abs=0.01) and (shown == -1).all()


def test_a_red_ball_casts_its_shadow_away_from_the_lamp_and_its_colour_towards_it():
    from_the_left = replace(DARK, lamps=np.array([[-400, 0, 200, 0.01, 2, 2, 2]]))
    image, shown = trace(ball((0, 0, 1)), WHITE_CLOTH, CAMERA, from_the_left)
    (lit, _, lit_red), (shaded, _, _) = image[28:36, 32:36].mean((0, 1)), image[30:34, 66:72].mean((0, 1))
    assert shaded < 0.05 * lit and lit_red > 1.05 * lit
    assert (shown >= 0).sum() == pytest.approx(np.pi * 10**2, rel=0.08)
