import numpy as np
import pytest

from scripts.training.evidence import GENERATED, Stack, Table, fit_weights

NAMES = [("head", "term")]


def table(weight, false_marks=0.0):
    """Things with two faces, whose truth is drawn with that weight on one term."""
    rng = np.random.default_rng(0)
    terms = np.full((4000, 5, 1), -30, np.float32)
    terms[:, :2, 0] = rng.normal(0, 3, (4000, 2))
    faces = (weight * terms[:, :2, 0] + rng.gumbel(size=(4000, 2))).argmax(1)
    faces ^= rng.random(4000) < false_marks
    return Table(NAMES, [Stack(terms, np.eye(5, dtype=bool)[faces])])


def test_it_finds_the_weight_that_made_the_data():
    assert fit_weights({GENERATED: table(1.5)})["head"]["term"] == pytest.approx(1.5, rel=0.1)


def test_a_few_false_marks_in_a_real_set_do_not_blunt_it():
    tables = {GENERATED: table(1.5), "real": table(1.5, false_marks=0.05)}
    assert fit_weights(tables)["head"]["term"] == pytest.approx(1.5, rel=0.12)
