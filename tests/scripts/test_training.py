import json
import os
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

from granny_cv.vision.models import load_models
from granny_cv.vision.reader import Reader
from tests.support.pictures import IMAGES, known_set, photo


@pytest.mark.skipif(not (find_spec("torch") or os.environ.get("CI")), reason="needs the train extra")
def test_one_command_trains_models_from_nothing_and_goes_on_where_it_stopped(tmp_path):
    def train(*options):
        command = [
            sys.executable,
            "-m",
            "scripts.train",
            tmp_path,
            "--recipe",
            "smoke",
            "--real",
            IMAGES,
            *options,
        ]
        return subprocess.check_output(command, cwd=Path(__file__).parents[2], text=True)

    assert "Stage: scenes" in train("--until", "scenes")
    assert "Stage: scenes" not in train()
    manifest = json.loads((tmp_path / "models" / "manifest.json").read_text())
    assert manifest["features"] == load_models().feature_names
    assert (tmp_path / "left-out" / "images" / "manifest.json").exists()
    assert "--recipe smoke" in manifest["made"]["command"]
    assert Reader(known_set(), tmp_path / "models").read(photo("roll-01")).expected == 8
