"""COCO as we write it, and as CVAT and Label Studio export it."""

import json
from dataclasses import replace

import numpy as np
import pytest
from pycocotools.coco import COCO

from granny_cv.capture.photos import save_photo
from granny_cv.errors import GrannyError
from granny_cv.reading import Piece
from granny_cv.storage.coco import encode_coco
from granny_cv.storage.labels import TEST, MarkedPhoto
from granny_cv.storage.profiles import save_profile
from granny_cv.storage.reports import load_marked
from tests.support.command_line import granny
from tests.support.pictures import known_set, path

SQUARE = [40, 20, 80, 20, 80, 60, 40, 60]
WORM = {"id": 1, "image_id": 0, "category_id": 0, "segmentation": [SQUARE], "bbox": [40, 20, 40, 40]}
IMAGE = {"id": 0, "file_name": "a roll.jpg", "width": 120, "height": 80}


def export(folder, name="result.json", photo="a roll.jpg", **parts):
    categories = [{"id": 0, "name": "Worm"}, {"id": 1, "name": "pie"}]
    (folder / name).parent.mkdir(exist_ok=True)
    (folder / name).write_text(
        json.dumps({"images": [IMAGE], "categories": categories, "annotations": [WORM]} | parts)
    )
    save_photo(folder / photo, np.zeros((80, 120, 3), np.uint8))
    return folder / name


def only_piece(file):
    (photo,) = load_marked(file).photos
    (piece,) = photo.pieces
    assert photo.load().shape == (80, 120, 3) and not photo.unchecked
    return replace(piece, outline=())


def test_pycocotools_finds_each_outline_and_we_read_it_back(tmp_path):
    outline = ((-5.0, 20.0), (40.0, 20.0), (40.0, 60.0), (-5.0, 60.0))
    pieces = Piece(20, 40, 20, "limón", outline=outline), Piece(90, 40, 20, "worm")
    photo = MarkedPhoto(tmp_path / "rolls" / "1.jpg", TEST, True, pieces, frozenset({0}), size=(120, 80))
    (file := tmp_path / "x.coco.json").write_bytes(encode_coco([photo], tmp_path))
    coco = COCO(file)
    for piece, annotation in zip(pieces, coco.loadAnns(coco.getAnnIds()), strict=True):
        theirs, ours = coco.annToMask(annotation) > 0, piece.mask(120, 80)
        assert coco.cats[annotation["category_id"]]["name"] == piece.label
        assert (theirs & ours).sum() > 0.9 * (theirs | ours).sum()
        assert annotation["area"] == pytest.approx(theirs.sum(), rel=0.02)
    (back,) = load_marked(file).photos
    assert (back.path, back.unchecked, back.size) == (photo.path, {0}, (120, 80))
    assert [replace(one, outline=()) for one in back.pieces] == [replace(pieces[0], outline=()), pieces[1]]


@pytest.mark.parametrize(
    ("name", "stated", "photo"),
    [
        ("annotations/instances_default.json", "a roll.jpg", "images/default/a roll.jpg"),
        ("annotations/instances_Train.json", "rolls/a roll.jpg", "images/rolls/a roll.jpg"),
        ("result.json", "images\\1\\0f3a9c1e-a roll.jpg", "images/1/0f3a9c1e-a roll.jpg"),
        ("result.json", "../../label-studio/media/upload/1/0f3a9c1e-a roll.jpg", "a roll.jpg"),
        ("result.json", "/data/local-files/?d=a%20roll.jpg", "images/a roll.jpg"),
    ],
)
def test_the_photo_is_found_where_each_tool_leaves_it(tmp_path, name, stated, photo):
    file = export(tmp_path, name, photo, images=[IMAGE | {"file_name": stated, "license": 0}])
    assert only_piece(file) == only_piece(tmp_path) == Piece(60, 40, 20, "worm")


