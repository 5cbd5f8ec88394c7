import errno
import json
import os
import subprocess
import sys

import pytest

from granny_cv.errors import GrannyError
from granny_cv.reading import Area
from granny_cv.storage.settings import (
    Settings,
    house_rules_path,
    load_settings,
    rules_in_force,
    save_settings,
    settings_path,
    update_settings,
)

CHOSEN = Settings(
    "cocina", "Cámara <usb-1>", True, Area(0.1, 0.2, 0.9, 1), "es", ("worm-half",), "announce", 5
)


def test_settings_are_remembered():
    assert load_settings() == Settings()
    save_settings(CHOSEN)
    assert load_settings() == CHOSEN
    assert update_settings({"camera": 2}).camera == load_settings().camera == "2"
    assert load_settings().profile == "cocina"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_settings_as_notepad_saves_them(encoding):
    save_settings(CHOSEN)
    text = json.dumps(json.loads(settings_path().read_text()), ensure_ascii=False, indent=1)
    settings_path().write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert load_settings() == CHOSEN


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is empty.*usual settings"),
        ("[]", "no settings"),
        ('{\n"mirror": true,\n}', "line [23].*Remove the comma"),
        ('{"rules": ["worm-half", ]}', "Remove the comma"),
        ('{"mirror": true "delay": 2}', "column 17. Check the commas"),
        ('// mine\n{"mirror": true}', "line 1.*Remove the comment"),
        ('```json\n{"mirror": true}\n```', "Remove the ``` lines"),
        ('{"area": {"left": "0", "top": 0, "right": 1, "bottom": 1}}', "without quotes"),
        ('{"mirror": "false"}', "true or false"),
        ('{"miror": true}', "Did you mean 'mirror'"),
        ('{"mirror": true, "mirror": false}', "twice"),
        ('{"delay": NaN}', "number of seconds"),
        ('{"rules": ["fast"]}', "worm-half"),
        ('{"area": {"left": 0.9, "top": 0, "right": 0.1, "bottom": 1}}', "left before right"),
        ('{"area": {"lefft": 0.5, "top": 0, "right": 1, "bottom": 1}}', "left, top"),
        ('{"version": 3}', "newer release"),
    ],
)
def test_a_bad_file_is_explained_and_not_overwritten(text, cause):
    settings_path().write_text(text)
    with pytest.raises(GrannyError, match=cause):
        update_settings({"delay": 1})
    assert settings_path().read_text() == text


def test_settings_from_a_newer_release_are_kept():
    settings_path().write_text(newer := '{"version": 3}')
    with pytest.raises(GrannyError, match="newer release"):
        save_settings(CHOSEN)
    assert settings_path().read_text() == newer


@pytest.mark.parametrize("name", ["camera", "mode", "language", "rules", "area", "version"])
def test_a_fault_never_shows_a_password(name):
    address = "rtsp://me:hunter2@127.0.0.1/live"
    settings_path().write_text(json.dumps({name: [address] if name in ("camera", "rules") else address}))
    with pytest.raises(GrannyError, match=f'"{name}"') as fault:
        load_settings()
    assert "hunter2" not in str(fault.value)


def test_the_saved_switches_join_the_house_rules_unless_others_are_given():
    house_rules_path().write_text('advanced = ["bird-eats-pie"]\n[values]\npie = -3')
    assert rules_in_force(CHOSEN).advanced == {"worm-half", "bird-eats-pie"}
    assert rules_in_force(CHOSEN, []).advanced == {"bird-eats-pie"}
    assert rules_in_force(CHOSEN).value("pie") == -6


def test_a_full_disk_loses_nothing(monkeypatch, data_home):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    save_settings(CHOSEN)
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(GrannyError, match="disk is full"):
        save_settings(Settings())
    assert load_settings() == CHOSEN
    assert [path for path in data_home.iterdir() if path.suffix != ".lock"] == [settings_path()]


@pytest.mark.parametrize("moment", ["fdopen", "fsync", "replace"])
def test_a_kill_while_saving_loses_nothing(moment):
    save_settings(CHOSEN)
    code = (
        "import os; from granny_cv.storage.settings import *; "
        f"os.{moment} = lambda *_: os._exit(9); save_settings(Settings())"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 9
    assert load_settings() == CHOSEN


@pytest.mark.skipif(os.name == "nt", reason="Windows has no mode bits")
def test_only_the_owner_can_read_a_saved_stream_password():
    update_settings({"camera": "rtsp://me:secret@127.0.0.1/live"})
    assert settings_path().stat().st_mode & 0o077 == 0


def test_a_save_outlasts_a_virus_scanner_that_holds_the_file(monkeypatch):
    def held(*paths):
        monkeypatch.setattr(os, "replace", real)
        raise PermissionError

    real = os.replace
    monkeypatch.setattr(os, "replace", held)
    update_settings({"delay": 9})
    assert load_settings().delay == 9
