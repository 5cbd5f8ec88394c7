import itertools
import math
import random
from collections import Counter

import pytest

from granny_cv.game.faces import FACES, INVENTORY
from granny_cv.game.questions import question_about
from granny_cv.game.scoring import Rules
from granny_cv.game.tallies import MANY, TOO_MANY, Tallies
from granny_cv.game.verdict import judge
from tests.support.evidence import decoded, thing


def names(*things, **options):
    """Of all but the sure domes."""
    return sorted(piece.label for piece in decoded(*things, **options).pieces if piece.label != "whole")


def by_brute_force(places, inventory):
    count, weights = sum(inventory.values()), Counter()
    for labels in itertools.product(*([*odds, None] for odds in places)):
        up = Counter(filter(None, labels))
        weight = math.prod(odds[label] for odds, label in zip(places, labels, strict=True) if label)
        flat = sum(up[face] for face in (*inventory, "edge"))
        # Drawing without replacement, against drawing with it.
        weight *= math.prod(math.perm(most, up[face]) / most ** up[face] for face, most in inventory.items())
        if up.total() <= count:
            weight *= count**flat / math.perm(count, flat)
            weights[tuple(sorted(up.elements()))] += weight
    return weights


@pytest.mark.parametrize("seed", range(20))
def test_the_chance_of_each_tally_is_exact(seed, monkeypatch):
    monkeypatch.setattr("granny_cv.game.tallies._NEGLIGIBLE", 0)
    rng, inventory = random.Random(seed), {"half": 2, "worm": 1, "bird": 1}
    faces = ["whole", "edge", *inventory]
    places = [{face: rng.lognormvariate(0, 1) for face in rng.sample(faces, 3)} for _ in range(5)]
    chances, weights = Tallies(places, [], inventory).chances, by_brute_force(places, inventory)
    counted = 1 - chances.pop(MANY, 0)
    assert 0 < 1 - counted < 20 * TOO_MANY
    assert chances == pytest.approx({t: counted * w / weights.total() for t, w in weights.items() if w})


def test_the_inventory_settles_a_close_call():
    assert names(thing(worm=1), thing(worm=0.6, bird=0.4), domes=6) == ["bird", "worm"]
    halves = [thing(half=1) for _ in range(4)]
    assert names(*halves, thing(half=0.7, pie=0.3), domes=3) == ["half"] * 4 + ["pie"]


def test_a_close_call_that_changes_the_outcome_is_asked_about():
    assert names(thing(pie=1), thing(worm=0.6, bird=0.4), domes=6) == ["pie", "unclear"]


def test_a_close_call_that_cannot_change_the_outcome_is_not():
    assert names(thing(worm=0.6, bird=0.4), thing(worm=0.5, bird=0.5), domes=6) == ["bird", "worm"]


def test_the_rules_in_play_say_which_doubts_matter():
    things = thing(bird=1), thing(worm=0.5, pie=0.5)
    assert judge(decoded(*things, domes=6, rules=Rules())).status == "unsure"
    either_way = Rules(values={"worm": -4})
    assert judge(decoded(*things[1:], domes=7, rules=either_way), either_way).score.total == 5


def test_small_doubts_add_up():
    assert judge(decoded(thing(whole=0.99, half=0.01), domes=7)).status == "total"
    assert judge(decoded(*(thing(whole=0.99, half=0.01) for _ in range(8)))).status == "unsure"


def test_a_doubtful_thing_never_becomes_the_eighth_piece():
    assert names(thing(0.25, half=1), domes=7) == ["unclear"]
    assert names(thing(0.5, half=1), domes=7) == []


@pytest.mark.parametrize("doubt", [0.06, 0.1, 0.2])
def test_the_count_does_not_make_a_likely_token_sure(doubt):
    assert names(thing(doubt, half=1), domes=7) == ["unclear"]


def test_the_last_face_that_is_left_may_still_be_on_edge():
    others = [thing(**{face: 1}) for face in ("worm", "bird", "pie", "half", "half", "half", "half")]
    assert judge(decoded(*others, thing(granny=0.88, edge=0.12))).score is None


