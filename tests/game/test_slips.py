"""Which slip lies behind a wrong count, and what the child is told."""

from itertools import combinations

import pytest

from granny_cv.game.faces import PICTURES
from granny_cv.game.scoring import ADVANCED_RULES, Rules, score
from granny_cv.game.slips import slip_behind
from granny_cv.game.verdict import judge, typed_reading
from granny_cv.language.narration import narrate
from granny_cv.language.slips import explain_count

PRINTED = Rules()


def rolled(faces):
    return [*faces.split(), *["whole"] * (8 - len(faces.split()))]


def advanced(*names):
    return Rules(frozenset(names))


@pytest.mark.parametrize(
    ("faces", "rules", "said", "kind", "pointed_at"),
    [
        ("half", PRINTED, 8, "half-as-whole", "half"),
        ("half half worm", PRINTED, 4.5, "skipped", "half half"),
        ("half half worm", PRINTED, 4, "skipped", "whole " * 5),
        ("half half worm", PRINTED, 6, "skipped", "worm"),
        ("half half worm", PRINTED, 7, "added", "worm"),
        ("pie", PRINTED, 6, "taken-as-one", "pie"),
        ("pie", PRINTED, 7, "skipped", "pie"),
        ("half half half half worm bird pie granny", PRINTED, -1, "cancelled", "worm bird"),
        ("half half half half worm bird pie granny", PRINTED, 0, "all-up", None),
        ("worm bird", advanced("worm-half"), 5, "helped", "worm bird"),
        ("pie bird", advanced("bird-eats-pie"), 4, "cancelled", "pie bird"),
        ("pie bird granny", advanced("bird-eats-pie", "granny-scares-bird"), 5, None, None),
        ("worm bird", Rules(values={"worm": -6}), 3, "cancelled", "worm bird"),
        ("Acorn", Rules(values={"acorn": -6}), 6, "taken-as-one", "Acorn"),
        ("worm bird granny", advanced("worm-half", "granny-scares-bird"), 5.5, "cancelled", "bird granny"),
    ],
)
def test_the_slip_is_named_with_its_pieces(faces, rules, said, kind, pointed_at):
    labels = rolled(faces)
    slip = slip_behind(round(2 * said), labels, rules)
    assert (slip and slip.kind) == kind
    if pointed_at:
        assert [labels[at] for at in slip.pieces] == pointed_at.split()


@pytest.mark.parametrize(
    ("faces", "said"),
    [
        ("worm pie", 4),  # the worm forgotten, or the pie taken as one
        ("worm pie", 5),  # the worm added, or the pie forgotten
        ("worm bird", 5),  # the bird not eating it, or a whole apple skipped
        ("half", 2),  # no one slip
        ("half", 7.5),  # it is right
    ],
)
def test_it_counts_aloud_and_never_guesses(faces, said):
    verdict = judge(typed_reading(rolled(faces)))
    assert explain_count(round(2 * said), verdict, "en") == narrate(verdict, "en")


def test_the_words_in_both_languages():
    verdict = judge(typed_reading(rolled("half half worm granny")))
    assert [line.text for language in ("en", "es") for line in explain_count(10, verdict, language)] == [
        "You get five if you forget the worm. So it is four apples.",
        "Sale cinco si te olvidas del gusano. En total, cuatro manzanas.",
    ]


@pytest.mark.parametrize(
    "names", [some for count in range(4) for some in combinations(ADVANCED_RULES, count)]
)
def test_every_count_of_every_roll_is_explained_with_the_true_total(names):
    rules = advanced(*names)
    for up in (some for count in range(5) for some in combinations(PICTURES, count)):
        for halves in (0, 1, 4):
            labels = rolled(" ".join([*up, *["half"] * halves]))
            verdict, right = judge(typed_reading(labels), rules), score(labels, rules).halves
            for said in ("granny-apples", *range(right - 4, right + 5)):
                for language in ("en", "es") if slip_behind(said, labels, rules) else ():
                    [line] = explain_count(said, verdict, language)
                    assert line.running == right and line.pieces and "{" not in line.text
