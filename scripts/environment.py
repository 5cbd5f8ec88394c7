"""Makes the private Python environment, `.venv`, that `run.py` and `test.py` use. Standard library only."""

import hashlib
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FOLDER = ROOT / ".venv"
PYTHON = FOLDER / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
OLDEST_PYTHON = (3, 11)


def prepare(*extras):
    """Install the project, unless that was already done for this folder and this `pyproject.toml`."""
    if sys.version_info < OLDEST_PYTHON:
        sys.exit(
            "This Python is too old. Install Python 3.11 or newer from python.org, and run this with it."
        )
    fingerprint = hashlib.sha256(os.fsencode(ROOT) + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    receipts = [FOLDER / f"installed-{part}" for part in ("product", *extras)]
    works = _has_pip()
    if works and all(receipt.exists() and receipt.read_text() == fingerprint for receipt in receipts):
        return
    print("Setting up. This needs the internet, and takes a minute or two the first time.", file=sys.stderr)
    if not works:
        shutil.rmtree(FOLDER, ignore_errors=True)  # half made, or its Python has gone
        if subprocess.call([sys.executable, "-m", "venv", str(FOLDER)], stdout=subprocess.DEVNULL):
            sys.exit(f"Cannot make {FOLDER}. On Debian or Ubuntu, run: sudo apt install python3-venv")
    # Ready-made wheels only: an older Mac then gets an older OpenCV, instead of trying to compile the newest.
    install = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    install += ["--only-binary", ":all:", "--editable", f".[{','.join(extras)}]" if extras else "."]
    if subprocess.call(install, cwd=ROOT, stdout=sys.stderr):
        sys.exit(
            "The install failed. Check the internet connection and that Python is 64-bit, then try again."
        )
    for receipt in receipts:
        receipt.write_text(fingerprint)


def run_module(*arguments):
    """Hand over to `python -m ...` in the environment. This does not return."""
    command = [str(PYTHON), "-m", *arguments]
    if os.name != "nt":
        os.execv(command[0], command)
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C is for the child to answer
    sys.exit(subprocess.call(command))


def _has_pip():
    return PYTHON.exists() and any(
        FOLDER.glob("[Ll]ib/site-packages/pip" if os.name == "nt" else "lib/*/*/pip")
    )
