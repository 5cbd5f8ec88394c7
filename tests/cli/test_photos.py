"""`calibrate`, `read`, `correct` and `evaluate`, with the real models on rendered photos."""

import json
import math
import os
import shutil

import cv2
import numpy as np
import pytest
from PIL import Image

from granny_cv.capture.photos import load_photo, save_photo
from granny_cv.storage.profiles import (
    default_profile,
    list_profiles,
    load_profile,
    profile_path,
    save_profile,
)
from granny_cv.storage.settings import house_rules_path
from tests.support.command_line import at_a_terminal, granny
from tests.support.pictures import IMAGES, MARKED, known_set, mark, path, photo, set_never_shown, without

TWO_PHOTOS = ("--faces", path("faces"), "--domes", path("domes"))


@pytest.fixture
def calibrated():
    return save_profile(known_set())


def read(file, *options):
    result = granny("read", file, "--json", *options)
    assert result.status == 0, result
    (record,) = result.records
    return record


def label_at(record, piece):
    near = [p for p in record["pieces"] if math.dist((p["x"], p["y"]), (piece.x, piece.y)) < piece.radius / 2]
    return near[0]["label"] if near else None


def saved(folder, image, name="made.png"):
    save_photo(folder / name, image)
    return folder / name


def test_calibrate_then_read(data_home):
    result = granny("calibrate", *TWO_PHOTOS, "--profile", "kitchen")
    sheet = data_home / "profiles" / "kitchen-sheet.png"
    assert (result.status, default_profile()) == (0, "kitchen")
    assert str(sheet) in result.out
    assert load_photo(sheet).std() > 10
    assert granny("read", path("roll-01")).out.splitlines()[:2] == [
        f"{path('roll-01')}: Four apples. One for Granny's basket.",
        "  4 whole apples: +4",
    ]


@pytest.mark.parametrize(
    ("name", "status", "total", "basket", "all_up"),
    [
        ("roll-01", "total", 4, 1, False),
        ("roll-02", "total", 1.5, 0, False),
        ("roll-03", "total", 7.5, 0, False),
        ("roll-all-up", "total", 0, 2, True),
        ("roll-edge", "reroll", None, 0, False),
        ("roll-seven", "incomplete", None, 0, False),
        ("roll-empty", "incomplete", None, 0, False),
    ],
)
def test_each_fixture(calibrated, name, status, total, basket, all_up):
    record = read(path(name))
    assert [record[key] for key in ("status", "total", "basket", "granny_apples")] == [
        status,
        total,
        basket,
        all_up,
    ]
    marks = MARKED[name].pieces
    assert [label_at(record, piece) for piece in marks] == [piece.label for piece in marks]
    assert len(record["pieces"]) == len(marks)


def test_rules_and_language_reach_read(calibrated):
    assert read(path("roll-02"), "--rule", "worm-half", "--language", "es")["message"] == "Dos manzanas."


