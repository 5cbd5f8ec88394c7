"""Things that could pass for a piece, and faces that could pass for another, give no wrong total."""

import cv2
import numpy as np
import pytest

from granny_cv.game.questions import answered, question_about, thing_at
from granny_cv.game.scoring import Rules
from granny_cv.game.verdict import judge
from granny_cv.reading import Piece
from granny_cv.vision.calibration import from_marked
from granny_cv.vision.candidates import Arrival
from granny_cv.vision.profile import Profile
from granny_cv.vision.reader import Reader
from tests.support.examples import noisy, pasted, reader, without
from tests.support.pictures import MARKED, known_set, mark, photo

RED, GREEN, BLUE, YELLOW = (40, 40, 200), (50, 160, 50), (190, 90, 30), (40, 200, 230)


def caps(kinds):
    """Each is a name and a paint. A hollow one shows the shadow of its wall."""
    image, marks = np.full((480, 720, 3), 205, np.uint8), []
    for at, (name, paint) in enumerate(kinds):
        x, y = 130 * (1 + at % 4) + 9 * (at % 3), 150 * (1 + at // 4)
        cv2.circle(image, (x + 3, y + 5), 33, (140, 140, 140), -1, cv2.LINE_AA)
        cv2.circle(image, (x, y), 32, paint, -1, cv2.LINE_AA)
        if name == "hollow":
            cv2.circle(image, (x, y), 24, [0.8 * each for each in paint], 3, cv2.LINE_AA)
        marks.append(Piece(x, y, 32, name))
    return noisy(cv2.GaussianBlur(image, (0, 0), 1), np.random.default_rng(0)), marks


def test_where_a_face_comes_in_many_paints_its_paint_does_not_name_it():
    hollow = [("hollow", paint) for paint in (GREEN, BLUE, YELLOW, GREEN)]
    plain = [("plain", paint) for paint in (RED, BLUE, YELLOW, RED)]
    image, marks = caps([("hollow", RED), *hollow[1:], ("plain", GREEN), *plain[1:]])
    reading = Reader(from_marked([caps(hollow + plain)])).read(image)
    for true, other in ((marks[0], "plain"), (marks[4], "hollow")):
        assert thing_at(reading, true.x, true.y).label != other


def test_a_stand_in_of_a_paint_that_no_face_has_is_not_named():
    ours = [("hollow", RED), ("plain", GREEN)] * 4
    image, marks = caps([("plain", BLUE), *ours[1:]])
    reading = Reader(from_marked([caps(ours)])).read(image)
    assert [thing_at(reading, one.x, one.y).label for one in marks[:2]] == ["unclear", "plain"]


@pytest.mark.parametrize("label", ["worm", "granny"])
@pytest.mark.parametrize("reach", [0.8, 1.0])
def test_a_face_that_is_burnt_white_is_not_a_plain_half(label, reach):
    image, face = photo("roll-01"), mark("roll-01", label)
    spot = cv2.circle(
        np.zeros(image.shape[:2], "f"), (round(face.x), round(face.y)), round(reach * face.radius), 1, -1
    )
    spot = cv2.GaussianBlur(spot, (0, 0), 0.1 * face.radius)
    score = judge(reader().read(cv2.blendLinear(np.full_like(image, 255), image, spot, 1 - spot))).score
    assert score is None or (score.total, score.basket) == (4, 1)


@pytest.mark.parametrize("name", ["roll-01", "roll-02", "roll-all-up"])
def test_a_camera_that_begins_to_smooth_its_picture_gives_the_true_total_or_none(name):
    true, image = judge(reader().read(photo(name))).score, photo(name)
    for _ in range(4):
        image = cv2.bilateralFilter(image, 9, 75, 75)
        assert judge(reader().read(image)).score in (true, None)


@pytest.mark.parametrize("turn", [0, 50, 90])
def test_a_grape_in_the_domes_colour_does_not_fill_a_roll_of_seven(turn):
    dome = mark("roll-01", "whole")
    stretch = np.vstack([cv2.getRotationMatrix2D((dome.x, dome.y), turn, 1), [0, 0, 1]])
    stretch = stretch @ [[1.2, 0, -0.2 * dome.x], [0, 0.75, 0.25 * dome.y], [0, 0, 1]]
    grape = cv2.warpAffine(photo("roll-01"), stretch[:2], (1280, 720))
    assert judge(reader().read(pasted(without(photo("roll-01"), dome), grape, dome))).score is None


def test_a_picture_that_the_set_has_lost_is_not_left_out_of_a_total():
    samples = tuple(one for one in known_set().samples if one.label != "granny")
    seven = Profile(samples, {"half": 4, "worm": 1, "bird": 1, "pie": 1})
    assert judge(Reader(seven).read(photo("roll-01"))).score is None


def test_too_many_pieces_always_leave_questions_whose_answers_give_the_total():
    reading = reader().read(
        pasted(photo("roll-01"), photo("roll-01"), mark("roll-01", "whole"), at=(1000, 480))
    )
    assert len(reading.pieces) == 9 and "ignore" in question_about(reading, Rules()).answers
    reading = answered(reading, thing_at(reading, 1000, 480), "ignore", Rules())
    if question := question_about(reading, Rules()):  # a copy that is no piece casts doubt on its original
        reading = answered(reading, question.piece, "whole", Rules())
    assert judge(reading).score.total == 4


def test_a_dome_that_plainly_lay_there_before_does_not_fill_a_roll_of_seven():
    dome, picture = mark("roll-01", "whole"), reader().inspect(photo("roll-01"))

    def score_if_it(came):
        def arrivals(detections):
            is_it = [np.hypot(one.x - dome.x, one.y - dome.y) < dome.radius for one in detections]
            return [came if each else Arrival.WITH_THROW for each in is_it]

        return judge(reader().examine(picture, arrivals).reading).score

    assert all(score_if_it(came) for came in (Arrival.WITH_THROW, Arrival.LATER, Arrival.PERHAPS_EARLIER))
    assert not score_if_it(Arrival.EARLIER) and not score_if_it(Arrival.FIXTURE)


@pytest.mark.parametrize("name", ["roll-01", "roll-03"])
def test_each_outline_covers_what_its_piece_changes_on_the_bare_table(name):
    changed = cv2.absdiff(photo(name), photo("roll-empty")).max(2) > 25
    for piece in reader().read(photo(name)).pieces:
        mask, true = (
            piece.mask(1280, 720),
            min(MARKED[name].pieces, key=lambda one: np.hypot(one.x - piece.x, one.y - piece.y)),
        )
        assert piece.outline and mask[round(true.y), round(true.x)]
        assert 0.7 < mask.sum() / (np.pi * true.radius**2) < 1.15 and changed[mask].mean() > 0.75
