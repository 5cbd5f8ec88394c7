"""The accuracy gate: generated homes with full tables, through the path that a family's set takes.

Its floors lie a few rolls under what the shipped models read, to allow for other processors' rounding.
"""

from collections import Counter

import pytest

from scripts.evaluation.evenings import evening, watched
from scripts.evaluation.outcomes import count
from scripts.evaluation.photos import read
from scripts.synth.assets import Assets
from scripts.synth.drawn_assets import draw_assets
from scripts.synth.homes import seeded

HOMES, ROLLS = 8, 8


@pytest.fixture(scope="module")
def evenings(tmp_path_factory):
    folder = tmp_path_factory.mktemp("assets")
    draw_assets(folder)
    return [evening(seeded("gate", number), Assets(folder, "test"), ROLLS) for number in range(HOMES)]


def share_read(tally):
    assert count(tally, came="wrong") == 0
    assert tally["homes refused"] == 0
    return count(tally, "total", "read") / count(tally, "total")


def test_watched_evenings(evenings):
    tally = sum((watched(one, seeded("film", 0)) for one in evenings), Counter())
    assert share_read(tally) >= 0.85
    assert tally["extra calls"] <= 3


def test_single_photos(evenings):
    assert share_read(sum((read(one.album) for one in evenings), Counter())) >= 0.75
