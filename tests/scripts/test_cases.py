from types import SimpleNamespace

import numpy as np

from granny_cv.game.verdict import judge
from scripts.evaluation.outcomes import after_true_answers
from scripts.training.cases import Truth, matched
from tests.support.evidence import decoded, thing


def seen_at(*places):
    return [SimpleNamespace(candidate=SimpleNamespace(centre=np.array([x, 0.0]))) for x in places]


def test_a_second_sight_of_a_piece_is_not_taught_as_the_piece_behind_it():
    front, behind = Truth(0, 0, 20, ["half"]), Truth(13, 0, 20, ["whole"])
    assert matched(seen_at(0, 1), [front, behind]) == [front, None]
    assert matched(seen_at(0, 11), [front, behind]) == [front, behind]


def test_true_answers_name_a_piece_and_turn_a_token_away():
    doubtful = thing(0.4, half=1)
    reading = decoded(doubtful, domes=7)
    pie = {"outline_x": doubtful.x, "outline_y": doubtful.y, "radius": 20, "label": "pie"}
    assert judge(after_true_answers(reading, [pie])).score.total == 5
    assert judge(after_true_answers(reading, [])).status == "incomplete"
