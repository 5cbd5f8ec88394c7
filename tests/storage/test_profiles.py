import errno
import io
import json
import os
import pickle
import random
import subprocess
import sys
import zipfile

import numpy as np
import pytest
from PIL import Image

from granny_cv.errors import GrannyError
from granny_cv.storage import profiles
from granny_cv.storage.profile_format import MOST_BYTES, MOST_SAMPLES, decode_profile, encode_profile
from granny_cv.vision.profile import CORRECTIONS_PER_LABEL, Profile, Sample
from tests.support.command_line import ROOT


def sample(label, origin="calibration", shade=0):
    image = np.full((128, 128, 3), (shade, 100, 200), np.uint8)
    image[:9, :30] = 7
    return Sample(label, image, 0.03, origin)


SET = Profile((sample("worm"), sample("piña", "correction", 9)), {"half": 3, "worm": 1, "piña": 1})
FIRST_PNG = "samples/0000.png"


def altered(members=(), **index):
    """SET as bytes, with some members of the zip or keys of its index replaced."""
    with zipfile.ZipFile(io.BytesIO(encode_profile(SET))) as source:
        files = {name: source.read(name) for name in source.namelist()}
    files["profile.json"] = json.dumps(json.loads(files["profile.json"]) | index)
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in (files | dict(members)).items():
            archive.writestr(name, data)
    return buffer.getvalue()


def png(side):
    buffer = io.BytesIO()
    Image.new("1", (side, side)).save(buffer, "PNG")
    return buffer.getvalue()


def test_a_profile_comes_back_as_it_was_saved():
    profiles.save_profile(SET, "Casa de Begoña")
    loaded = profiles.load_profile("Casa de Begoña")
    assert (loaded.inventory, loaded.piece_count) == (SET.inventory, 5)
    for old, new in zip(SET.samples, loaded.samples, strict=True):
        assert (old.label, old.radius, old.origin) == (new.label, new.radius, new.origin)
        assert np.array_equal(old.image, new.image)


def test_the_default_is_remembered_and_a_path_never_becomes_it(tmp_path):
    profiles.save_profile(SET, str(tmp_path / "elsewhere"))
    assert (profiles.default_profile(), profiles.load_profile().piece_count) == (None, 8)
    with pytest.raises(GrannyError, match="path cannot"):
        profiles.set_default_profile(str(tmp_path / "elsewhere"))
    profiles.save_profile(SET)
    profiles.save_profile(Profile(inventory={"half": 2}), "travel")
    assert profiles.load_profile().piece_count == 5
    profiles.set_default_profile("travel")
    assert profiles.load_profile().piece_count == 2
    profiles.delete_profile("travel")
    assert (profiles.list_profiles(), profiles.load_profile().piece_count) == (["default"], 5)


@pytest.mark.parametrize("name", ["..", ".hidden", "a:b", "nul", "x" * 99, "builtin", "set.granny", "a\nb"])
def test_names_that_would_cause_trouble_are_refused(name, data_home):
    with pytest.raises(GrannyError):
        profiles.save_profile(SET, name)
    assert not list(data_home.iterdir())


def test_a_slip_of_the_path_does_not_overwrite_a_photo(tmp_path):
    photo = tmp_path / "faces.jpg"
    photo.write_bytes(b"precious")
    with pytest.raises(GrannyError, match="is no profile"):
        profiles.save_profile(SET, str(photo))
    assert photo.read_bytes() == b"precious"


def test_a_full_disk_or_a_kill_while_saving_leaves_the_old_profile_whole(monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "")

    path = profiles.save_profile(SET)
    killed = "import os; from granny_cv.storage.profiles import *; "
    killed += "os.fsync = lambda _: os._exit(9); save_profile(Profile())"
    assert subprocess.run([sys.executable, "-c", killed], cwd=ROOT).returncode == 9
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(GrannyError, match=r"disk is full\. Free some space"):
        profiles.save_profile(Profile())
    assert (path.read_bytes(), profiles.list_profiles()) == (encode_profile(SET), ["default"])


def test_old_corrections_make_way_and_the_last_can_be_undone():
    profile = SET.with_samples(sample("worm", "correction", shade) for shade in range(30))
    shades = [int(s.image[64, 64, 0]) for s in profile.corrections if s.label == "worm"]
    assert shades == list(range(30 - CORRECTIONS_PER_LABEL, 30))
    assert profile.samples[:2] == SET.samples
    assert profile.without_last_correction().samples == profile.samples[:-1]
    assert SET.without_last_correction().without_last_correction().samples == SET.samples[:1]


ENTRY = {"label": "worm", "radius": 0.03, "origin": "calibration"}
# Each is sound but for its size, so that only the limit can refuse it.
NO_SAMPLES = {"version": 1, "inventory": None, "samples": []}
TOO_MANY = dict.fromkeys((f"samples/{number:04}.png" for number in range(MOST_SAMPLES + 1)), png(128))
BROKEN = {
    "empty": b"",
    "a pickle": pickle.dumps({"version": 1}),
    "cut off": encode_profile(SET)[:-40],
    "index is a list": altered({"profile.json": "[]"}),
    "index is too deep": altered({"profile.json": "[" * 100_000}),
    "index unpacks large": altered({"profile.json": json.dumps(NO_SAMPLES) + " " * 5_000_000}),
    "sample unpacks large": altered({FIRST_PNG: png(128) + bytes(5_000_000)}),
    "sample of another size": altered({FIRST_PNG: png(4000)}),
    "sample is absent": altered(samples=[ENTRY] * 3),
    "label moves the cursor": altered(samples=[ENTRY | {"label": "\x1b[2J"}]),
    "radius is no number": altered(samples=[ENTRY | {"radius": float("nan")}]),
    "endless set": altered(inventory={"half": 10**9}),
}


def test_a_profile_of_too_many_pictures_is_not_called_damaged():
    with pytest.raises(GrannyError, match="at most 2000 pictures"):
        decode_profile(altered(TOO_MANY, samples=[ENTRY] * len(TOO_MANY)), "theirs")


@pytest.mark.parametrize("kind", BROKEN)
def test_a_broken_profile_gets_one_line(kind):
    with pytest.raises(GrannyError, match=r"theirs is damaged.*granny-cv calibrate"):
        decode_profile(BROKEN[kind], "theirs")


def test_random_damage_is_refused_or_harmless():
    chance, whole = random.Random(1), encode_profile(SET)
    for _ in range(400):
        data = bytearray(whole)
        data[chance.randrange(len(data))] = chance.randrange(256)
        try:
            survivor = decode_profile(bytes(data), "theirs")
        except GrannyError:
            continue
        assert encode_profile(survivor) == whole


def test_an_outsize_file_is_refused(tmp_path):
    with open(tmp_path / "theirs", "wb") as file:
        file.truncate(MOST_BYTES + 1)
    with pytest.raises(GrannyError, match=r"over 110 MB\. Check"):
        profiles.load_profile(tmp_path / "theirs")


def test_a_newer_profile_is_refused_clearly():
    with pytest.raises(GrannyError, match=r"newer release.*Update"):
        decode_profile(altered(version=2, samples="in a new form"), "theirs")


def test_nothing_in_a_profile_is_unpacked_to_disk(tmp_path, monkeypatch):
    inner = tmp_path / "inner"
    inner.mkdir()
    monkeypatch.chdir(inner)
    (inner / "theirs").write_bytes(altered({"../escaped.txt": "x"}))
    assert profiles.load_profile("./theirs").piece_count == 5
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["inner", "theirs"]
