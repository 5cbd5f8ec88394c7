import itertools
from types import SimpleNamespace

import numpy as np
import pytest

from granny_cv.game.faces import FACES, INVENTORY
from granny_cv.vision.classifier import STRAY, Prediction
from granny_cv.vision.decoding import decode
from granny_cv.vision.rejection import reason_to_reject
from granny_cv.vision.thresholds import Thresholds

LIMITS = Thresholds()
PLACES = itertools.count()


@pytest.fixture(autouse=True)
def good_view(monkeypatch):
    monkeypatch.setattr("granny_cv.vision.rejection.faults_of_view", lambda *_: [])


def thing(stray=0.0, legible=1.0, alike=0.9, tilt=0.0, nothing=0.0, **chances):
    seen = SimpleNamespace(
        visible=legible,
        legible=legible,
        half_apple=1,
        chances=[nothing],
        centre=(9 * next(PLACES), 0),
        radius=1,
    )
    shares = {label: chance * (1 - stray) for label, chance in chances.items()}
    chances = {"unclear": 0} | shares | {STRAY: stray}
    return Prediction(SimpleNamespace(estimate=seen), chances, dict.fromkeys(shares, alike), tilt)


def calls(things, inventory=INVENTORY):
    """Each chosen thing's label, and the reason to reject it."""
    roll = decode(things, inventory, LIMITS)
    return [(choice.label, reason_to_reject(None, choice, roll, LIMITS)) for choice in roll]


def names(*things, domes):
    everything = [*things, *(thing(whole=1, tilt=180) for _ in range(domes))]
    return sorted(
        "unclear" if doubt else label for label, doubt in calls(everything) if doubt or label != "whole"
    )


@pytest.mark.parametrize(
    ("spoilt", "reason"),
    [
        ({"legible": 0.45, "pie": 1}, "covered"),
        ({"alike": 0.3, "pie": 1}, "new-picture"),
        ({"tilt": 70, "pie": 1}, "leaning"),
        ({"stray": 0.3, "half": 1}, "token"),
        ({"nothing": 0.8, "alike": 0.8, "pie": 1}, "token"),
        ({"worm": 0.6, "bird": 0.4}, "lookalike"),
        ({"alike": 0.1, "whole": 1, "tilt": 180}, "new-picture"),
    ],
)
def test_the_check_that_rejects_a_name_gives_the_reason(spoilt, reason):
    everything = [thing(**spoilt), *(thing(whole=1, tilt=180) for _ in range(7))]
    assert [doubt for _, doubt in calls(everything) if doubt] == [reason]


def test_eight_out_of_many_lookalikes_are_no_roll():
    assert len(calls([thing(stray=0.02 if n < 8 else 0.6, whole=1, tilt=180) for n in range(16)])) > 8


def test_the_inventory_settles_a_close_call():
    assert names(thing(worm=1), thing(worm=0.6, bird=0.4), domes=6) == ["bird", "worm"]
    assert names(*[thing(half=1)] * 4, thing(half=0.7, pie=0.3), domes=3) == ["half"] * 4 + ["pie"]


def test_the_last_piece_to_be_named_is_not_doubted_for_being_the_last():
    others = [thing(**{face: 1}) for face in ("worm", "bird", "pie", "granny", "half", "half", "half")]
    assert "unclear" not in names(*others, thing(half=0.97, whole=0.03), domes=0)


def test_a_close_call_that_changes_the_outcome_is_asked_about():
    assert names(thing(pie=1), thing(worm=0.6, bird=0.4), domes=6) == ["pie", "unclear"]


def test_a_close_call_that_cannot_change_the_outcome_is_not():
    assert names(thing(worm=0.6, bird=0.4), thing(worm=0.5, bird=0.5), domes=6) == ["bird", "worm"]


def test_a_doubtful_thing_never_becomes_the_eighth_piece():
    assert names(thing(stray=0.3, half=1), domes=7) == ["unclear"]
    assert names(thing(stray=0.97, half=1), domes=7) == []


def test_eight_sure_pieces_rule_a_doubtful_ninth_out():
    assert names(thing(stray=0.5, half=1), domes=8) == []
    assert names(thing(half=1), domes=8) == ["half"]


def test_a_likely_ninth_piece_stops_the_total():
    assert names(thing(stray=0.05, half=1), domes=8) == ["unclear"]


def test_two_things_that_vie_for_the_eighth_place_give_no_total():
    assert names(thing(stray=0.02, half=1), thing(stray=0.1, pie=1), domes=7) == ["unclear"]


def test_a_hidden_face_is_unclear_however_good_its_odds():
    assert names(thing(legible=0.45, pie=1), domes=7) == ["unclear"]


def test_a_face_unlike_its_sample_is_unclear_however_good_its_odds():
    assert names(thing(alike=0.3, pie=1), domes=7) == ["unclear"]


def test_a_face_that_leans_far_is_unclear_however_good_its_odds():
    assert names(thing(tilt=70, pie=1), domes=7) == ["unclear"]
    assert names(thing(tilt=110, pie=1), domes=7) == ["unclear"]


def test_a_face_that_seems_upside_down_needs_a_close_match():
    assert names(thing(tilt=170, alike=0.95, half=1), domes=7) == ["half"]
    assert names(thing(tilt=170, alike=0.75, half=1), domes=7) == ["unclear"]


def test_with_no_inventory_a_doubtful_thing_is_not_named_either():
    things = [thing(stray=0.3, cap=1), thing(coin=1), thing(stray=0.7, cap=1)]
    assert calls(things, None) == [("cap", "token"), ("coin", None)]


def test_with_no_inventory_a_name_must_be_as_sure_as_a_total():
    things = [thing(cap=0.92, coin=0.08), thing(coin=0.97, cap=0.03)]
    assert calls(things, None) == [("cap", "lookalike"), ("coin", None)]


def test_a_thing_that_the_networks_barely_see_needs_a_close_match():
    things = [thing(nothing=0.8, alike=0.78, cap=1), thing(nothing=0.8, alike=0.93, coin=1)]
    assert calls(things, None) == [("cap", "token"), ("coin", None)]


def test_a_dome_that_looks_like_clutter_counts_if_the_classifier_is_sure():
    assert calls([thing(nothing=0.8, alike=0.6, tilt=180, whole=1)]) == [("whole", None)]


def test_a_piece_that_may_be_on_edge_gives_no_name():
    assert names(thing(half=0.85, edge=0.15), domes=7) == ["unclear"]
    assert names(thing(half=0.05, edge=0.95), domes=7) == ["edge"]


def test_clutter_that_seems_to_be_on_edge_does_not_spoil_a_whole_roll():
    assert "edge" not in names(thing(stray=0.05, half=1), thing(stray=0.12, edge=1), domes=7)
    assert names(thing(stray=0.5, half=1), thing(stray=0.05, edge=1), domes=7) == ["edge"]


def test_no_reading_names_more_of_a_face_than_the_set_has():
    rng = np.random.default_rng(0)
    for _ in range(150):
        spread = rng.dirichlet(np.full(len(FACES), 0.03), rng.integers(7, 11))
        things = [thing(rng.random() ** 9, **dict(zip(FACES, each, strict=True))) for each in spread]
        named = names(*things, domes=0)
        assert all(named.count(label) <= most for label, most in INVENTORY.items())
