from dataclasses import replace

import numpy as np
import pytest

from granny_cv import GrannyError, Piece, Reading, draw
from granny_cv.vision.drawing import captioned

TABLE = np.full((360, 640, 3), 90, np.uint8)


def lettered(image):
    """The pixels of the labels' pale paper."""
    return image.min(2) > 200


@pytest.mark.parametrize("corner", [(300, 150), (25, 25), (515, 285)])
def test_in_a_heap_every_piece_is_named_and_no_face_is_hidden(corner):
    places = [(corner[0] + 50 * across, corner[1] + 50 * down) for across in range(3) for down in range(2)]
    pieces = tuple(Piece(x, y, 25, "granny") for x, y in places)
    drawn, alone = (draw(TABLE, Reading(some, 8, 640, 360)) for some in (pieces, pieces[:1]))
    for piece in pieces:
        face = replace(piece, radius=21).mask(640, 360)
        assert (drawn[face] == 90).all()
    assert lettered(drawn).sum() == 6 * lettered(alone).sum() > 0
    assert (TABLE == 90).all()


def test_it_follows_the_outline_and_not_the_circle():
    square = Piece(100, 100, 20, "whole", outline=((60, 60), (140, 60), (140, 140), (60, 140)))
    changed = (draw(TABLE, Reading((square,), 8, 640, 360)) != TABLE).any(2)
    assert changed[60, 60:140].all() and not changed[65:135, 65:135].any()


def test_another_picture_than_the_one_read_is_refused():
    with pytest.raises(GrannyError, match="1280 x 720, and this one is 640 x 360"):
        draw(TABLE, Reading((), 8, 1280, 720))


def test_a_caption_covers_nothing():
    picture = captioned(TABLE, "Four apples. " * 20)
    assert (picture[:360] == TABLE).all() and picture[360:].min() < 90
