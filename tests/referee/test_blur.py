"""A picture so blurred that no piece shows, as by a system's background blur."""

import cv2
import numpy as np
import pytest

from granny_cv.reading import Doubt
from granny_cv.referee import events
from granny_cv.referee.table_watch import TableWatch
from granny_cv.tracking.tracker import Tracker
from granny_cv.vision.quality import advise, all_blurred
from tests.support.examples import full, noisy, reader
from tests.support.pictures import photo
from tests.support.table import Table


def blurred():
    return cv2.blur(cv2.blur(full("roll-01"), (45, 45)), (45, 45))


def test_a_press_is_told_of_the_blur_for_as_long_as_it_lasts():
    table, watch = Table(), TableWatch(Tracker(reader()))
    for start, image in ((0, blurred()), (3, photo("roll-empty"))):
        for step in range(6):
            for event in watch.see(image, start + step / 2):
                table.send(event)
        table.send(events.Ask())
        table.wait(20)
    assert ["too blurred" in table.spoken[0], *table.spoken[1:]] == [
        True,
        "I see no new roll. Roll the apples!",
    ]


def test_setting_up_is_told_of_it_too():
    assert advise(blurred()) == [Doubt.BLUR]


@pytest.mark.parametrize("noise", [0, 4])
def test_a_plain_table_in_uneven_light_is_not_blurred(noise):
    table = np.broadcast_to(np.linspace(90, 200, 640)[:, None], (360, 640, 3)).astype(np.uint8)
    assert not all_blurred(noisy(table, np.random.default_rng(0), noise))
