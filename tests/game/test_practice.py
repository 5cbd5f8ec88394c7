"""Practice throws fairly, and its keypad can give every answer."""

import math
from collections import Counter
from itertools import combinations
from random import Random

import pytest

from granny_cv.game.faces import FACES, INVENTORY
from granny_cv.game.practice import Guess, Keypad, keypad, scattered, throw
from granny_cv.game.rolls import right_call
from granny_cv.game.scoring import ADVANCED_RULES, Rules, score


def throws(level, count, rules=None, inventory=INVENTORY):
    random = Random(0)
    return [throw(level, inventory, rules or Rules(), random) for _ in range(count)]


def test_each_piece_lands_either_way_up_at_even_odds_and_by_itself():
    rolls = throws("pictures", 10_000)
    seen = Counter(label for roll in rolls for label in roll)
    assert {len(roll) for roll in rolls} == {8}
    for face, count in INVENTORY.items():
        assert seen[face] / len(rolls) / count == pytest.approx(0.5, abs=0.02)
    domes = Counter(roll.count("whole") for roll in rolls)
    for count in range(9):
        expected = len(rolls) * math.comb(8, count) / 256
        assert abs(domes[count] - expected) < 4 * math.sqrt(expected)


@pytest.mark.parametrize(
    ("level", "faces"), [("wholes", FACES[:1]), ("halves", FACES[:2]), ("pictures", FACES)]
)
def test_a_level_has_only_its_own_faces_and_only_the_last_has_granny_apples(level, faces):
    rolls = throws(level, 2000)
    assert {label for roll in rolls for label in roll} == set(faces)
    calls = {right_call(score(roll)) for roll in rolls}
    assert len(calls) >= 8 and ("granny-apples" in calls) == (level == "pictures")


@pytest.mark.parametrize("most", range(1, 8))
def test_with_fewer_pieces_a_roll_is_a_plain_sum_that_is_not_below_zero(most):
    random = Random(most)
    rolls = [throw("pictures", INVENTORY, Rules(), random, most) for _ in range(300)]
    assert {len(roll) for roll in rolls} == {most}
    assert all(score(roll).halves >= 0 and not score(roll).granny_apples for roll in rolls)
    assert most < 3 or {label for roll in rolls for label in roll} == set(FACES)
    assert max(len(throw("halves", INVENTORY, Rules(), random, most)) for _ in range(300)) == most


def test_a_house_piece_is_thrown_once_it_has_a_worth():
    inventory = {**INVENTORY, "Acorn": 1}
    for rules, is_thrown in ((Rules(), False), (Rules(values={"acorn": 3}), True)):
        assert any("Acorn" in roll for roll in throws("pictures", 20, rules, inventory)) == is_thrown


@pytest.mark.parametrize("level", ["wholes", "halves", "pictures"])
@pytest.mark.parametrize("values", [{}, {"whole": 3}, {"half": -3, "pie": -40}, {"granny": 30}])
def test_the_keypad_can_give_every_answer(level, values):
    rules = Rules(frozenset(ADVANCED_RULES), values)
    keys = keypad(level, INVENTORY, rules)
    guesses = [
        Guess(wholes, half, minus, granny_apples)
        for wholes in range(keys.most + 1)
        for half in {False, keys.half}
        for minus in {False, keys.minus}
        for granny_apples in {False, keys.granny_apples}
    ]
    assert {right_call(score(roll, rules)) for roll in throws(level, 100, rules)} <= {g.call for g in guesses}


def test_the_first_levels_offer_no_key_that_they_do_not_need():
    assert keypad("wholes", INVENTORY, Rules()) == Keypad(8, half=False, minus=False, granny_apples=False)
    assert keypad("halves", INVENTORY, Rules()) == Keypad(8, half=True, minus=False, granny_apples=False)


@pytest.mark.parametrize("count", [1, 8, 13, 40])
def test_pieces_lie_apart_and_on_the_table(count):
    labels = Random(count).choices(FACES, k=count)
    reading = scattered(labels, Random(0))
    assert Counter(piece.label for piece in reading.pieces) == Counter(labels)
    for piece in reading.pieces:
        assert piece.radius < piece.x < reading.width - piece.radius
        assert piece.radius < piece.y < reading.height - piece.radius
    for one, other in combinations(reading.pieces, 2):
        assert math.hypot(one.x - other.x, one.y - other.y) > 2.5 * one.radius