def test_a_large_turned_phone_photo_is_read_in_its_upright_pixels(calibrated, tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6
    large = cv2.resize(photo("roll-02"), None, fx=3, fy=3, interpolation=cv2.INTER_CUBIC)
    Image.fromarray(np.rot90(large[..., ::-1])).save(tmp_path / "día 1.JPEG", exif=exif, progressive=True)
    record = read(tmp_path / "día 1.JPEG")
    pie = next(piece for piece in record["pieces"] if piece["label"] == "pie")
    assert record["total"] == 1.5
    assert math.dist((pie["x"] / 3, pie["y"] / 3), (mark("roll-02", "pie").x, mark("roll-02", "pie").y)) < 18


def test_bad_files_get_a_line_each_and_the_rest_are_read(calibrated, tmp_path):
    (tmp_path / "a.jpg").write_text("Dear Granny")
    shutil.copy(path("roll-03"), tmp_path / "b.jpg")
    result = granny("read", tmp_path / "absent.jpg", tmp_path, "--json")
    assert result.status == 1
    assert [(record["file"], record["status"], record["total"]) for record in result.records] == [
        (str(tmp_path / "absent.jpg"), "error", None),
        (str(tmp_path / "a.jpg"), "error", None),
        (str(tmp_path / "b.jpg"), "total", 7.5),
    ]
    missing, no_photo = result.err.splitlines()
    assert ("no such file" in missing, "not a photo" in no_photo) == (True, True)


def test_a_broken_profile_gets_one_line_and_calibrating_mends_it(calibrated):
    calibrated.write_bytes(calibrated.read_bytes()[:999])
    assert "granny-cv calibrate" in granny("read", path("roll-01")).refusal()
    granny("calibrate", *TWO_PHOTOS)
    assert read(path("roll-01"))["total"] == 4


def test_the_set_that_a_calibration_replaces_can_be_brought_back(calibrated):
    granny("correct", path("roll-01"), "worm", "--at", "{0.x},{0.y}".format(mark("roll-01", "worm")))
    before = calibrated.read_bytes()
    assert 'profiles --restore "default"' in granny("calibrate", *TWO_PHOTOS).out
    assert calibrated.read_bytes() != before
    assert granny("profiles", "--restore", "default").status == 0
    assert calibrated.read_bytes() == before


def test_annotating_overwrites_nothing(calibrated, tmp_path):
    granny("read", path("roll-01"), path("roll-01"), "--annotate", tmp_path / "out")
    assert sorted(file.name for file in (tmp_path / "out").iterdir()) == [
        "roll-01-read-2.jpg",
        "roll-01-read.jpg",
    ]
    assert cv2.absdiff(load_photo(tmp_path / "out" / "roll-01-read.jpg")[:720], photo("roll-01")).max() > 100


def test_the_order_names_the_pictures_and_a_path_is_not_remembered(tmp_path, data_home):
    granny("calibrate", *TWO_PHOTOS, "--order", "Granny, pie, bird, worm", "--profile", tmp_path / "set")
    assert label_at(read(path("roll-01"), "--profile", tmp_path / "set"), mark("roll-01", "worm")) == "granny"
    assert {file.name for file in data_home.iterdir() if file.suffix != ".lock"} <= {"cache"}


@pytest.mark.parametrize(
    ("faces", "domes", "cause"),
    [
        (lambda: photo("domes"), lambda: photo("faces"), "swapped"),
        (lambda: without("faces", "pie"), lambda: photo("domes"), "7 pieces"),
        (lambda: photo("faces") // 10, lambda: photo("domes"), "too dark"),
    ],
)
def test_a_refused_calibration_leaves_the_old_profile_whole(calibrated, tmp_path, faces, domes, cause):
    before = calibrated.read_bytes()
    photos = ("--faces", saved(tmp_path, faces(), "f.png"), "--domes", saved(tmp_path, domes(), "d.png"))
    assert cause in granny("calibrate", *photos).refusal()
    assert calibrated.read_bytes() == before


@pytest.mark.parametrize(
    ("lost", "options"), [("pie", ["--order", "worm,bird,granny"]), ("half", ["--halves", 3])]
)
def test_a_set_of_seven(tmp_path, lost, options):
    faces, domes = (
        saved(tmp_path, without("faces", lost), "f.png"),
        saved(tmp_path, without("domes", "whole")),
    )
    assert granny("calibrate", "--faces", faces, "--domes", domes, *options).status == 0
    assert read(path("roll-seven"))["total"] == 3
    assert read(path("roll-01"))["status"] == "incomplete"


def test_a_house_piece_from_marked_photos_counts_once_it_has_a_value(tmp_path):
    labels = json.loads((IMAGES / "labels.json").read_text().replace('"worm"', '"acorn"'))
    for image in labels["images"]:
        image["file"] = str(IMAGES / image["file"]) if image["role"] != "test" else "never-opened.jpg"
    (tmp_path / "labels.json").write_text(json.dumps(labels))
    result = granny("calibrate", "--labels", tmp_path / "labels.json", "--ignore", path("roll-empty"))
    assert (result.status, "acorn gives no total" in result.err) == (0, True)
    record = read(path("roll-01"))
    assert (record["status"], label_at(record, mark("roll-01", "worm"))) == ("unsure", "acorn")
    house_rules_path().write_text("[values]\nacorn = 2")
    assert read(path("roll-01"))["total"] == 7


def test_ignoring_adds_to_the_profile(calibrated):
    assert granny("calibrate", "--ignore", path("roll-empty")).status == 0
    labels = [sample.label for sample in load_profile().samples]
    assert (labels[:16], set(labels[16:])) == ([sample.label for sample in known_set().samples], {"ignore"})
    assert read(path("roll-01"))["total"] == 4


def test_naming_the_unclear_piece_teaches_it_and_can_be_undone():
    before = save_profile(set_never_shown("worm")).read_bytes()
    assert read(path("roll-01"))["status"] == "unsure"
    assert "Four apples." in granny("correct", path("roll-01"), "worm").out
    assert read(path("roll-edge-mended"))["total"] == 4
    assert "(worm)" in granny("correct", "--undo").out
    assert profile_path("default").read_bytes() == before
    assert "no correction" in granny("correct", "--undo").refusal()


def test_the_advice_on_undoing_names_the_profile_that_learned():
    save_profile(set_never_shown("worm"), "attic")
    said = granny("correct", path("roll-01"), "worm", "--profile", "attic").out
    assert 'granny-cv correct --profile "attic" --undo' in said


def test_an_answer_settles_the_photo_and_teaches_nothing():
    stored = save_profile(set_never_shown("worm")).read_bytes()
    asked, worm = read(path("roll-01"))["question"], mark("roll-01", "worm")
    assert math.dist((asked["x"], asked["y"]), (worm.x, worm.y)) < asked["radius"] / 2
    assert {"worm", "edge", "ignore"} <= set(asked["answers"])
    answers = {
        label: read(path("roll-01"), "--answer", f"{asked['x']:.0f},{asked['y']:.0f}={label}")
        for label in ("worm", "edge", "ignore")
    }
    assert [(one["status"], one["total"], one["question"]) for one in answers.values()] == [
        ("total", 4, None),
        ("reroll", None, None),
        ("incomplete", None, None),
    ]
    assert profile_path("default").read_bytes() == stored


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (["--answer", "400,300"], 2, "412,300=worm"),
        (["--answer", "here=worm"], 2, "pixels from the left"),
        (["--answer", "400,300=wurm"], 2, "worm"),
        (["--answer", "40,30=worm", "--answer", "400,30=worm"], 2, "worm is there 2 times"),
        (["--answer", "4000,300=worm"], 1, "outside"),
        (["--answer", "400,300=worm", path("roll-02")], 2, "one photo"),
        (["--witnesses"], 2, "--json"),
    ],
)
def test_an_answer_that_cannot_be_used_says_why(calibrated, arguments, status, cause):
    assert cause in granny("read", path("roll-01"), *arguments).refusal(status)


