"""Installs granny-cv in each way that a user might, away from the checkout, and checks the demo's totals."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# What the clip was rendered to show: status, total and apples for the basket.
DEMO = [("total", 4, 1), ("reroll", None, 0), ("total", 1.5, 0), ("total", 0, 2)]


def output(*command: object) -> str:
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, stdin=subprocess.DEVNULL)
    if done.returncode:
        sys.exit(f"{' '.join(done.args)} exited {done.returncode}:\n{done.stdout}{done.stderr}")
    return done.stdout


def check(way: str, *granny_cv: object) -> None:
    records = map(json.loads, output(*granny_cv, "demo", "--mute", "--json").splitlines())
    said = [(record["status"], record["total"], record["basket"]) for record in records]
    if said != DEMO:
        sys.exit(f"From {way}, the demo said {said}, not {DEMO}.")
    print(f"From {way}, the demo is right.", flush=True)


def check_installed(way: str, requirement: object, folder: Path) -> None:
    output(sys.executable, "-m", "venv", folder)
    output(folder / "bin/pip", "install", requirement)
    check(way, folder / "bin/granny-cv")
    (package,) = folder.glob("lib/*/site-packages/granny_cv")
    for needed in ("web/static/index.html", "_bundled/calibration/builtin.granny"):
        if not (package / needed).is_file():
            sys.exit(f"From {way}, {needed} is missing.")


def main() -> None:
    with tempfile.TemporaryDirectory() as temporary:
        scratch = Path(temporary)
        os.chdir(scratch)
        os.environ["GRANNY_CV_HOME"] = str(scratch / "data")
        os.environ.pop("PYTHONPATH", None)

        check("the README's command", sys.executable, ROOT / "scripts/run.py")
        output(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", scratch, ROOT)
        check_installed("a wheel", next(scratch.glob("*.whl")), scratch / "from-wheel")
        check_installed("a git URL", f"git+{ROOT.as_uri()}", scratch / "from-git")


if __name__ == "__main__":
    main()
