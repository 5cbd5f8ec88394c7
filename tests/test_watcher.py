import itertools

import cv2
import numpy as np
import pytest

from granny_cv.verdict import judge
from granny_cv.vision import detector
from granny_cv.watcher import Watcher
from tests.examples import mark, noisy, pasted, photo, reader, relit, without

FPS = 10


class Table:
    def __init__(self):
        self.watcher, self.frames = Watcher(reader()), 0

    def show(self, *images, seconds=1.0):
        """What is said while these pictures go round."""
        said = []
        for image in itertools.islice(itertools.cycle(images), round(seconds * FPS)):
            self.frames += 1
            if settled := self.watcher.feed(image, self.frames / FPS):
                verdict = judge(settled.reading)
                said.append((settled.kind, verdict.score.total if verdict.score else verdict.status))
        return said


@pytest.fixture
def table():
    return Table()


@pytest.fixture
def rolled(table):
    assert table.show(photo("roll-01")) == [("roll", 4)]
    return table


def shifted(image, right, down=0):
    move = np.float32([[1, 0, right], [0, 1, down]])
    return cv2.warpAffine(image, move, image.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)


def covered(image):
    return cv2.rectangle(image.copy(), (300, 100), (1000, 400), (90, 60, 40), -1)


def test_an_empty_table_says_nothing(table):
    assert table.show(photo("roll-empty"), seconds=3) == []


def test_two_rolls_with_one_total_are_two_rolls(rolled):
    assert rolled.show(photo("roll-empty"), seconds=0.5) == []
    assert not rolled.watcher.current
    assert rolled.show(photo("roll-edge-mended")) == [("roll", 4)]
    assert rolled.watcher.current


@pytest.mark.parametrize(
    "upset",
    [covered, lambda image: relit(image, 0.5, 0.6, 0.7), lambda image: shifted(image, 45, 20), np.zeros_like],
    ids=["covered", "light", "bump", "blackout"],
)
def test_what_is_no_roll(rolled, upset):
    assert rolled.show(upset(photo("roll-01"))) + rolled.show(photo("roll-01")) == []
    assert rolled.watcher.current


def test_moving_pieces_are_not_read(table):
    assert table.show(*(shifted(photo("roll-01"), 20 * step) for step in range(-5, 5))) == []


def test_rocking_pieces_and_fidgeting_players_do_not_hold_a_roll_up(table):
    frames = [shifted(photo("roll-02"), sway) for sway in (0, 4, 0, -4)]
    for step, frame in enumerate(frames):
        cv2.ellipse(frame, (60 * step, 710), (120, 60), 30 * step, 0, 360, (130, 160, 215), -1)
    assert table.show(*frames, seconds=0.6) == [("roll", 1.5)]
    assert table.show(*frames) == []


def test_a_piece_on_edge_is_called_once_and_its_reroll_is_the_same_round(table):
    assert table.show(photo("roll-edge"), seconds=2) == [("roll", "reroll")]
    assert table.show(without(photo("roll-edge"), mark("roll-edge", "edge")), seconds=2) == []
    assert table.show(photo("roll-edge-mended")) == [("reroll", 4)]


def test_seven_pieces_get_one_prompt_and_not_at_once(table):
    assert table.show(photo("roll-seven")) == []
    assert table.show(photo("roll-seven"), seconds=2) == [("roll", "incomplete")]
    assert table.show(without(photo("roll-seven"), mark("roll-seven", "worm")), seconds=2) == []


def test_a_piece_knocked_over_is_a_nudge(rolled):
    worm = mark("roll-01", "worm")
    knocked = pasted(photo("roll-01"), photo("roll-01"), mark("roll-01", "whole"), at=(worm.x, worm.y))
    assert rolled.show(knocked) == [("nudge", 6)]


def test_a_roll_that_is_snatched_up_is_read_from_its_last_clear_frames(table):
    assert table.show(photo("roll-01"), seconds=0.2) == []
    assert table.show(photo("roll-empty"), seconds=0.3) == [("roll", 4)]
    assert not table.watcher.current


def test_no_model_runs_on_a_still_table_despite_noise_and_flicker(rolled, monkeypatch):
    rng = np.random.default_rng(0)
    bands = [1 + 0.06 * np.sin(np.arange(720) / 40 + step)[:, None, None] + 0.02 * step for step in range(4)]
    frames = [noisy(np.clip(photo("roll-01") * gain, 0, 255).astype(np.uint8), rng, 10) for gain in bands]
    monkeypatch.setattr(detector, "run_detector", lambda planes: pytest.fail("a model ran"))
    assert rolled.show(*frames, seconds=3) == []
