"""The decisions of the launchers, with pretend Pythons. CI runs them for real, in `.ci/check_installs.py`."""

import importlib
import os
import shutil
import subprocess
import sys

import pytest

from tests.support.command_line import ROOT

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the pretend programs need a #! line")

# It makes an environment that holds a copy of itself, and its pip prints `pip` and fails if that is anything.
PRETEND = """#!{python}
import pathlib, shutil, sys
if sys.argv[1] == "-c":
    print({about!r})
elif sys.argv[1] == "-m" and sys.argv[2] in {lacks!r} and ".venv" not in __file__:
    sys.exit("No module named " + sys.argv[2].replace("venv", "ensurepip"))
elif "venv" in sys.argv:
    folder = pathlib.Path(sys.argv[-1])
    (folder / "bin").mkdir(parents=True)
    shutil.copy(__file__, folder / "bin/python")
else:
    packages = pathlib.Path(__file__).parents[1] / "lib/python3/site-packages"
    packages.mkdir(parents=True, exist_ok=True)
    (packages / "_granny_cv.pth").write_bytes(bytes(pathlib.Path.cwd()))
    print("Collecting numpy>=2.0")
    sys.exit({pip!r} or None)
"""


@pytest.fixture
def computer(monkeypatch, tmp_path):
    """Gives a function that installs a pretend program. The first is the Python that was started."""
    monkeypatch.syspath_prepend(ROOT / "scripts")
    environment, real = importlib.import_module("environment"), sys.executable
    tmp_path /= "Ángela"
    tmp_path.mkdir()
    (tmp_path / "pyproject.toml").touch()
    for name, value in {
        "ROOT": "",
        "FOLDER": ".venv",
        "PYTHON": ".venv/bin/python",
        "TOOLS": ".tools",
    }.items():
        monkeypatch.setattr(environment, name, tmp_path / value)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("UV_PYTHON_INSTALL_DIR", str(tmp_path))
    monkeypatch.setenv("UV_LINK_MODE", "copy")
    monkeypatch.setattr(sys, "executable", str(tmp_path / "python"))

    def install(name, version, platform="linux-x86_64", pip="", lacks=()):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(
            PRETEND.format(python=real, about=f"{version} {platform} True", pip=pip, lacks=lacks)
        )
        (tmp_path / name).chmod(0o755)

    def prepared():
        environment.prepare()
        return environment.pythons.describe([environment.PYTHON])[0]

    install.prepared, install.folder = prepared, tmp_path
    return install


@pytest.mark.parametrize("started", [("3.15",), ("3.9",), ("3.13", "win-arm64")])
@pytest.mark.parametrize("other", ["python3.12", "uv"])
def test_a_python_with_no_wheels_finds_or_fetches_another(computer, capsys, started, other):
    computer("python", *started)
    computer(other, "3.12")
    assert computer.prepared() == "3.12"
    [progress] = capsys.readouterr().err.splitlines()
    assert progress.startswith("Setting up.") and progress.endswith("..")


def test_an_environment_that_another_python_made_is_rebuilt(computer):
    computer(".venv/bin/python", "3.15")
    computer(".venv/lib/python3.15/site-packages/pip/__main__.py", "3.15")
    computer("python", "3.11")
    assert computer.prepared() == "3.11"


def test_a_python_that_turns_out_to_lack_wheels_gives_way(computer):
    computer("python", "3.14", pip="No matching distribution found for onnxruntime")
    computer("python3.12", "3.12")
    assert computer.prepared() == "3.12"


def test_a_python_with_neither_venv_nor_pip_names_the_remedy_or_uses_uv(computer, capsys):
    computer("python", "3.11", lacks=("venv", "pip"))
    with pytest.raises(SystemExit, match="apt install python3-venv"):
        computer.prepared()
    assert "No Python here" not in capsys.readouterr().err
    computer(".tools/uv", "3.11")
    assert computer.prepared() == "3.11"


def test_an_accented_folder_is_found_whatever_the_systems_encoding(computer, monkeypatch):
    computer("python", "3.11")
    computer.prepared()
    [pointer] = computer.folder.rglob("*.pth")
    monkeypatch.setattr(sys, "path", [])
    exec(pointer.read_text(encoding="cp1252"), {})
    assert sys.path == [str(computer.folder)]


@pytest.mark.parametrize(
    ("pip", "cause"),
    [
        ("Retrying after NewConnectionError. No matching distribution found", "internet connection"),
        ("[Errno 28] No space left on device", "disk is full"),
        ("No matching distribution found for onnxruntime", "not made for this computer"),
        ("The moon is full", "moon is full"),
    ],
)
def test_a_failure_names_its_true_cause(computer, pip, cause):
    computer("python", "3.12", pip=pip)
    computer("uv", "3.12", pip=pip)
    with pytest.raises(SystemExit, match=cause):
        computer.prepared()


@pytest.mark.parametrize("launcher", ["Play on Linux.sh", "Play on Mac.command"])
@pytest.mark.parametrize(
    ("program", "asked"), [("python3", ""), ("uv", "run --no-project --isolated --python 3.12 ")]
)
def test_a_launcher_starts_from_any_folder_with_python_or_without(tmp_path, launcher, program, asked):
    for tool in ("sh", "dirname", "uname"):
        (tmp_path / tool).symlink_to(shutil.which(tool))
    (tmp_path / program).write_text('#!/bin/sh\n[ "$1" = -c ] || echo "$PWD $*"\n')
    (tmp_path / program).chmod(0o755)
    said = subprocess.check_output(
        [ROOT / launcher, "doctor"], cwd=tmp_path, env={"PATH": tmp_path}, text=True
    )
    assert said == f"{ROOT} {asked}scripts/run.py doctor\n"


def test_the_launcher_fetches_uv_for_a_python_with_neither_venv_nor_pip(tmp_path):
    for tool in ("sh", "dirname", "uname"):
        (tmp_path / tool).symlink_to(shutil.which(tool))
    programs = {
        "python3": 'case "$*" in *pip*) exit 1;; -c*) ;; *) echo "$*";; esac',
        "curl": "echo 'echo uv was fetched'",
    }
    for name, text in programs.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{text}\n")
        (tmp_path / name).chmod(0o755)
    done = subprocess.run([ROOT / "Play on Linux.sh"], env={"PATH": tmp_path}, capture_output=True, text=True)
    assert (done.stdout, done.stderr.splitlines()[-1]) == ("scripts/run.py\n", "uv was fetched")
