import json
import os
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest

from granny_cv.vision.context import context_features
from granny_cv.vision.models import load_models
from granny_cv.vision.reader import Reader
from tests.support.examples import reader
from tests.support.pictures import IMAGES, known_set, photo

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


def test_a_context_network_that_is_given_a_new_feature_says_what_it_said():
    import torch

    from scripts.training.context_network import Ensemble, trained_members
    from scripts.training.evidence_stages import MEMBERS

    features = context_features(reader().examine(reader().inspect(photo("roll-01"))).testimony.scene)
    names = {group: ["new", *known] for group, known in features.names.items()}
    inputs = [np.insert(each, 0, 5, axis=-1) for each in features.inputs.values()]
    grown = Ensemble(trained_members(load_models(), names, MEMBERS))
    with torch.no_grad():
        said = grown(*map(torch.from_numpy, inputs)).numpy()
    assert said == pytest.approx(load_models().context(features), abs=1e-4)
