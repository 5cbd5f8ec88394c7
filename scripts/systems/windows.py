"""Run the Windows launcher, the demo and the server with Windows' own wheels, under Wine.

    python -m scripts.systems.windows work/wine

It needs micromamba and Debian's wine, wine64 and binutils-mingw-w64-x86-64. Wine has no camera or voice.
"""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import httpx
import typer

ROOT = Path(__file__).resolve().parents[2]
LAUNCH = ["wine", "cmd", "/c", "call", "Play on Windows.bat"]
# pip chooses these by the system that it runs on, so it would not fetch them from here.
_ONLY_ON_WINDOWS = ["colorama"]
_TO_BUILD = ["hatchling", "editables"]


def run(*command: object, cwd: Path | None = None) -> str:
    done = subprocess.run(list(map(str, command)), cwd=cwd, input="", capture_output=True, errors="replace")
    if done.returncode:
        sys.exit(f"{command} exited {done.returncode}:\n{done.stdout}{done.stderr}")
    return done.stdout


def prepare_wine(work: Path) -> None:
    if (work / "ready").exists():
        return
    run("wine", "winecfg", "-v", "win10")
    # Python 3.12 needs functions that Wine 8 lacks.
    run(
        "micromamba",
        "create",
        "-y",
        "-p",
        work / "python",
        "--platform",
        "win-64",
        "-c",
        "conda-forge",
        "python=3.11",
    )
    # Libraries written in Rust need this one function, which Wine 8 has under another name.
    (work / "forward.def").write_text("EXPORTS\nProcessPrng = advapi32.SystemFunction036\n")
    library = work / "prefix/drive_c/windows/system32/bcryptprimitives.dll"
    run("x86_64-w64-mingw32-ld", "--shared", "-e", "0", "-o", library, work / "forward.def")
    needs = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    for_windows = "--platform", "win_amd64", "--python-version", "3.11", "--only-binary", ":all:"
    run(
        sys.executable,
        "-m",
        "pip",
        "download",
        *for_windows,
        "-d",
        work / "wheels",
        *needs,
        *_ONLY_ON_WINDOWS,
        *_TO_BUILD,
    )
    (work / "ready").touch()


def fresh_copy(folder: Path) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    for name in run("git", "ls-files", "-co", "--exclude-standard", "-z", cwd=ROOT).strip("\0").split("\0"):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, folder / name)
    return folder


def check_server(project: Path) -> None:
    pipe = subprocess.PIPE
    with subprocess.Popen(
        [*LAUNCH, "play", "--no-browser", "--mute"], cwd=project, stdin=pipe, stdout=pipe, stderr=pipe
    ) as play:
        assert play.stdout
        try:
            link = play.stdout.readline().decode().split()[-1]
            with httpx.Client(base_url=link, timeout=120, trust_env=False) as page:
                revision = page.post("api/done", json={}).raise_for_status().json()["gameRevision"]
                game = {"players": ["Ana", "Íñigo"], "goal": 12, "take_turns": True, "penalty": False}
                page.post("api/new-game", json=game | {"seats": [], "revision": revision}).raise_for_status()
                photo = (project / "tests/fixtures/images/roll-01.jpg").read_bytes()
                roll = page.post("api/photo", content=photo).json()["rolls"][0]
                reveal = {"roll": roll["id"], "revision": roll["revision"]}
                call = page.post("api/reveal", json=reveal).json()["rolls"][0]["call"]
                mark = {"roll": roll["id"], "player": 0, "right": True, "call": call}
                state = page.post("api/shout", json=mark).raise_for_status().json()
            assert (state["game"]["players"][0]["apples"], state["warnings"]) == (8, []), state
            assert link in run(*LAUNCH, "play", "--no-browser", cwd=project)
            print("The server counted a photo and saved its round, and a second start found the first.")
        finally:
            subprocess.run(["wineserver", "-k"])


def main(work: Path) -> None:
    work = work.resolve()
    work.mkdir(parents=True, exist_ok=True)
    os.environ |= {"WINEPREFIX": f"{work}/prefix", "WINEDEBUG": "-all"}
    prepare_wine(work)
    project = fresh_copy(work / "Juegos de Ángela")  # Windows' western encoding has no letter for a byte of Á
    for name in [name for name in os.environ if name.startswith(("PIP_", "PYTHON"))]:
        del os.environ[name]
    os.environ |= {
        "WINEDLLOVERRIDES": "ucrtbase=n,b",
        "WINEPATH": f"Z:{work}/python;Z:{work}/python/Library/bin".replace("/", "\\"),
        "PIP_NO_INDEX": "1",
        "PIP_FIND_LINKS": f"Z:{work}/wheels",
        "GRANNY_CV_HOME": f"Z:{project}/data",
    }
    totals = [
        json.loads(line)["total"]
        for line in run(*LAUNCH, "demo", "--mute", "--json", cwd=project).splitlines()
    ]
    assert totals == [4, None, 1.5, 0], totals
    print("The launcher installed it, and the demo is right.", flush=True)
    photos = "--faces", "tests/fixtures/images/faces.jpg", "--domes", "tests/fixtures/images/domes.jpg"
    run(*LAUNCH, "calibrate", *photos, cwd=project)
    check_server(project)


if __name__ == "__main__":
    typer.run(main)
