"""Counting aloud reaches the scorer's total, by right sums."""

from itertools import combinations, product

import pytest

from granny_cv.game.faces import PICTURES
from granny_cv.game.scoring import ADVANCED_RULES, Rules, score
from granny_cv.game.verdict import judge, typed_reading
from granny_cv.language.narration import narrate
from granny_cv.language.numbers import amount_in_words, apples_in_words
from granny_cv.language.verdict_json import as_json


def subsets(names):
    return [some for size in range(len(names) + 1) for some in combinations(names, size)]


def lines(labels, *advanced, language="en", **house):
    verdict = judge(typed_reading(labels.split()), Rules(frozenset(advanced), **house))
    return as_json(verdict, language)["narration"]


@pytest.mark.parametrize("language", ["en", "es"])
def test_every_roll_under_every_rule_ends_on_its_total_with_each_running_sum_right(language):
    rows = list(product(range(5), subsets(PICTURES), subsets(ADVANCED_RULES)))
    assert len(rows) == 640
    for halves, pictures, advanced in rows:
        labels = ["half"] * halves + [*pictures] + ["whole"] * (8 - halves - len(pictures))
        rules = Rules(frozenset(advanced))
        result = score(labels, rules)
        worth = {step.label: step.halves // step.count for step in result.steps}
        *steps, last = narrate(judge(typed_reading(labels), rules), language)
        lit, before = set(), 0
        for line in steps:
            lit |= set(line.pieces)
            assert line.running == sum(worth[labels[at]] for at in lit)
            if line.running != before and line.text not in ("One whole apple.", "Una manzana entera."):
                assert line.text.lower().endswith(amount_in_words(line.running, language) + ".")
            before = line.running
        assert before == last.running == result.halves
        assert apples_in_words(result.halves, language) in last.text
        assert ("!" in last.text) == result.granny_apples


def test_it_counts_wholes_then_pairs_of_halves_then_the_pictures():
    assert lines("half worm whole half granny whole half pie") == [
        "One whole apple.",
        "Two.",
        "Two halves make one apple. Now we have three.",
        "A half by itself: three and a half.",
        "The worm spoils one apple. That leaves two and a half.",
        "The pie uses up two apples. That leaves a half.",
        "Granny gets one for her basket from the orchard, not from us.",
        "So that is half an apple.",
    ]


def test_a_face_is_spoken_of_only_where_it_matters():
    assert not [line for line in lines("whole " * 7 + "bird") if "bird" in line]
    assert not [line for line in lines("whole " * 6 + "bird granny", "granny-scares-bird") if "bird" in line]
    assert lines("whole " * 5 + "worm bird granny", "granny-scares-bird")[5:7] == [
        "Granny scares the bird away.",
        "The worm spoils one apple. That leaves four.",
    ]


def test_house_rules_are_counted_too():
    told = lines("whole " * 6 + "pie Acorn", values={"acorn": 3}, cancels={"acorn": ("pie",)})
    assert told[6:] == [
        "The pie does not count, because acorn is up. Still six.",
        "Acorn adds one and a half apples. Now we have seven and a half.",
        "So that is seven and a half apples.",
    ]


def test_there_is_nothing_to_count_without_a_total():
    assert lines("whole " * 7 + "edge") == []