def test_read_shows_what_each_label_rests_on(calibrated):
    for piece in read(path("roll-01"), "--witnesses")["pieces"]:
        log_odds = piece["witnesses"].pop("classifier")
        assert max(log_odds, key=log_odds.get) == piece["label"]
        assert piece["label"] in piece["witnesses"]["embedding"]


@pytest.mark.parametrize("named", [False, True])
def test_a_first_correction_starts_a_profile(named, tmp_path):
    worm, option = mark("roll-01", "worm"), ["--profile", tmp_path / "new"] * named
    assert (
        "Learned worm"
        in granny("correct", path("roll-01"), "worm", "--at", f"{worm.x},{worm.y}", *option).out
    )
    assert [one.label for one in load_profile(tmp_path / "new" if named else None).corrections] == ["worm"]


def test_a_correction_that_teaches_nothing_says_why(calibrated):
    edge = mark("roll-edge", "edge")
    assert "on its edge" in granny("correct", path("roll-edge"), "whole", "--at", f"{edge.x},{edge.y}").out
    assert not load_profile().corrections


def test_one_mistaken_correction_gives_no_wrong_total(calibrated):
    listed = next(line for line in granny("correct", path("roll-01")).out.splitlines() if "worm" in line)
    assert granny("correct", path("roll-01"), "pie", *listed.split()[:2]).status == 0
    assert [sample.label for sample in load_profile().corrections] == ["pie"]
    assert read(path("roll-edge-mended"))["total"] in (4, None)


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (["worm"], 1, "--at X,Y"),
        (["worm", "--at", "5,5"], 1, "only the table"),
        (["worm", "--at", "5000,5"], 1, "outside"),
        (["wrom"], 2, "Did you mean"),
    ],
)
def test_a_correction_that_points_at_nothing_changes_nothing(calibrated, arguments, status, cause):
    assert cause in granny("correct", path("roll-01"), *arguments).refusal(status)
    assert not load_profile().corrections


