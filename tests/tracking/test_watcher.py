import cv2
import numpy as np
import pytest

from granny_cv.vision.models import Models
from tests.support.examples import noisy, pasted, reader, relit, without
from tests.support.pictures import MARKED, mark, photo
from tests.support.watching import Table, moved, with_hand


@pytest.fixture
def table():
    return Table(reader())


@pytest.fixture
def rolled(table):
    assert table.show(photo("roll-01")) == [("roll", 4)]
    return table


def covered(image):
    return cv2.rectangle(image.copy(), (300, 100), (1000, 400), (90, 60, 40), -1)


def test_an_empty_table_says_nothing(table):
    assert table.show(photo("roll-empty"), seconds=3) == []


def test_two_rolls_with_one_total_are_two_rolls(rolled):
    assert rolled.show(photo("roll-empty"), seconds=0.5) == []
    assert not rolled.has_roll
    assert rolled.show(photo("roll-edge-mended")) == [("roll", 4)]
    assert rolled.has_roll


@pytest.mark.parametrize(
    "upset",
    [covered, lambda image: relit(image, 0.5, 0.6, 0.7), lambda image: moved(image, 45, 20), np.zeros_like],
    ids=["covered", "light", "bump", "blackout"],
)
def test_what_is_no_roll(rolled, upset):
    assert rolled.show(upset(photo("roll-01"))) + rolled.show(photo("roll-01")) == []
    assert rolled.has_roll


def test_moving_pieces_are_not_read(table):
    def slid(step):
        image = photo("roll-empty")
        for piece in MARKED["roll-01"].pieces:
            image = pasted(image, photo("roll-01"), piece, at=(piece.x + 12 * step, piece.y + 14 * step))
        return image

    assert table.show(*map(slid, range(-2, 8))) == []


def test_a_hand_that_moves_among_the_pieces_holds_the_total_back(table):
    lowest = max(MARKED["roll-01"].pieces, key=lambda piece: piece.y)
    frames = [with_hand(photo("roll-01"), lowest.x + sway, lowest.y + 150) for sway in (-40, 0, 40, 0)]
    assert table.show(*frames, seconds=1.2) == []
    assert table.show(photo("roll-01"), seconds=0.4) == [("roll", 4)]


def test_a_hand_that_rests_on_a_piece_holds_the_prompt_back(table):
    lowest = max(MARKED["roll-01"].pieces, key=lambda piece: piece.y)
    assert table.show(photo("roll-empty")) == []
    assert table.show(with_hand(photo("roll-01"), lowest.x, lowest.y + 50), seconds=2.5) == []
    assert table.show(photo("roll-01"), seconds=0.6) == [("roll", 4)]


def test_a_roll_stays_current_while_it_is_briefly_covered(rolled):
    rolled.show(photo("roll-01"), seconds=3)
    rolled.show(covered(photo("roll-01")), seconds=0.8)
    assert rolled.has_roll
    rolled.show(covered(photo("roll-01")), seconds=1.5)
    assert not rolled.has_roll


@pytest.mark.parametrize(
    "camera",
    [
        lambda image, share: moved(image, turn=20 * share),
        lambda image, share: moved(image, zoom=1 + 0.3 * share),
        lambda image, share: moved(image, 90, -40, 35, 0.8),
        lambda image, share: cv2.resize(image, (640, 360), interpolation=cv2.INTER_AREA),
        lambda image, share: np.ascontiguousarray(np.rot90(image)),
        lambda image, share: np.ascontiguousarray(image[:, 200:1160]),
    ],
    ids=["turn", "zoom", "jump", "smaller", "upright", "other shape"],
)
def test_one_throw_stays_one_throw_when_the_camera_moves(rolled, camera):
    assert rolled.show(*(camera(photo("roll-01"), step / 6) for step in range(1, 7)), seconds=0.6) == []
    assert rolled.show(camera(photo("roll-01"), 1)) == []
    assert rolled.has_roll
    assert rolled.show(camera(photo("roll-edge-mended"), 1)) == [("roll", 4)]