@pytest.mark.parametrize(
    "shapes",
    [
        [{"segmentation": [], "ignore": 0}],
        [{"segmentation": {"counts": [3220, 40], "size": [80, 120]}, "iscrowd": 1, "attributes": {}}],
        [{"segmentation": [[40, 20, 50, 20, 40, 60], [80, 20, 80, 60, 70, 60]], "bbox": []}],
        [{"bbox": [0, 0, 9, 9]}],
        [{"segmentation": []}, {}],
    ],
    ids=["box", "mask", "two polygons", "stale box", "a box and its polygon"],
)
def test_each_kind_of_shape_marks_one_piece(tmp_path, shapes):
    assert only_piece(export(tmp_path, annotations=[WORM | one for one in shapes])) == Piece(
        60, 40, 20, "worm"
    )


@pytest.mark.parametrize(
    ("parts", "cause"),
    [
        ({"images": []}, 'needs "images"'),
        ({"images": [IMAGE | {"width": "\ud800"}]}, "not plain text"),
        ({"images": [IMAGE | {"file_name": "?d=a%00b"}]}, "there is no such file"),
        ({"categories": None}, 'needs "categories"'),
        ({"images": [{"id": 0}]}, 'entry 1 of "images": "file_name" is missing'),
        ({"images": [IMAGE, IMAGE | {"file_name": "b.jpg"}]}, "entry 2 .* has the id 0 too"),
        ({"images": [IMAGE, {"id": 1, "file_name": "old/a roll.jpg"}]}, "both lead to"),
        ({"images": [IMAGE | {"width": 80, "height": 120}]}, "is 120 x 80, but .* 80 x 120"),
        ({"images": [IMAGE | {"file_name": "b.jpg"}]}, "b.jpg: there is no such file"),
        ({"images": [IMAGE | {"file_name": "/data/local-files/?d=/b.jpg"}]}, r"\d.b.jpg: there is no"),
        ({"categories": [{"id": 0, "name": " "}]}, "cannot name a face"),
        ({"annotations": [WORM | {"category_id": 7}]}, '"category_id" is 7'),
        ({"annotations": [WORM | {"image_id": 7}]}, '"image_id" is 7'),
        ({"annotations": [WORM | {"segmentation": SQUARE}]}, "list of polygons"),
        ({"annotations": [WORM | {"segmentation": [SQUARE[:7]]}]}, "list of polygons"),
        ({"annotations": [WORM | {"segmentation": [], "bbox": [1, 2]}]}, "four numbers"),
        ({"annotations": [WORM | {"segmentation": [], "bbox": [0.3, 0.2, 0.3, 0.5]}]}, "in pixels"),
        ({"annotations": [WORM, WORM | {"category_id": 1}]}, "entry 2 .* twice, as Worm and as pie"),
    ],
)
def test_a_file_that_cannot_be_used_gets_its_cause(tmp_path, parts, cause):
    with pytest.raises(GrannyError, match=cause):
        only_piece(export(tmp_path, **parts))


@pytest.mark.parametrize(("name", "text"), [("a.xml", "<annotations/>"), ("a.json", '[{"annotations": []}]')])
def test_a_tools_own_format_is_named(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    assert "Export the labels as COCO" in granny("evaluate", tmp_path / name).refusal()


def test_from_read_through_a_checker_to_evaluate_and_calibrate(tmp_path):
    save_profile(known_set())
    file = tmp_path / "labels.coco.json"
    assert granny("read", path("roll-01"), path("roll-02"), "--save-labels", file).status == 0
    assert "16 of 16 labels are the reader’s own" in granny("evaluate", file).err
    assert "nothing to learn" in granny("calibrate", "--labels", file).err

    record = json.loads(file.read_text())
    for image in record["images"]:
        del image["checked"]
    file.write_text(json.dumps(record))
    assert "worm (" in granny("calibrate", "--labels", file, "--profile", tmp_path / "new.granny").out

    ids = {one["name"]: one["id"] for one in record["categories"]}
    next(one for one in record["annotations"] if one["category_id"] == ids["worm"])["category_id"] = ids[
        "pie"
    ]
    file.write_text(json.dumps(record))
    (figures,) = granny("evaluate", file, "--json", "--language", "es").records
    assert (figures["rolls"]["right"]["count"], figures["rolls"]["wrong"]["count"]) == (1, 1)
    assert figures["unchecked"] == []