def test_eight_sure_pieces_rule_out_a_doubtful_ninth_but_not_a_sure_one():
    assert judge(decoded(thing(0.5, half=1), domes=8)).score.total == 8
    assert judge(decoded(thing(0.03, half=1), domes=8)).score is None
    nine = decoded(thing(half=1), domes=8)
    assert len(nine.pieces) == 9 and judge(nine).score is None and question_about(nine, Rules())


def test_eight_out_of_many_lookalikes_are_no_roll():
    assert judge(decoded(*(thing(0.02 if n < 8 else 0.15, whole=1) for n in range(16)))).score is None


def test_two_things_that_vie_for_the_eighth_place_give_no_total():
    assert judge(decoded(thing(0.02, half=1), thing(0.1, pie=1), domes=7)).score is None
    assert names(thing(0.002, half=1), thing(0.6, pie=1), domes=7) == ["half"]


def test_two_doubtful_halves_do_not_add_up_to_one_sure_half():
    assert judge(decoded(thing(0.05, half=1), thing(0.06, half=1), domes=7)).score is None


def test_a_likely_piece_under_another_casts_doubt_on_a_token_that_would_take_its_place():
    token, upper = thing(0.04, half=1), thing(pie=1, at=10)
    assert judge(decoded(token, upper, domes=6)).score
    question = question_about(decoded(token, upper, thing(0.25, whole=1, at=28), domes=6), Rules())
    assert (question.piece.x, question.guesses) == (token.x, ("half", "ignore"))


def test_the_side_of_a_piece_is_not_another_piece():
    reading = decoded(thing(half=1, at=10), thing(0.1, whole=1, at=28), domes=6)
    assert (judge(reading).status, len(reading.pieces)) == ("incomplete", 7)


def test_a_likely_second_sight_of_a_piece_is_not_another_piece():
    assert judge(decoded(thing(whole=1, at=10), thing(0.06, whole=1, at=22), domes=6)).score is None


def test_a_sure_piece_that_leans_on_another_counts():
    assert judge(decoded(thing(half=1, at=10), thing(whole=1, at=28), domes=6)).score.total == 7.5


@pytest.mark.parametrize(("apart", "count"), [(2, 7), (4, 8)])
def test_a_sure_piece_close_behind_another_counts_unless_they_all_but_coincide(apart, count):
    assert len(decoded(thing(half=1, at=10), thing(whole=1, at=10 + apart), domes=6).pieces) == count


def test_a_piece_that_may_be_on_edge_gives_no_total():
    assert names(thing(half=0.9, edge=0.1), domes=7) == ["unclear"]
    assert names(thing(half=0.05, edge=0.95), domes=7) == ["edge"]


def test_clutter_that_seems_to_be_on_edge_does_not_spoil_a_whole_roll():
    assert names(thing(half=1), thing(0.4, edge=1), domes=7) == ["half"]
    assert names(thing(0.5, half=1), thing(0.05, edge=1), domes=7) == ["edge"]


def test_a_second_worm_is_a_piece_that_cannot_be_named():
    assert judge(decoded(thing(worm=1), thing(worm=1), domes=6)).status == "unsure"


def test_with_no_inventory_each_thing_stands_alone():
    things = thing(0.3, cap=1), thing(coin=1), thing(0.97, cap=1), thing(cap=0.6, coin=0.4)
    calls = [(piece.label, piece.doubt) for piece in decoded(*things, inventory=None).pieces]
    assert calls == [("unclear", "token"), ("coin", None), ("unclear", "lookalike")]


def test_with_no_inventory_a_total_must_be_as_sure_as_with_one():
    things = [thing(whole=0.99, half=0.01) for _ in range(8)]
    assert judge(decoded(*things, inventory=None)).status == "unsure"


def test_no_total_counts_more_of_a_face_than_the_set_has():
    rng, totals = random.Random(0), 0
    for _ in range(150):
        odds = [{face: rng.random() ** 60 for face in (*FACES, "whole")} for _ in range(rng.randint(7, 9))]
        things = [thing(**{face: o / sum(each.values()) for face, o in each.items()}) for each in odds[:4]]
        if judge(reading := decoded(*things, domes=len(odds) - 4)).score:
            totals += 1
            up = Counter(piece.label for piece in reading.pieces)
            assert all(up[label] <= most for label, most in INVENTORY.items())
    assert totals > 5
