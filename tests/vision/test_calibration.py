import math
from collections import Counter
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import pytest

from granny_cv.capture.photos import load_photo
from granny_cv.game.verdict import judge
from granny_cv.vision.calibration import (
    CalibrationError,
    cautions,
    find_laid_out,
    from_marked,
    from_named,
    from_photos,
    laying_out,
    with_ignored,
)
from granny_cv.vision.calibration.laying_out import CalibrationPhoto
from granny_cv.vision.models import load_models
from granny_cv.vision.profile import Profile
from granny_cv.vision.reader import Reader
from tests.support.examples import FULL, corrected, full, full_reader, labels, pasted, relit, without
from tests.support.pictures import MARKED, known_set, mark, photo


def total(of_profile, image):
    result = judge(Reader(of_profile).read(image)).score
    return result and result.total


def faces_with(label, in_place_of):
    place = mark("faces", in_place_of)
    return pasted(photo("faces"), photo("faces"), mark("faces", label), at=(place.x, place.y))


def rows_swapped():
    image, pieces = photo("faces"), MARKED["faces"].pieces
    for piece, place in zip(pieces, pieces[4:] + pieces[:4], strict=True):
        image = pasted(image, photo("faces"), piece, at=(place.x, place.y))
    return image


@pytest.mark.parametrize(
    ("faces", "domes", "reasons"),
    [
        (lambda: without(photo("faces"), mark("faces", "pie")), "domes", {"count"}),
        (lambda: photo("roll-empty"), "domes", {"count"}),
        (lambda: relit(photo("faces"), 0.1, 0.1, 0.1), "domes", {"dark"}),
        (
            lambda: cv2.resize(photo("faces"), None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA),
            "domes",
            {"small"},
        ),
        (lambda: faces_with("worm", in_place_of="pie"), "domes", {"alike"}),
        (rows_swapped, "domes", {"layout"}),
        (lambda: photo("domes"), "faces", {"swapped"}),
        (lambda: photo("faces"), "roll-03", {"layout"}),
        (lambda: photo("faces"), "faces", {"swapped"}),
        (lambda: photo("domes"), "domes", {"swapped"}),
    ],
    ids=[
        "seven",
        "none",
        "dark",
        "small",
        "two worms",
        "rows swapped",
        "photos swapped",
        "one not turned",
        "none turned",
        "domes twice",
    ],
)
def test_refusals(faces, domes, reasons):
    with pytest.raises(CalibrationError) as refusal:
        from_photos(faces(), photo(domes))
    assert refusal.value.reason in reasons


@pytest.mark.parametrize("label", ["pie", "half"])
def test_a_piece_that_looks_like_a_print_is_found_by_its_paint_and_place(label, monkeypatch):
    lost, round_things = mark("faces", label), CalibrationPhoto.round_things

    def all_but_one(*arguments):
        return [s for s in round_things(*arguments) if math.dist(s.centre, (lost.x, lost.y)) > lost.radius]

    monkeypatch.setattr(CalibrationPhoto, "round_things", all_but_one)
    found = [(piece.x, piece.y) for piece in find_laid_out(photo("faces"), "faces")]
    assert np.abs(np.array(found) - [(true.x, true.y) for true in MARKED["faces"].pieces]).max() < 10


def test_the_order_names_the_top_row():
    swapped = from_photos(photo("faces"), photo("domes"), order=("worm", "bird", "granny", "pie"))
    assert total(swapped, photo("roll-01")) == 2  # its Granny is taken for the pie


@pytest.mark.parametrize("degrees", [-18, 18])
def test_the_rows_may_slant(degrees):
    turn = cv2.getRotationMatrix2D((640, 360), degrees, 1)
    found = find_laid_out(
        cv2.warpAffine(photo("faces"), turn, (1280, 720), borderMode=cv2.BORDER_REFLECT), "faces"
    )
    true = np.array([[piece.x, piece.y, 1] for piece in MARKED["faces"].pieces]) @ turn.T
    assert np.abs(np.array([[piece.x, piece.y] for piece in found]) - true).max() < 10


