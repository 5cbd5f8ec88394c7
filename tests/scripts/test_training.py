import json
import os
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

from granny_cv.vision.models import load_models
from granny_cv.vision.reader import Reader
from tests.support.pictures import IMAGES, known_set

pytestmark = pytest.mark.skipif(
    not (find_spec("torch") or os.environ.get("CI")), reason="needs the train extra"
)


def test_one_command_trains_models_from_nothing_and_goes_on_where_it_stopped(tmp_path):
    def train(*options):
        command = [
            sys.executable,
            "-m",
            "scripts.train",
            tmp_path,
            "--recipe",
            "smoke",
            "--workers",
            "1",
            "--real",
            IMAGES,
            *options,
        ]
        return subprocess.check_output(command, cwd=Path(__file__).parents[2], text=True)

    assert "scenes: 2 of 2 jobs" in train("--until", "scenes")
    assert "scenes: 0 of 2 jobs" in train()
    manifest = json.loads((tmp_path / "models" / "manifest.json").read_text())
    assert (
        manifest["features"] == json.loads((load_models().folder / "manifest.json").read_text())["features"]
    )
    assert (tmp_path / "left-out" / "images" / "manifest.json").exists()
    assert "--recipe smoke" in manifest["made"]["command"]
    log = (tmp_path / "models" / "training.log").read_text()
    assert all(
        f"{name} step 2" in log for name in ("detector", "whole-tables", "encoder", "face", "classifier-3")
    )
    chances = Reader(known_set(), tmp_path / "models").chances_of(known_set().samples[0])
    assert sum(chances.values()) == pytest.approx(1, abs=1e-4) and len(set(chances.values())) > 1
