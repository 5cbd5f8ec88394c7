"""Finds a Python for which OpenCV, onnxruntime and the camera enumerator all have wheels."""

import os
import subprocess
import sys

VERSIONS = ("3.13", "3.12", "3.11", "3.14")  # the best served first
# Windows on ARM runs an x64 Python, whose OpenCV has FFmpeg and can list cameras.
TO_FETCH = "cpython-3.12-windows-x86_64" if os.name == "nt" else "3.12"
_ASK = "import sys, sysconfig as c; print(c.get_python_version(), c.get_platform(), sys.maxsize > 2**32)"


def describe(python):
    """Its version, platform and whether it is 64-bit, or None if that command does not run."""
    quiet = subprocess.DEVNULL
    try:
        answer = subprocess.check_output([*python, "-c", _ASK], stdin=quiet, stderr=quiet, timeout=60)
    except (OSError, subprocess.SubprocessError):
        return None
    return answer.decode(errors="replace").split()[-3:]


def has_wheels(python):
    about = describe(python)
    return bool(about) and about[0] in VERSIONS and about[1] != "win-arm64" and about[2] == "True"


def with_wheels():
    others = [["py", f"-{version}"] if os.name == "nt" else [f"python{version}"] for version in VERSIONS]
    return filter(has_wheels, [[sys.executable], *others])
