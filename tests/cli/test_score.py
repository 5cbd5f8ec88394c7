"""`score`, and what all commands share."""

import os
import subprocess
import sys

import pytest

from granny_cv.storage.profiles import save_profile
from granny_cv.storage.settings import house_rules_path, update_settings
from granny_cv.vision.profile import Profile
from tests.support.command_line import ROOT, command, granny

EXAMPLE = ("whole", "whole", "half", "half", "half", "pie", "bird", "worm")


def total(*options):
    (record,) = granny("score", *EXAMPLE, "--json", *options).records
    return record["total"]


def test_the_rulebooks_example():
    result = granny("score", *["whole"] * 4, "half", "half", "Worm", "granny")
    assert result.out.splitlines()[0] == "Four apples. One for Granny's basket."
    assert "  Worm: -1" in result.out


def test_rules_come_from_the_options_or_else_from_the_settings(tmp_path):
    assert total() == 1.5
    assert total("--rule", "worm-half", "--rule", "bird-eats-pie") == 4
    update_settings({"rules": ["worm-half"]})
    assert (total(), total("--rule", "none"), total("--rule", "bird-eats-pie")) == (2, 1.5, 3.5)
    house_rules_path().write_text("[values]\npie = -3")
    (tmp_path / "other.toml").write_text("[values]\npie = 0")
    assert (total(), total("--house-rules", tmp_path / "other.toml")) == (1, 4)


def test_spanish_follows_the_system_unless_told_otherwise(monkeypatch):
    monkeypatch.setenv("LANGUAGE", "es")
    assert granny("score", *EXAMPLE).out.startswith("Una manzana y media.")
    assert granny("score", *EXAMPLE, "--language", "en").out.startswith("One and a half apples.")


@pytest.mark.parametrize(
    ("last", "status"), [([], "incomplete"), (["edge"], "reroll"), (["unclear"], "unsure")]
)
def test_a_roll_without_a_total_is_no_failure(last, status):
    result = granny("score", *EXAMPLE[:7], *last, "--json")
    assert (result.status, result.records[0]["status"], result.records[0]["total"]) == (0, status, None)


def test_a_smaller_set():
    save_profile(Profile(inventory={"half": 4, "pie": 1, "bird": 1, "granny": 1}), "seven")
    assert granny("score", *EXAMPLE[:7], "--profile", "seven", "--json").records[0]["total"] == 1.5


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["score"], "Missing argument"),
        (["score", "wrom"], "Did you mean 'worm'"),
        (["score", *EXAMPLE[1:], "worm"], "worm is there 2 times"),
        (["score", *EXAMPLE, "--rule", "fast"], "Choose from worm-half"),
        (["score", *EXAMPLE, "--language", "fr"], "Choose from en, es"),
        (["calibrate", "--faces", "a.jpg"], "both photos"),
        (["calibrate", "--labels", "a.json", "--source", "0"], "only one"),
        (["calibrate", "--labels", "a.json", "--halves", "3"], "with --faces"),
        (["calibrate", "--order", "worm,worm"], "twice"),
        (["calibrate", "--order", "wrom,bird,pie,granny"], "Did you mean worm"),
        (["calibrate", "--profile", ""], "it is empty"),
        (["correct"], "give a photo"),
        (["correct", "a.jpg", "worm", "--at", "left"], "412,300"),
        (["raed"], "No such command"),
    ],
)
def test_a_wrong_call_exits_2_with_one_line(arguments, cause):
    result = granny(*arguments)
    assert cause in result.refusal(2)
    assert not result.out


@pytest.mark.parametrize("arguments", [["--help"], ["score", *EXAMPLE]])
def test_the_quick_commands_load_no_heavy_library(arguments):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "granny_cv", *arguments], capture_output=True, cwd=ROOT
    )
    loaded = {line.split()[-1] for line in done.stderr.decode().splitlines()}
    assert (done.returncode, "typer" in loaded) == (0, True)
    assert not loaded & {"cv2", "onnxruntime", "numpy"}


def test_telemetry_is_off_before_any_of_our_modules_runs():
    code = "import granny_cv.errors, os; print(os.environ['ORT_DISABLE_TELEMETRY'])"
    environment = os.environ | {"ORT_DISABLE_TELEMETRY": "0"}
    assert subprocess.check_output([sys.executable, "-c", code], env=environment, cwd=ROOT).strip() == b"1"


def test_older_runtimes_are_told_to_send_no_telemetry_too():
    code = (
        "import granny_cv.vision.models as models, onnxruntime; "
        "onnxruntime.disable_telemetry_events = lambda: print('off'); models.load_models().check()"
    )
    assert b"off" in subprocess.check_output([sys.executable, "-c", code], cwd=ROOT)


def test_an_old_console_still_gets_the_total():
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    assert b"One and a half" in subprocess.check_output(command("score", *EXAMPLE), env=environment, cwd=ROOT)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="there is no device that is always full")
def test_output_to_a_full_disk_gets_one_line():
    with open("/dev/full", "w") as full:
        done = subprocess.run(command("score", *EXAMPLE), stdout=full, stderr=subprocess.PIPE, cwd=ROOT)
    assert (done.returncode, done.stderr.count(b"\n")) == (1, 1)
    assert b"disk is full" in done.stderr


def test_profiles_are_listed_chosen_and_deleted(data_home):
    assert "no profiles yet" in granny("profiles").out
    save_profile(Profile(), "home")
    (data_home / "profiles" / "torn.granny").write_bytes(b"PK")
    assert "damaged" in granny("profiles", "--use", "torn").refusal()
    assert "Choose from home, torn" in granny("profiles", "--use", "hone").refusal()
    first, second, _ = granny("profiles", "--use", "home").out.splitlines()
    assert first.startswith("* home: 8 pieces")
    assert "damaged" in second
    granny("profiles", "--delete", "torn")
    assert "torn" not in granny("profiles").out


def test_a_console_without_fractions_still_shows_the_half():
    roll = ["whole"] * 7 + ["half"]
    command = [sys.executable, "-m", "granny_cv", "score", *roll, "--language", "en"]
    shown = subprocess.check_output(command, env=os.environ | {"PYTHONIOENCODING": "ascii"}, text=True)
    assert "Total: 7.5" in shown