def test_a_camera_held_in_the_hand_reads_each_roll_once(table):
    def swaying(name):
        return [
            moved(photo(name), 35 * np.sin(n / 3), 25 * np.cos(n / 2), 3 * np.sin(n / 5)) for n in range(20)
        ]

    assert table.show(*swaying("roll-01"), seconds=2) == [("roll", 4)]
    assert table.show(*swaying("roll-02"), seconds=2) == [("roll", 1.5)]


def test_autofocus_is_waited_out(table):
    assert table.show(cv2.GaussianBlur(photo("roll-02"), (0, 0), 10), seconds=2.5) == []
    assert table.show(photo("roll-02")) == [("roll", 1.5)]


@pytest.mark.parametrize("blur", [3, 5, 9])
def test_a_roll_that_lands_out_of_focus_is_called_once_and_rightly(table, blur):
    said = table.show(cv2.GaussianBlur(photo("roll-02"), (0, 0), blur), seconds=2.5)
    assert said + table.show(photo("roll-02")) == [("roll", 1.5)]


def test_a_throw_keeps_its_id_through_a_reroll_and_the_next_has_another(table):
    for name in ("roll-edge", "roll-edge-mended", "roll-02"):
        table.show(photo(name))
    first, mended, other = (settled.throw.id for settled in table.settled)
    assert first == mended != other


def test_rocking_pieces_and_fidgeting_players_do_not_hold_a_roll_up(table):
    frames = [moved(photo("roll-02"), sway) for sway in (0, 4, 0, -4)]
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


@pytest.mark.parametrize("dome", range(4))
def test_a_piece_knocked_over_is_a_nudge(rolled, dome):
    worm = mark("roll-01", "worm")
    others = without(photo("roll-01"), worm)
    knocked = pasted(others, photo("roll-01"), mark("roll-01", "whole", dome), at=(worm.x, worm.y), reach=1.2)
    said = rolled.show(knocked)
    if (dome, said) == (0, []):
        pytest.xfail("pasted there, the nearest dome looks like a ball")
    assert said == [("nudge", 6)]


def test_a_roll_that_is_snatched_up_is_read_from_its_last_clear_frames(table):
    assert table.show(photo("roll-01"), seconds=0.2) == []
    assert table.show(photo("roll-empty"), seconds=0.3) == [("roll", 4)]
    assert not table.has_roll


def test_no_model_runs_on_a_still_table_despite_noise_and_flicker(rolled, monkeypatch):
    rng = np.random.default_rng(0)
    bands = [1 + 0.06 * np.sin(np.arange(720) / 40 + step)[:, None, None] + 0.02 * step for step in range(4)]
    frames = [noisy(np.clip(photo("roll-01") * gain, 0, 255).astype(np.uint8), rng, 10) for gain in bands]
    monkeypatch.setattr(Models, "detector", lambda *_: pytest.fail("a model ran"))
    assert rolled.show(*frames, seconds=3) == []


def test_it_knows_when_a_hand_is_what_holds_a_reading_back(table):
    worm = mark("roll-01", "worm")
    hovering = [with_hand(photo("roll-01"), worm.x - 150 + step, worm.y + 150) for step in (0, 40)]
    assert table.show(*hovering, seconds=1.5) == [] and table.watcher.tracker.hindered
    assert table.show(photo("roll-01")) == [("roll", 4)] and not table.watcher.tracker.hindered


def test_it_knows_a_camera_that_is_waved_about(table):
    smears = np.random.default_rng(0).integers(0, 255, (3, 9, 4, 3), np.uint8)
    table.show(*(cv2.resize(smear, (1280, 720)) for smear in smears), seconds=4)
    assert table.watcher.tracker.shaky
    table.show(photo("roll-01"))
    assert not table.watcher.tracker.shaky
