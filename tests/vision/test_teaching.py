"""Corrections: each teaches or says why not, and one slip spoils nothing."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from granny_cv.errors import GrannyError
from granny_cv.game.questions import answered, question_about, thing_at
from granny_cv.game.scoring import Rules
from granny_cv.game.verdict import judge
from granny_cv.reading import Piece
from granny_cv.storage.profiles import load_profile
from granny_cv.vision.calibration import cautions
from granny_cv.vision.models import load_models
from granny_cv.vision.profile import Profile
from granny_cv.vision.reader import Reader
from granny_cv.vision.teaching import contradicted, sample_to_learn, unheeded
from tests.support.examples import FULL, corrected, full, reader, relit
from tests.support.pictures import MARKED, known_set, mark, photo

TOTALS = {"roll-01": 4, "roll-02": 1.5, "roll-03": 7.5, "roll-all-up": 0, "roll-edge-mended": 4}


def played(profile, image, marks):
    """Every question is answered truly, and taught: the total, the number of answers, and the new profile."""
    reading, answers = Reader(profile).read(image), 0
    while question := question_about(reading, Rules()):
        label = thing_at(replace(reading, pieces=marks, spares=()), question.piece.x, question.piece.y).label
        label, answers = "ignore" if label == "unclear" else label, answers + 1
        profile = corrected(profile, image, question.piece, label)
        reading = answered(reading, question.piece, label, Rules())
    score = judge(reading).score
    return score and score.total, answers, profile


def in_the_evening(name):
    return cv2.GaussianBlur(relit(photo(name), 0.32, 0.4, 0.5), (0, 0), 1.6)


@pytest.mark.parametrize(
    ("piece", "mistake"), [("worm", "pie"), ("half", "worm"), ("whole", "half"), ("worm", "ignore")]
)
def test_one_slip_in_another_light_costs_one_question_at_most(piece, mistake):
    profile = corrected(known_set(), in_the_evening("roll-01"), mark("roll-01", piece), mistake)
    assert unheeded(Reader(profile), profile.corrections[0]).key == "correction-waits"
    questions = 0
    for name, true_total in TOTALS.items():
        total, answers, profile = played(profile, in_the_evening(name), MARKED[name].pieces)
        assert total == true_total
        questions += answers
    assert questions <= 1


def test_a_correction_against_the_samples_is_never_outvoted_unsaid_and_a_second_is_believed():
    once = corrected(known_set(), photo("roll-01"), mark("roll-01", "worm"), "pie")
    assert "pie" in question_about(Reader(once).read(photo("roll-01")), Rules()).answers[:2]
    twice = corrected(once, photo("roll-02"), mark("roll-02", "worm"), "pie")
    worm = mark("roll-all-up", "worm")
    after_one, after_two = (
        thing_at(Reader(profile).read(photo("roll-all-up")), worm.x, worm.y).chances
        for profile in (once, twice)
    )
    assert after_two["pie"] > after_one["pie"] and after_two["pie"] > after_two.get("worm", 0)


def test_a_correction_that_agrees_with_the_samples_is_taken_at_once():
    profile = corrected(known_set(), in_the_evening("roll-01"), mark("roll-01", "worm"), "worm")
    assert unheeded(Reader(profile), profile.corrections[0]) is None


def test_a_token_that_is_the_very_image_of_a_dome_is_said_to_be_so():
    profile = known_set()
    for index in range(2):
        profile = corrected(profile, photo("roll-01"), mark("roll-01", "whole", index), "ignore")
    assert unheeded(Reader(profile), profile.corrections[-1]).key == "like-a-piece"


def test_a_piece_that_it_calls_on_edge_teaches_nothing_and_it_says_so():
    [edge] = judge(reader().read(photo("roll-edge"))).culprits
    with pytest.raises(GrannyError, match="stands on its edge"):
        sample_to_learn(load_models(), photo("roll-edge"), edge, "whole")


def test_a_sample_of_a_piece_on_edge_is_no_picture_to_swap_names_with():
    pie, blank = next(one for one in known_set().samples if one.label == "pie"), np.zeros((128, 128, 3), "u1")
    others = [one for one in known_set().samples if one is not pie]
    edges = [replace(pie, label="edge"), replace(pie, label="edge", image=blank)]
    assert contradicted(reader(), replace(pie, label="worm")) == "pie"
    assert contradicted(Reader(Profile((*others, *edges))), replace(pie, label="worm")) is None
    assert cautions(Profile((*others, edges[1]))) == []


def test_the_bare_table_is_not_learned_as_a_face():
    with pytest.raises(GrannyError, match="only the table"):
        sample_to_learn(load_models(), photo("roll-01"), Piece(1000, 480, 28, "unclear"), "whole")


@pytest.mark.parametrize("start", [Profile, load_profile], ids=["empty", "built-in"])
def test_it_learns_a_set_on_a_full_table_from_its_questions_alone(start):
    profile, asked = start(), []
    for name in ("roll-01", "roll-02", "roll-03") * 2:
        total, answers, profile = played(profile, full(name), FULL[name].pieces)
        assert total == TOTALS[name]
        asked.append(answers)
    assert sum(asked[:3]) <= 8 and asked[3:] == [0, 0, 0]
