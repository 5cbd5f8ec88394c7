"""What the user must type to start this program, for remedies and examples."""

from __future__ import annotations

import os
import shutil
import sys


def program() -> str:
    """`scripts/run.py` and the launchers say so themselves, since they put nothing on the PATH."""
    if typed := os.environ.get("GRANNY_CV_COMMAND"):
        return typed
    if shutil.which("granny-cv") and "UV" not in os.environ:  # uvx puts it on the PATH for one run only
        return "granny-cv"
    python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
    return f"{python} -m granny_cv"
