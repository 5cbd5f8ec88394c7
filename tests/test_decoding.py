from types import SimpleNamespace

from granny_cv.game.faces import INVENTORY
from granny_cv.vision.decoding import decode
from granny_cv.vision.evidence import Evidence
from granny_cv.vision.thresholds import thresholds


def thing(stray=1e-5, legible=1.0, **odds):
    seen = SimpleNamespace(visible=legible, legible=legible, spot=SimpleNamespace(score=0.9))
    return Evidence(seen, {"unclear": 1e-6} | odds, stray, dict.fromkeys(odds, 0.9), 0.0)


def names(*things, domes):
    everything = [*things, *(thing(whole=1) for _ in range(domes))]
    return sorted(
        naming.label for naming in decode(everything, INVENTORY, thresholds()) if naming.label != "whole"
    )


def test_the_inventory_settles_a_close_call():
    assert names(thing(worm=1), thing(worm=0.6, bird=0.4), domes=6) == ["bird", "worm"]
    assert names(*[thing(half=1)] * 4, thing(half=0.7, pie=0.3), domes=3) == ["half"] * 4 + ["pie"]


def test_a_close_call_that_changes_the_outcome_is_asked_about():
    assert names(thing(pie=1), thing(worm=0.6, bird=0.4), domes=6) == ["pie", "unclear"]


def test_a_close_call_that_cannot_change_the_outcome_is_not():
    assert names(thing(worm=0.6, bird=0.4), thing(worm=0.5, bird=0.5), domes=6) == ["bird", "worm"]


def test_a_doubtful_thing_never_becomes_the_eighth_piece():
    assert names(thing(stray=0.5, half=1), domes=7) == ["unclear"]
    assert names(thing(stray=2, half=1), domes=7) == []


def test_eight_sure_pieces_rule_a_doubtful_ninth_out():
    assert names(thing(stray=0.5, half=1), domes=8) == []
    assert names(thing(half=1), domes=8) == ["half"]


def test_a_hidden_face_is_unclear_however_good_its_odds():
    assert names(thing(legible=0.45, pie=1), domes=7) == ["unclear"]


def test_a_piece_that_may_be_on_edge_gives_no_name():
    assert names(thing(half=0.8, edge=0.2), domes=7) == ["unclear"]
    assert names(thing(half=0.05, edge=0.95), domes=7) == ["edge"]
