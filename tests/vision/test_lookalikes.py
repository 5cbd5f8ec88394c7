import cv2
import numpy as np
import pytest

from granny_cv.game.verdict import judge
from granny_cv.vision.calibration import cautions, from_photos
from granny_cv.vision.calibration.overlay import Overlay, residual
from granny_cv.vision.crops import FACE_REACH, FACE_SIZE, cut, turn
from granny_cv.vision.gallery import references
from granny_cv.vision.models import load_models
from granny_cv.vision.reader import Reader
from tests.support.examples import noisy, pasted, relit
from tests.support.pictures import MARKED, mark, photo


def cat(eyes):
    """Two of these differ in their eyes alone."""
    image = np.full((200, 200, 3), (190, 215, 230), np.uint8)
    cv2.fillPoly(
        image,
        [np.array([[50, 50], [80, 75], [120, 75], [150, 50], [150, 120], [100, 155], [50, 120]])],
        (30, 110, 220),
    )
    for x in (78, 122):
        cv2.circle(image, (x, 104), 10, eyes, -1)
    return image


def seen(drawing, rng, squash=1.0):
    """Through a small, noisy camera at any turn, and straightened a little wrongly."""
    axes = np.diag([30, 30 * squash])
    place = axes @ turn(rng.uniform(0, 2 * np.pi)) / 100
    large = cv2.warpAffine(
        drawing,
        4 * np.column_stack([place, 50 - place @ [100, 100]]),
        (400, 400),
        borderMode=cv2.BORDER_REPLICATE,
    )
    image = cv2.resize(large, (100, 100), interpolation=cv2.INTER_AREA)
    image = noisy(relit(image, *rng.uniform(0.7, 1.05, 3)), rng, 2)
    return Overlay(
        cut(image, rng.normal(49.6, 0.6, 2), axes * rng.uniform(0.96, 1.04), FACE_SIZE, FACE_REACH), axes
    )


@pytest.mark.parametrize("squash", [1.0, 0.45])
def test_a_drawing_lies_better_over_itself_than_over_its_twin(squash):
    rng, black, white = np.random.default_rng(0), cat((20, 20, 20)), cat((250, 250, 250))
    for _ in range(10):
        face = seen(black, rng, squash)
        assert residual(face, seen(white, rng)) > 3 * residual(face, seen(black, rng))


def test_a_blank_face_has_a_residual_to_divide_by():
    blank = Overlay(np.full((FACE_SIZE, FACE_SIZE, 3), 255, np.uint8), np.zeros((2, 2)))
    assert 0 < residual(blank, blank) < 1e-4


def spotted(image, piece):
    cv2.circle(image, (round(piece.x), round(piece.y)), 4, (40, 40, 220), -1, cv2.LINE_AA)
    return image


def with_twin(name):
    """The pie is now the bird with a spot on it."""
    pie = mark(name, "pie")
    return spotted(pasted(photo(name), photo(name), mark(name, "bird"), at=(pie.x, pie.y)), pie)


def test_a_set_with_two_pictures_that_differ_by_a_spot_is_learned_and_read():
    twins = from_photos(with_twin("faces"), photo("domes"))
    pictures = references(
        load_models(), (sample for sample in twins.samples if sample.label in ("bird", "pie"))
    )
    assert pictures.mutual_similarity[0, 1] > 0.85
    reading = Reader(twins).read(with_twin("roll-all-up"))
    assert judge(reading).status == "total"
    for label in ("bird", "pie"):
        [piece] = [piece for piece in reading.pieces if piece.label == label]
        true = mark("roll-all-up", label)
        assert (piece.x, piece.y) == pytest.approx((true.x, true.y), abs=8)


def painted_over(name, colour):
    image = photo(name)
    for piece in (each for each in MARKED[name].pieces if each.label in ("pie", "half")):
        axes = round(0.85 * piece.radius), round(0.72 * piece.radius)
        cv2.ellipse(image, (round(piece.x), round(piece.y)), axes, 0, 0, 360, colour, -1)
    return image


@pytest.mark.parametrize(("colour", "fault"), [((255, 255, 255), "washed-out"), ((195, 215, 228), "faint")])
def test_a_picture_that_cannot_be_seen_gets_a_warning_and_never_a_guess(colour, fault):
    profile = from_photos(painted_over("faces", colour), photo("domes"))
    assert [(caution.fault, caution.label) for caution in cautions(profile)] == [(fault, "pie")]
    assert judge(Reader(profile).read(painted_over("roll-02", colour))).score is None
