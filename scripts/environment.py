"""Makes the private Python environment, `.venv`, that `run.py` and `test.py` use.

Standard library only, and old syntax: it is started by whatever Python the computer has.
"""

import hashlib
import os
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pythons

ROOT = Path(__file__).resolve().parent.parent
FOLDER = ROOT / ".venv"
PYTHON = FOLDER / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
# Not beside the program on Windows, where that is often in OneDrive, which refuses uv's links.
TOOLS = Path(os.environ["LOCALAPPDATA"], "granny-cv-tools") if os.name == "nt" else ROOT / ".tools"
NO_WHEELS = (
    "The libraries that granny-cv needs are not made for this computer. It needs 64-bit Windows or Linux, "
    "or macOS 13 on Apple silicon or 14 on Intel."
)
OFFLINE = "The download failed. Check the internet connection, then try again."
NO_VENV = "Part of Python is missing. On Debian or Ubuntu, run: sudo apt install python3-venv"
# By what the installer printed. A download that fails ends in "No matching distribution" too.
CAUSES = (
    (r"No space left|Errno 28|not enough space", "The disk is full. Free 1 GB, then try again."),
    (r"Permission denied|Access is denied|Read-only", "This folder cannot be changed. Move it to Documents."),
    (
        r"ConnectionError|ConnectTimeout|ProxyError|SSLError|timed out|Failed to (download|fetch)|Retrying",
        OFFLINE,
    ),
    (r"ensurepip|No module named '?(venv|pip)\b", NO_VENV),
    (r"No matching distribution|ResolutionImpossible|requires a different Python", NO_WHEELS),
)
_UV_VENV = ("venv", "--seed", "--no-project", "--python")


class Failed(Exception):
    pass


def prepare(*extras):
    """Install the project, unless that was already done for this folder and this `pyproject.toml`."""
    fingerprint = hashlib.sha256(os.fsencode(ROOT) + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    receipts = [FOLDER / f"installed-{part}" for part in ("product", *extras)]
    is_installed = all(receipt.exists() and receipt.read_text() == fingerprint for receipt in receipts)
    if is_installed and pythons.describe([str(PYTHON)]):
        return
    say("Setting up. This needs the internet, and takes a minute or two.")
    try:
        _make_and_install(extras)
    finally:
        say("\n")
    for receipt in receipts:
        receipt.write_text(fingerprint)


def _make_and_install(extras):
    cause = NO_WHEELS
    for make in _ways_to_make_it():
        try:
            make()
            _install(extras)
        except Failed as failure:
            cause = str(failure)
            if cause in (NO_WHEELS, NO_VENV):  # another Python may do
                continue
            break
        return
    sys.exit(cause)


def run_module(*arguments):
    """Hand over to `python -m ...` in the environment. This does not return."""
    command = [str(PYTHON), "-m", *arguments]
    if os.name != "nt":
        os.execv(command[0], command)
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C is for the child to answer
    sys.exit(subprocess.call(command))


def as_typed():
    """The words that started this script, as the user can type them again."""
    name = Path(sys.executable).stem
    python = name if shutil.which(name) else sys.executable
    return " ".join(f'"{word}"' if " " in word else word for word in (python, sys.argv[0]))


def say(words):
    """All progress stays on one line."""
    print(words, end="", file=sys.stderr, flush=True)


def _ways_to_make_it():
    if pythons.has_wheels([str(PYTHON)]) and any(FOLDER.glob("[Ll]ib/**/site-packages/pip/__main__.py")):
        yield lambda: None
    for python in pythons.with_wheels():
        yield lambda python=python: _make_with(python)
    yield _make_with_a_fetched_python


def _make(command):
    shutil.rmtree(FOLDER, ignore_errors=True)  # half made, or made by another Python
    _run([*command, str(FOLDER)])


def _make_with(python):
    try:
        _make([*python, "-m", "venv"])
    except Failed as failure:
        if str(failure) != NO_VENV:
            raise
        _make([_uv(), *_UV_VENV, python[0]])  # Debian ships venv apart from Python, and uv needs none


def _make_with_a_fetched_python():
    uv = _uv()
    say(" No Python here has the libraries that granny-cv needs, so I am fetching one.")
    _make([uv, *_UV_VENV, pythons.TO_FETCH])


def _uv():
    os.environ.setdefault("UV_PYTHON_INSTALL_DIR", str(TOOLS / "python"))
    os.environ.setdefault("UV_LINK_MODE", "copy")
    places = os.pathsep.join([*(str(TOOLS / part) for part in ("", "bin", "Scripts")), *os.get_exec_path()])
    if not shutil.which("uv", path=places):
        _run([sys.executable, "-m", "pip", "install", "--only-binary", ":all:", "--target", str(TOOLS), "uv"])
    return os.path.realpath(shutil.which("uv", path=places))  # the Store's Python redirects what it writes


def _install(extras):
    # Ready-made wheels only: an older Mac then gets an older OpenCV, instead of trying to compile the newest.
    pip = [str(PYTHON), "-m", "pip", "install", "--disable-pip-version-check", "--only-binary", ":all:"]
    _run([*pip, "--editable", f".[{','.join(extras)}]" if extras else "."])
    # It holds our folder's name in UTF-8, which Python before 3.12.4 reads in the system's encoding.
    for pointer in FOLDER.glob("[Ll]ib/**/site-packages/*granny_cv.pth"):
        pointer.write_text(f"import sys; sys.path.append({str(ROOT)!a})\n")


def _run(command):
    """Shows a dot for each step, and keeps the output for naming the cause of a failure."""
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    lines = []
    with subprocess.Popen(command, cwd=str(ROOT), encoding="utf-8", errors="replace", **pipes) as process:
        for line in process.stdout:
            lines.append(line)
            if line.startswith(("Collecting", "Installing", "Downloading cpython")):
                say(".")
    if process.returncode:
        known = (cause for pattern, cause in CAUSES if re.search(pattern, "".join(lines)))
        raise Failed(next(known, "The install failed. Its last words were:\n" + "".join(lines[-8:])))