def test_evaluate_finds_the_photo_that_disagrees_with_its_marks(calibrated, tmp_path):
    images = {image["file"]: image for image in json.loads((IMAGES / "labels.json").read_text())["images"]}
    next(piece for piece in images["roll-01.jpg"]["pieces"] if piece["label"] == "worm")["label"] = "pie"
    chosen = [images[f"{name}.jpg"] for name in ("faces", "roll-01", "roll-02", "roll-seven")]
    labels = {"images": [image | {"file": str(IMAGES / image["file"])} for image in chosen]}
    (tmp_path / "labels.json").write_text(json.dumps(labels))

    (report,) = granny("evaluate", tmp_path, "--failures", tmp_path / "failures", "--json").records
    counts = {outcome: (share["count"], share["of"]) for outcome, share in report["rolls"].items()}
    assert counts == {"right": (1, 2), "wrong": (1, 3), "asked": (0, 2), "refused": (1, 1)}
    assert report["confusion"]["pie"] == {"pie": 1, "worm": 1}
    assert [file.name for file in (tmp_path / "failures").iterdir()] == ["roll-01-wrong.jpg"]
    assert "1 of 3  33.3%  (95% interval 6.1% to 79.2%)" in granny("evaluate", tmp_path).out


def test_no_photo_leaves_the_figures_unsaid(calibrated, tmp_path):
    images = json.loads((IMAGES / "labels.json").read_text().replace('"worm"', '"worm."'))["images"]
    roll = next(image for image in images if image["file"] == "roll-01.jpg") | {"file": str(path("roll-01"))}
    others = [{"file": str(path("roll-02")), "complete": False}, {"file": "typo.jpg", "role": "tests"}]
    (tmp_path / "labels.json").write_text(json.dumps({"images": [roll, *(roll | one for one in others)]}))

    result = granny("evaluate", tmp_path, "--json")
    assert result.records[0]["unscored"] == [str(path("roll-01")), str(path("roll-02"))]
    for cause in ("If you meant 'worm'", "no value to 'worm.'", '"complete"', "typo.jpg is left out"):
        assert cause in result.err


@pytest.fixture
def mirrored(tmp_path):
    for side in ("faces", "domes"):
        save_photo(tmp_path / f"{side}.png", cv2.flip(photo(side), 1))
    return "--faces", tmp_path / "faces.png", "--domes", tmp_path / "domes.png"


def test_mirrored_photos_can_be_flipped(mirrored):
    granny("calibrate", *mirrored, "--mirror", "--profile", "flipped")
    assert label_at(read(path("roll-01")), mark("roll-01", "worm")) == "worm"


@pytest.mark.skipif(os.name == "nt", reason="it needs a pseudo-terminal")
@pytest.mark.parametrize(("answer", "status"), [("n", 1), ("", 0)])
def test_at_a_terminal_it_shows_what_it_learned_and_asks_before_saving(mirrored, answer, status):
    done = at_a_terminal("calibrate", *mirrored, "--profile", "x", keys=f"{answer}\n")
    assert done.out.count("▀") == 4 * 18 * 9 and "under the right picture" in done.out
    assert (done.status, "x" in list_profiles()) == (status, not status)
