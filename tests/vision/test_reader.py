import math
from dataclasses import replace

import cv2
import numpy as np
import pytest
from PIL import Image

from granny_cv.errors import GrannyError
from granny_cv.game.questions import question_about
from granny_cv.game.scoring import Rules
from granny_cv.game.verdict import judge
from granny_cv.language.phrases import announce
from granny_cv.reading import Area, Doubt
from granny_cv.storage.profiles import load_profile
from granny_cv.vision import gallery
from granny_cv.vision.classifier import classify
from granny_cv.vision.detector import Detection
from granny_cv.vision.encoder import encode, suppress_duplicates
from granny_cv.vision.models import load_models
from granny_cv.vision.profile import Profile
from granny_cv.vision.quality import advise
from granny_cv.vision.reader import Reader
from tests.support.examples import FULL, full, full_reader, labels, noisy, pasted, reader, relit, without
from tests.support.pictures import MARKED, known_set, mark, photo

ROLLS = [name for name in MARKED if name.startswith("roll")]


@pytest.mark.parametrize("name", ROLLS)
def test_every_piece_is_named_in_its_place_and_no_token_is(name):
    pieces = reader().read(photo(name)).pieces
    assert labels(pieces) == labels(MARKED[name].pieces)
    for true in MARKED[name].pieces:
        nearest = min(pieces, key=lambda piece: math.dist((piece.x, piece.y), (true.x, true.y)))
        assert nearest.label == true.label
        assert math.dist((nearest.x, nearest.y), (true.x, true.y)) < 0.6 * true.radius
        assert nearest.radius == pytest.approx(true.radius, rel=0.15)


@pytest.mark.parametrize(
    "change",
    [
        lambda image: relit(image, 0.75, 0.9, 1.1),
        lambda image: relit(image, 1.15, 1, 0.8),
        lambda image: noisy(relit(image, 0.45, 0.45, 0.45), np.random.default_rng(0), 6),
        lambda image: cv2.GaussianBlur(image, (0, 0), 1.5),
        lambda image: cv2.resize(image, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA),
        lambda image: cv2.resize(image, None, fx=3, fy=3),
        lambda image: image[130:620, 330:950],
        lambda image: cv2.copyMakeBorder(image, 500, 500, 900, 900, cv2.BORDER_REPLICATE),
    ],
    ids=["lamplight", "daylight", "dusk", "blur", "small", "large", "close", "far"],
)
def test_light_and_distance_may_change_after_calibration(change):
    assert judge(reader().read(change(photo("roll-02")))).score.total == 1.5


@pytest.mark.parametrize("name", [name for name in FULL if name.startswith("roll")])
def test_a_single_photo_of_a_full_table_is_read(name):
    assert labels(full_reader().read(full(name)).pieces) == labels(FULL[name].pieces)


@pytest.mark.parametrize("name", ["roll-01", "roll-02"])
def test_a_mirrored_roll_is_read_rightly_or_the_mirror_is_named(name):
    verdict = judge(reader().read(cv2.flip(photo(name), 1)))
    assert labels(verdict.reading.pieces) == labels(MARKED[name].pieces) or "mirrored" in announce(verdict)


def test_no_number_of_tokens_crowds_a_piece_out():
    image = np.vstack([np.hstack([full("roll-empty")] * 2), np.hstack([full("roll-empty"), full("roll-02")])])
    token = full_reader().inspect(full("roll-empty")).detections[0]
    for x in range(500, 900, 100):
        image = pasted(image, image, token, at=(x, 380), reach=1.1)
    assert len(full_reader().inspect(image).detections) > 80
    assert judge(full_reader().read(image)).score.total == 1.5


def test_more_and_more_blur_gives_the_true_total_and_then_none():
    blurred = (cv2.GaussianBlur(photo("roll-02"), (0, 0), blur) for blur in (2, 3, 4.5, 6, 8, 12))
    totals = [score and score.total for score in (judge(reader().read(image)).score for image in blurred)]
    assert set(totals) == {1.5, None} and totals[0] == 1.5 and totals[-1] is None


@pytest.mark.parametrize("shape", [(1, 1), (3, 900), (900, 3), (480, 640)])
def test_a_picture_of_any_shape_can_be_empty(shape):
    assert reader().read(np.full((*shape, 3), 128, np.uint8)).pieces == ()


def test_pieces_outside_the_play_area_are_left_out():
    pieces = reader().read(photo("roll-01"), Area(left=0.5)).pieces
    assert labels(pieces) == labels(piece for piece in MARKED["roll-01"].pieces if piece.x > 640)


def test_a_ninth_piece_gives_no_total():
    image = pasted(photo("roll-01"), photo("roll-01"), mark("roll-01", "whole", 2), at=(580, 470))
    assert judge(reader().read(image)).status == "incomplete"