def test_pieces_named_one_by_one():
    found = find_laid_out(photo("faces"), "faces")
    named = [
        replace(piece, label=true.label) for piece, true in zip(found, MARKED["faces"].pieces, strict=True)
    ]
    assert total(from_named(photo("faces"), named, photo("domes")), photo("roll-02")) == 1.5


def test_rough_marks_teach_the_set():
    def rough(name):
        return photo(name), [
            replace(p, x=p.x + 7, y=p.y - 6, radius=p.radius * 1.2) for p in MARKED[name].pieces
        ]

    assert total(from_marked([rough("faces"), rough("domes")]), photo("roll-01")) == 4


def test_any_name_can_be_taught_but_gives_no_total():
    renamed = [replace(p, label="dragon") if p.label == "worm" else p for p in MARKED["faces"].pieces]
    taught = from_marked([(photo("faces"), renamed), (photo("domes"), MARKED["domes"].pieces)])
    reading = Reader(taught).read(photo("roll-01"), None)
    assert "dragon" in labels(reading.pieces)
    assert judge(reading).score is None


def test_a_set_that_lost_a_piece():
    faces, domes = (without(photo(name), MARKED[name].pieces[-1]) for name in ("faces", "domes"))
    seven = from_photos(faces, domes, halves=3)
    assert total(seven, photo("roll-seven")) == 3
    assert total(seven, photo("roll-01")) is None


def test_a_bottle_cap_can_stand_in_for_a_lost_piece():
    faces, domes, print_up, hollow_up = (
        load_photo(Path(__file__).parents[1] / "fixtures" / "stand-in" / f"{name}.jpg")
        for name in ("faces", "domes", "print-up", "hollow-up")
    )
    mended = from_photos(faces, domes)
    assert (total(mended, print_up), total(mended, hollow_up)) == (1.5, 4)
    assert (total(known_set(), print_up), total(known_set(), hollow_up)) == (None, None)


def test_things_to_ignore():
    untold = Profile(tuple(sample for sample in known_set().samples if sample.label != "ignore"))
    wary = with_ignored(untold, photo("roll-empty"))
    assert "ignore" in {sample.label for sample in wary.samples}
    assert total(wary, photo("roll-01")) == 4
    with pytest.raises(CalibrationError, match="Take the pieces away"):
        with_ignored(known_set(), photo("roll-01"))


def test_a_lookalike_that_the_user_said_to_ignore_is_ignored():
    dome = mark("roll-01", "whole", 2)
    ornament = replace(dome, x=580, y=470)
    image = pasted(photo("roll-01"), photo("roll-01"), dome, at=(580, 470))
    cv2.drawMarker(image, (580, 466), (30, 70, 30), cv2.MARKER_TILTED_CROSS, 14, 2, cv2.LINE_AA)
    assert total(known_set(), image) is None
    assert total(corrected(known_set(), image, ornament, "ignore"), image) == 4


def test_the_box_may_be_in_view_and_its_tokens_are_learned():
    counts = Counter(sample.label for sample in full_reader().profile.samples)
    assert counts.pop("ignore") >= 2
    assert counts == Counter(labels(FULL["faces"].pieces + FULL["domes"].pieces))
    assert cautions(full_reader().profile) == []


@pytest.mark.parametrize("side", ["faces", "domes"])
def test_one_photo_is_enough_to_find_the_rows_on_a_full_table(side):
    found = [(piece.x, piece.y) for piece in find_laid_out(full(side), side)]
    assert np.abs(np.array(found) - [(true.x, true.y) for true in FULL[side].pieces]).max() < 12


def test_pieces_25_pixels_across_are_enough():
    faces, domes, roll = (
        cv2.resize(full(name), None, fx=0.48, fy=0.48, interpolation=cv2.INTER_AREA)
        for name in ("faces", "domes", "roll-02")
    )
    assert total(from_photos(faces, domes), roll) == 1.5


