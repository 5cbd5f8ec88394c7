"""From pixels to piles, on one short evening. `scripts.evaluation.rounds` plays as many as you like."""

import pytest

from scripts.evaluation.rounds import FAULTS, sit_down
from scripts.evaluation.rulebook import ALL_UP, Piles, worth
from scripts.synth.assets import Assets
from scripts.synth.drawn_assets import draw_assets
from scripts.synth.homes import seeded


@pytest.fixture(scope="module")
def assets(tmp_path_factory):
    draw_assets(folder := tmp_path_factory.mktemp("assets"))
    return Assets(folder, "test")


def test_each_total_is_that_of_its_pieces_and_each_throw_is_paid_once_by_the_rulebook(assets):
    evening = sit_down(seeded("rounds", 0), assets)
    for same_faces, is_quick, is_slid, is_relit in [
        (False, False, True, False),
        (True, False, False, False),
        (True, True, False, False),
        (False, True, True, False),
        (False, False, False, True),
        (True, False, True, False),
    ]:
        evening.play_a_round(same_faces, is_quick, is_slid, is_relit)
    tally = evening.tally
    assert {fault: tally[fault] for fault in FAULTS} == dict.fromkeys(FAULTS, 0)
    assert (tally["rounds"], tally["slides"], tally["entered by hand"]) == (6, 3, 0)


def test_the_second_rulebook_counts_and_pays_as_the_printed_one():
    four = ["whole"] * 4 + ["half", "half", "worm", "granny"]
    all_up = ["half"] * 4 + ["worm", "bird", "pie", "granny"]
    assert [worth(four), worth(["whole", "whole", *all_up[1:7]]), worth(all_up)] == [
        (8, 2),
        (3, 0),
        (ALL_UP, 4),
    ]
    piles = Piles([18, 11, 2])
    piles.pay(four, right=[2], wrong=[1])
    assert piles == Piles([18, 6, 10], basket=2, keeper=2)
    piles.pay(all_up, right=[0, 1], wrong=[])
    assert piles == Piles([20, 8, 6], basket=6, keeper=0)