def test_a_likely_token_does_not_end_the_search_for_the_eighth_piece(monkeypatch):
    dome, token = mark("roll-02", "whole"), (1000, 480)
    image = pasted(photo("roll-02"), photo("roll-02"), mark("roll-02", "half"), at=token)

    def lies_at(detection, place):
        return math.dist((detection.x, detection.y), place) < dome.radius

    def doubting(*given):
        """It leaves the token likely, but in doubt."""
        said = classify(*given)
        for face, chances in zip(said.faces, said.chances, strict=True):
            if lies_at(face.candidate.detection, token):
                chances[:] = [{"half": 0.85, "ignore": 0.15}.get(name, 0) for name in said.gallery.outcomes]
        return said

    relevance = gallery.Gallery.relevance
    monkeypatch.setattr(
        gallery.Gallery,
        "relevance",
        lambda own, one: 0.09 if lies_at(one, (dome.x, dome.y)) else relevance(own, one),
    )
    monkeypatch.setattr("granny_cv.vision.reader.classify", doubting)
    reading = reader().read(image)
    assert labels(one for one in reading.pieces if not lies_at(one, token)) == labels(
        MARKED["roll-02"].pieces
    )
    assert judge(reading).score is None or judge(reading).score.total == 1.5


def test_a_reading_shows_what_the_classifier_was_given_and_nothing_overrules_it():
    found = reader().examine(reader().inspect(photo("roll-01")))
    worm = next(piece for piece in found.reading.pieces if piece.label == "worm")
    said, names = found.explanation(worm), found.classification.features.names()
    assert list(said) == ["classifier", "candidate", *names["outcomes"]]
    assert list(said["candidate"]) == names["candidates"]
    odds = {label: math.exp(logit) for label, logit in said["classifier"].items()}
    assert odds["worm"] / sum(odds.values()) == pytest.approx(worm.chances["worm"], abs=1e-3)


