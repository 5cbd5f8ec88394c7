import json
import shutil

import pytest

from granny_cv.errors import GrannyError
from granny_cv.vision.models import load_models
from granny_cv.vision.reader import Reader
from tests.support.pictures import known_set, photo


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(load_models().folder, tmp_path / "models")


def edit_manifest(folder, change):
    manifest = json.loads((folder / "manifest.json").read_text())
    change(manifest)
    (folder / "manifest.json").write_text(json.dumps(manifest))


def test_a_reader_takes_its_networks_from_the_folder_that_it_is_given(folder):
    weights = (folder / "detector.onnx").read_bytes()
    middle = len(weights) // 2
    (folder / "detector.onnx").write_bytes(weights[:middle] + bytes(4000) + weights[middle + 4000 :])
    assert load_models(folder).version != load_models().version
    assert Reader(known_set(), folder).read(photo("roll-01")) != Reader(known_set()).read(photo("roll-01"))


def test_the_models_take_under_ten_megabytes():
    assert sum(file.stat().st_size for file in load_models().folder.iterdir()) < 10e6


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (
            lambda folder: edit_manifest(folder, lambda m: m["features"]["candidates"].reverse()),
            "other features",
        ),
        (lambda folder: edit_manifest(folder, lambda m: m.update(format=2)), "another release"),
        (lambda folder: (folder / "manifest.json").unlink(), "manifest.json is missing"),
        (
            lambda folder: (folder / "encoder.onnx").write_bytes(b"cut short"),
            "encoder.onnx is missing or damaged",
        ),
    ],
)
def test_a_folder_that_does_not_fit_says_why(folder, spoil, message):
    spoil(folder)
    with pytest.raises(GrannyError, match=message):
        Reader(known_set(), folder).read(photo("roll-01"))
