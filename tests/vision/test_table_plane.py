from dataclasses import replace

import numpy as np
import pytest

from granny_cv.vision.detector import Detection
from granny_cv.vision.encoder import encode
from granny_cv.vision.models import load_models
from granny_cv.vision.table_plane import fit_table_plane
from tests.support.pictures import mark, photo

ROWS = np.linspace(100, 620, 8)
AS_A_WEBCAM_SEES_THEM = 30 * (1 + (ROWS - 360) / 1150)  # from 45 degrees


def sizes(radii):
    """Of pieces in a file, which each take the camera to be 45 degrees above the table."""
    half = mark("roll-03", "half")
    [seen] = encode(load_models(), photo("roll-03"), [Detection(half.x, half.y, half.radius)])
    up = np.array([0, -1, -1]) / np.sqrt(2)
    pieces = [
        replace(seen, centre=np.array([640, y]), radius=radius, up=up)
        for y, radius in zip(ROWS, radii, strict=True)
    ]
    return fit_table_plane(pieces, np.ones(len(pieces)), 1280, 720).sizes


@pytest.mark.parametrize("radii", [AS_A_WEBCAM_SEES_THEM, np.full(8, 30)], ids=["webcam", "zoomed"])
def test_pieces_are_of_one_size_however_much_perspective_the_lens_gives(radii):
    assert np.abs(sizes(radii)).max() < 0.04


def test_perspective_does_not_explain_away_one_thing_of_another_size():
    found = sizes(AS_A_WEBCAM_SEES_THEM * [1.6, *[1] * 7])
    assert found[0] > 0.4 and np.abs(found[1:]).max() < 0.04
