"""`fixtures/released/format-1` is a data folder that the first release wrote. It must never be changed."""

import shutil
from pathlib import Path

import pytest

from granny_cv.game.rounds import Standing
from granny_cv.reading import Area
from granny_cv.storage.games import load_game, save_game
from granny_cv.storage.settings import Settings, load_settings
from tests.support.command_line import granny
from tests.support.pictures import path


@pytest.fixture(autouse=True)
def released(data_home):
    shutil.copytree(Path(__file__).parents[1] / "fixtures/released/format-1", data_home, dirs_exist_ok=True)


def test_the_settings_open_whole():
    assert load_settings() == Settings(
        profile="kitchen",
        camera="Kitchen Cam <usb-1>",
        mirror=True,
        area=Area(0.1, 0, 0.9, 1),
        language="es",
        rules=("worm-half",),
        mode="announce",
        delay=4,
    )


def test_the_profile_reads_rolls_under_the_house_rules():
    records = granny("read", path("roll-01"), path("roll-02"), "--json").records
    assert [record["total"] for record in records] == [4, 1]


def test_the_game_opens_with_its_score_and_every_step_and_keeps_them_in_the_newer_format():
    ledger = load_game()
    match = ledger.game.match
    assert (match.standing, match.questions, len(match.events)) == (
        Standing((3, 8, 8), 8, 133, keeper=2),
        [],
        9,
    )
    save_game(ledger)
    assert load_game() == ledger
