"""Installs granny-cv in `.venv` and opens the referee's page.

Any arguments go to granny-cv, so `python scripts/run.py doctor` is `granny-cv doctor`.
"""

import os
import sys

import environment

if __name__ == "__main__":
    try:
        environment.prepare()
        os.environ.setdefault("GRANNY_CV_COMMAND", environment.as_typed())  # for remedies that name a command
        environment.run_module("granny_cv", *sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
