import csv
from itertools import combinations, product
from pathlib import Path

import pytest

from granny_cv.errors import GrannyError
from granny_cv.game.faces import PICTURES
from granny_cv.game.scoring import ADVANCED_RULES, Rules, Step, score

# The 80 legal rolls under each of the 8 choices of advanced rules. It is never made from our own scoring.
RULES_TABLE = Path(__file__).parents[1] / "fixtures" / "rules-table.csv"


def subsets(things):
    return [subset for size in range(len(things) + 1) for subset in combinations(things, size)]


def roll(*flat):
    """The flat faces given, with the rest of the eight dome up."""
    return [*flat, *["whole"] * (8 - len(flat))]


@pytest.mark.parametrize(
    ("flat", "advanced", "total", "basket"),
    [
        ("half half worm granny", "", 4, 1),  # the rulebook's two examples
        ("half half half pie bird worm", "", 1.5, 0),
        ("", "", 8, 0),
        ("bird", "", 7, 0),
        ("half half half half worm pie granny", "", 0, 1),
        ("worm", "worm-half", 6, 0),
        ("worm bird", "worm-half", 6.5, 0),
        ("pie bird", "", 4, 0),
        ("pie bird worm", "bird-eats-pie", 5, 0),
        ("worm bird granny", "", 5, 1),
        ("worm bird granny", "granny-scares-bird", 4, 1),
        ("worm bird pie granny", "worm-half bird-eats-pie granny-scares-bird", 1, 1),
        ("half half half worm bird pie granny", "granny-scares-bird", -0.5, 1),
    ],
)
def test_totals(flat, advanced, total, basket):
    result = score(roll(*flat.split()), Rules(frozenset(advanced.split())))
    assert (result.total, result.basket, result.granny_apples) == (total, basket, False)


def test_every_legal_roll_agrees_with_the_rules_worked_out_longhand():
    for halves, pictures, advanced in product(range(5), subsets(PICTURES), subsets(ADVANCED_RULES)):
        labels = roll(*["half"] * halves, *pictures)
        bird = "bird" in pictures and not ("granny" in pictures and "granny-scares-bird" in advanced)
        total = labels.count("whole") + halves / 2
        if "worm" in pictures:
            total += -1 if not bird else 0.5 if "worm-half" in advanced else 0
        if "pie" in pictures and not (bird and "bird-eats-pie" in advanced):
            total -= 2
        result = score(reversed(labels), Rules(frozenset(advanced)))
        assert result.total == total, (labels, advanced)
        assert sum(step.halves for step in result.steps) == result.steps[-1].running == result.halves
        assert sum(step.count for step in result.steps) == 8


def test_the_reference_table():
    rows = list(csv.DictReader(RULES_TABLE.read_text().splitlines()))
    assert len(rows) == 640
    for row in rows:
        labels = roll(*["half"] * int(row["halves"]), *(name for name in PICTURES if row[name] == "1"))
        result = score(labels, Rules(frozenset(r for r in ADVANCED_RULES if row[r.replace("-", "_")] == "1")))
        wanted = (float(row["total"]), int(row["basket"]), row["granny_apples"] == "1")
        assert (result.total, result.basket, result.granny_apples) == wanted, row


@pytest.mark.parametrize("labels", [["half"] * 4 + list(PICTURES), ["half"] * 4 + ["worm", "bird", "pie"]])
def test_all_flat_sides_up_gives_the_basket_two_in_all_even_in_a_smaller_set(labels):
    result = score(labels)
    assert (result.granny_apples, result.basket, result.total) == (True, 2, 0)


def test_steps_say_who_cancelled_whom():
    assert score(roll("bird", "worm", "half")).steps == (
        Step("whole", 5, 10, 10),
        Step("half", 1, 1, 11),
        Step("worm", 1, 0, 11, "cancelled", "bird"),
        Step("bird", 1, 0, 11),
    )


def test_a_cancelled_granny_scares_nobody_and_gets_no_apple():
    rules = Rules(frozenset({"granny-scares-bird"}), cancels={"pie": ("granny",)})
    result = score(roll("pie", "granny", "bird", "worm"), rules)
    assert (result.total, result.basket) == (2, 0)


def test_a_face_without_a_value_is_never_counted_as_nothing():
    with pytest.raises(GrannyError, match="acorn"):
        score(roll("acorn"))
