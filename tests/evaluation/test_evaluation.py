from dataclasses import replace

import pytest

from granny_cv.evaluation.trials import MISSED, NOTHING, Result, Share, compare, confusion, roll_shares
from granny_cv.game.scoring import Rules
from granny_cv.reading import Piece, Reading
from scripts.evaluation import outcomes


def pieces(flat):
    labels = [*flat.split(), *["whole"] * 8][:8]
    return tuple(Piece(100 * at, 50, 30, label) for at, label in enumerate(labels))


def trial(marked, read, complete=True):
    return compare(Reading(read, 8, 900, 100), marked, complete, Rules())


@pytest.mark.parametrize(
    ("marked", "read", "outcome", "failed"),
    [
        ("worm", "worm", "right", False),
        ("worm half", "half worm", "right", True),  # right by luck
        ("worm", "pie", "wrong", True),
        ("granny", "bird", "wrong", True),  # the same total, but not the same basket
        ("edge", "half", "wrong", True),
        ("worm", "unclear", "asked", True),
        ("edge", "edge", "refused", False),
        ("unclear", "pie", "unscored", False),
    ],
)
def test_outcomes(marked, read, outcome, failed):
    result = trial(pieces(marked), pieces(read))
    assert (result.outcome, result.failed) == (outcome, failed)
    word = outcomes.outcome(result.said.reading, [{"label": mark.label} for mark in pieces(marked)])
    assert (word == "wrong", word == "read") == (outcome == "wrong", outcome == "right")


def test_the_confusion_table_counts_missed_and_invented_pieces():
    marked = pieces("worm pie")
    read = (replace(marked[0], y=500), replace(marked[1], x=110, label="bird"), *marked[2:])
    wanted = {"worm": {MISSED: 1}, "pie": {"bird": 1}, "whole": {"whole": 6}}
    assert confusion([trial(marked, read, complete=False)]) == wanted
    assert confusion([trial(marked, read)]) == wanted | {NOTHING: {"worm": 1}}


def test_each_share_is_out_of_the_photos_that_could_have_had_it():
    cases = [("worm", "worm"), ("worm", "unclear"), ("edge", "half"), ("edge", "edge"), ("unclear", "pie")]
    assert roll_shares([trial(pieces(marked), pieces(read)) for marked, read in cases]) == {
        Result.RIGHT: Share(1, 2),
        Result.WRONG: Share(1, 4),
        Result.ASKED: Share(1, 2),
        Result.REFUSED: Share(1, 2),
    }


@pytest.mark.parametrize(
    ("share", "interval"),
    [(Share(0, 10), (0, 0.2775)), (Share(50, 100), (0.4038, 0.5962)), (Share(0, 0), (0, 1))],
)
def test_wilson_intervals(share, interval):
    assert share.interval == pytest.approx(interval, abs=1e-4)