def test_answers_teach_an_empty_profile_and_can_be_undone():
    taught = Profile()
    for label in ("worm", "granny"):
        assert total(taught, photo("roll-edge-mended")) is None
        taught = corrected(taught, photo("roll-01"), mark("roll-01", label), label)
    assert total(taught, photo("roll-edge-mended")) == 4
    assert total(taught.without_last_correction(), photo("roll-edge-mended")) is None


@pytest.mark.parametrize("gap", [1, 5, 6])
def test_a_smudge_in_the_gap_of_a_row_does_not_make_up_the_number(gap):
    piece, image = MARKED["faces"].pieces[gap], photo("faces")
    spot = cv2.circle(
        np.zeros(image.shape[:2], np.uint8),
        (round(piece.x), round(piece.y)),
        round(1.2 * piece.radius),
        1,
        -1,
    )
    with pytest.raises(CalibrationError, match="I can see 7 pieces"):
        find_laid_out(cv2.inpaint(image, spot, 3, cv2.INPAINT_TELEA), "faces")


def test_a_picture_that_stays_when_the_pieces_are_turned_over_is_the_cloths():
    printed = pasted(photo("domes"), photo("faces"), mark("faces", "bird"), at=(200, 150))
    with pytest.raises(CalibrationError, match="the bird is also in the photo of the domes"):
        from_photos(photo("faces"), printed)


def test_a_lookalike_in_both_photos_gives_way_to_a_piece_that_changed_little(monkeypatch):
    """Bare wood looks much the same either side up."""
    dome, residuals = MARKED["domes"].pieces[1], CalibrationPhoto._residuals
    last = MARKED["domes"].pieces[-1]
    place = (last.x + 2.6 * last.radius, last.y)
    faces, domes = (
        pasted(photo(side), photo("domes"), dome, at=place, reach=1.2) for side in ("faces", "domes")
    )

    def hardly_changed(self, things):
        is_dome = [math.dist(one.centre, (dome.x, dome.y)) < dome.radius for one in things]
        return np.where(is_dome, 0.1, residuals(self, things))

    def less_sure(seen, merit=laying_out._merit):
        return merit(seen) - 1.5 * (math.dist(seen.centre, (dome.x, dome.y)) < dome.radius)

    monkeypatch.setattr(CalibrationPhoto, "_residuals", hardly_changed)
    monkeypatch.setattr(laying_out, "_merit", less_sure)
    found = laying_out.pieces_in_layout(CalibrationPhoto(load_models(), domes, faces), "domes", 8)
    assert min(math.dist(one.centre, place) for one in found) > dome.radius


def on_polka_dots(name, radius):
    image, rng = photo(name), np.random.default_rng(0)
    cloth = np.full_like(image, (160, 50, 5))
    for y in np.arange(0, image.shape[0], 2.05 * radius):
        for x in np.arange(0, image.shape[1], 2.05 * radius):
            if rng.random() < 0.7:
                colour = 255, int(rng.integers(170, 255)), 50
                cv2.circle(cloth, (round(x), round(y)), round(radius), colour, -1, cv2.LINE_AA)
    for piece in MARKED[name].pieces:
        cloth = pasted(cloth, image, piece, reach=1)
    middle = np.mean([(piece.x, piece.y) for piece in MARKED["faces"].pieces], 0)
    return cv2.getRectSubPix(cloth, (900, 506), middle.tolist())


@pytest.mark.parametrize("share", [0.35, 0.45])
def test_the_dots_of_a_cloth_are_not_taught_as_the_pieces(share):
    radius = mark("faces", "pie").radius
    faces, domes = (on_polka_dots(name, share * radius) for name in ("faces", "domes"))
    taught = [900 * sample.radius for sample in from_photos(faces, domes).samples if sample.label != "ignore"]
    assert taught == pytest.approx([radius] * 16, rel=0.15)
    assert [piece.radius for piece in find_laid_out(faces, "faces")] == pytest.approx([radius] * 8, rel=0.15)
