import json

import numpy as np
import pytest

from granny_cv.capture.photos import save_photo
from granny_cv.errors import GrannyError
from granny_cv.reading import Piece
from granny_cv.storage.labels import MarkedPhoto, load_labels, near_misses, spelt_as

MARK = {"x": 60, "y": 40.5, "radius": 20, "label": "worm"}


def write(folder, encoding="utf-8", **entry):
    images = [{"file": "día.jpg", "pieces": [MARK]} | entry]
    (folder / "labels.json").write_bytes(json.dumps({"images": images}, ensure_ascii=False).encode(encoding))
    return folder / "labels.json"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_labels_however_they_were_saved(tmp_path, encoding):
    wanted = MarkedPhoto(tmp_path / "día.jpg", "enrol", True, (Piece(60, 40.5, 20, "worm"),))
    assert load_labels(write(tmp_path, encoding)) == load_labels(tmp_path) == [wanted]


def test_labels_as_people_type_them(tmp_path):
    marks = [MARK | {"label": " Worm", "x": "60"}, MARK | {"label": "Red Cap"}]
    (photo,) = load_labels(write(tmp_path, file="rolls\\1.jpg", role="Test ", complete=False, pieces=marks))
    assert (photo.path, photo.role, photo.complete) == (tmp_path / "rolls" / "1.jpg", "test", False)
    assert photo.pieces == (Piece(60, 40.5, 20, "worm"), Piece(60, 40.5, 20, "Red Cap"))


def labelled(folder, *labels):
    return load_labels(write(folder, pieces=[MARK | {"label": label} for label in labels]))


def test_a_label_is_one_label_however_its_accents_and_capitals_were_typed(tmp_path):
    photos = labelled(tmp_path, "Limo\u0301n", "Lim\u00f3n", "lim\u00f3n")
    assert {piece.label for piece in photos[0].pieces} == {"Lim\u00f3n"}
    assert {piece.label for piece in spelt_as(photos, ["limo\u0301n"])[0].pieces} == {"limo\u0301n"}


@pytest.mark.parametrize(
    ("labels", "meant"),
    [
        (["worm.", "worm."], ["worm"]),
        (["grany", "hlaf", "acron"], ["granny", "half", "acorn"]),
        (["red cap", "red-cap", "limón", "limon"], ["red cap", "limón"]),
        (["worm", "Acorn", "cap 1", "cap 2", "★", "☆"], []),
    ],
)
def test_a_near_miss_of_a_label_gets_one_warning(tmp_path, labels, meant):
    warnings = near_misses(labelled(tmp_path, *labels), known=["acorn"])
    assert [warning.blanks["meant"] for warning in warnings] == meant


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ({"file": None}, '"file" is missing'),
        ({"complete": "no"}, "true or false"),
        ({"pieces": None}, "must be a list"),
        ({"pieces": [MARK, {"label": "pie"}]}, 'piece 2 lacks "x"'),
        ({"pieces": [MARK | {"y": "1,5"}]}, '"1,5"'),
        ({"pieces": [MARK | {"y": None}]}, 'has null for "y"'),
        ({"pieces": [MARK | {"label": "worm\tpie"}]}, r"'worm\\tpie'.*hidden characters"),
        ({"pieces": [MARK | {"x": float("nan")}]}, "number of pixels"),
        ({"pieces": [MARK | {"radius": 0.04}]}, "in pixels"),
        ({"pieces": [MARK | {"label": ""}]}, 'needs a "label"'),
    ],
)
def test_mistakes_are_named_with_their_place(tmp_path, entry, cause):
    with pytest.raises(GrannyError, match=f"image 1: .*{cause}"):
        load_labels(write(tmp_path, **entry))


def test_marks_made_on_a_larger_copy_are_caught(tmp_path):
    save_photo(tmp_path / "día.jpg", np.zeros((80, 120, 3), np.uint8))
    assert load_labels(write(tmp_path))[0].load().shape == (80, 120, 3)
    with pytest.raises(GrannyError, match="does not fit"):
        load_labels(write(tmp_path, pieces=[MARK | {"x": 600}]))[0].load()