@pytest.mark.parametrize("label", ["whole", "half"])
@pytest.mark.parametrize("scale", [0.35, 0.6, 0.78, 1.25, 1.6])
def test_a_copy_of_another_size_does_not_fill_a_roll_of_seven(label, scale):
    piece = mark("roll-01", label)
    copy = replace(piece, x=scale * piece.x, y=scale * piece.y, radius=scale * piece.radius)
    source = cv2.resize(photo("roll-01"), None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    image = pasted(without(photo("roll-01"), piece), source, copy, at=(piece.x, piece.y))
    verdict = judge(reader().read(image))
    assert (verdict.status, len(verdict.reading.pieces)) == ("incomplete", 7)


def test_a_thing_like_a_dome_but_twice_its_size_is_no_piece():
    dome = mark("roll-01", "whole")
    large = replace(dome, x=2 * dome.x, y=2 * dome.y, radius=2 * dome.radius)
    image = pasted(photo("roll-01"), cv2.resize(photo("roll-01"), None, fx=2, fy=2), large, at=(1000, 480))
    assert judge(reader().read(image)).score.total == 4


def test_two_worms_give_no_total():
    half = mark("roll-01", "half")
    image = pasted(photo("roll-01"), photo("roll-01"), mark("roll-01", "worm"), at=(half.x, half.y))
    assert judge(reader().read(image)).status == "unsure"


def test_a_half_hidden_face_is_not_guessed():
    image, worm = photo("roll-01"), mark("roll-01", "worm")
    cv2.rectangle(
        image,
        (round(worm.x), round(worm.y) - 40),
        (round(worm.x) + 60, round(worm.y) + 45),
        (150, 60, 40),
        -1,
    )
    reading = reader().read(image)
    hidden = question_about(reading, Rules()).piece
    assert math.dist((hidden.x, hidden.y), (worm.x, worm.y)) < worm.radius
    assert (judge(reading).score, hidden.doubt) == (None, Doubt.COVERED)


def test_with_no_samples_it_reads_domes_and_halves_and_asks_only_about_pictures():
    untaught = Reader(Profile())
    assert judge(untaught.read(photo("roll-03"))).score.total == 7.5
    asked = judge(untaught.read(photo("roll-01"))).culprits
    assert [piece.doubt for piece in asked] == [Doubt.NEW_PICTURE] * 2


def test_the_built_in_profile_knows_the_printable_faces():
    named = labels(Reader(load_profile()).read(photo("roll-all-up")).pieces)
    assert named == labels(MARKED["roll-all-up"].pieces)


def test_a_picture_is_not_named_just_because_no_other_name_is_left():
    bird = next(sample for sample in known_set().samples if sample.label == "bird")
    cross = bird.image.copy()
    cv2.circle(cross, (64, 58), 22, cross[58, 38].tolist(), -1)
    cv2.drawMarker(cross, (64, 58), (0, 0, 0), cv2.MARKER_CROSS, 34, 5)
    other_set = Profile(tuple(replace(s, image=cross) if s is bird else s for s in known_set().samples))
    assert judge(Reader(other_set).read(photo("roll-all-up"))).status == "unsure"


def test_advice_names_what_is_wrong_with_the_view():
    assert advise(photo("faces")) == []
    assert advise(cv2.GaussianBlur(photo("faces"), (0, 0), 5.5)) == [Doubt.BLUR]
    assert advise(relit(photo("faces"), 0.15, 0.15, 0.15)) == [Doubt.DARK]
    assert advise(cv2.resize(photo("faces"), None, fx=0.35, fy=0.35, interpolation=cv2.INTER_AREA)) == [
        Doubt.SMALL
    ]


def test_one_piece_that_is_seen_twice_counts_once():
    dome = mark("roll-03", "whole")
    twice = [Detection(dome.x + shift * dome.radius, dome.y, dome.radius) for shift in (-0.3, 0.3)]
    seen = encode(load_models(), photo("roll-03"), twice)
    assert suppress_duplicates(seen) == seen[:1]


def test_a_dome_and_a_flat_side_are_two_things_though_their_masks_merge():
    marks = (mark("roll-02", label) for label in ("half", "whole"))
    half, dome = encode(load_models(), photo("roll-02"), [Detection(m.x, m.y, m.radius) for m in marks])
    behind = replace(half, shape=dome.shape)
    assert suppress_duplicates([half, behind, replace(half)]) == [half, behind]


def test_from_a_low_camera_one_dome_may_lie_close_behind_another():
    dome = mark("roll-03", "whole")
    [front] = encode(load_models(), photo("roll-03"), [Detection(dome.x, dome.y, dome.radius)])
    behind = replace(front, centre=front.centre - [0, 0.65 * front.radius])
    assert len(suppress_duplicates([front, behind])) == 2


@pytest.mark.parametrize("offset", [(0.7, 0.2), (-0.5, 0.5)])
def test_a_dome_that_a_half_lies_on_has_no_peak_of_its_own_and_is_still_found(offset):
    dome, half = mark("roll-02", "whole"), mark("roll-02", "half")
    on_top = dome.x + offset[0] * dome.radius, dome.y + offset[1] * dome.radius
    image = pasted(without(photo("roll-02"), half), photo("roll-02"), half, at=on_top, reach=1.0)
    assert judge(reader().read(image)).score.total == 1.5


def test_a_piece_that_the_detector_takes_for_a_token_is_looked_at_before_a_copy_fills_its_place():
    half = next(piece for piece in FULL["roll-02"].pieces if piece.label == "half")
    dome = next(piece for piece in FULL["roll-01"].pieces if piece.label == "whole")
    picture = full_reader().inspect(pasted(full("roll-02"), full("roll-01"), dome, at=(560, 600)))
    picture.detections = [
        replace(one, half_apple=0.3)
        if math.dist((one.x, one.y), (half.x, half.y)) < half.radius
        else replace(one, half_apple=max(one.half_apple, 0.4))
        for one in picture.detections
    ]
    pieces = full_reader().examine(picture).reading.pieces
    assert any(math.dist((one.x, one.y), (half.x, half.y)) < half.radius for one in pieces)


def test_a_closer_look_finds_a_piece_that_the_first_missed():
    half, picture = mark("roll-02", "half"), reader().inspect(photo("roll-02"))
    picture.detections = [
        one for one in picture.detections if math.dist((one.x, one.y), (half.x, half.y)) > half.radius
    ]
    assert judge(reader().examine(picture, hurried=True).reading).status == "incomplete"
    assert judge(reader().examine(picture).reading).score.total == 1.5


def test_a_path_and_a_pillow_image_read_as_the_array_does():
    path, as_an_array = MARKED["roll-01"].path, reader().read(photo("roll-01"))
    assert reader().read(path) == reader().read(str(path)) == reader().read(Image.open(path)) == as_an_array
    with pytest.raises(GrannyError, match="A list is no picture"):
        reader().read([[0]])


def test_a_grey_picture_is_read_and_an_array_that_is_no_picture_is_named():
    assert reader().read(cv2.cvtColor(photo("roll-01"), cv2.COLOR_BGR2GRAY)).pieces
    with pytest.raises(GrannyError, match="is no picture"):
        reader().read(np.zeros((9, 9, 3)))


def test_a_huge_profile_is_compared_in_part_with_every_face_kept():
    huge = Profile(tuple(replace(sample) for sample in known_set().samples * 100))
    compared = gallery._spread(huge.samples)
    assert len(compared) < 250 and {one.label for one in compared} == {one.label for one in huge.samples}
