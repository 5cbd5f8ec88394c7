"""Installs granny-cv in `.venv` and runs it: the referee's page, or the demo if there is no camera.

Any arguments go to granny-cv, so `python scripts/run.py doctor` is `granny-cv doctor`.
"""

import subprocess
import sys

import environment


def has_camera():
    listing = [str(environment.PYTHON), "-m", "granny_cv", "cameras", "--json"]
    return bool(subprocess.run(listing, stdout=subprocess.PIPE).stdout.strip())


def main():
    environment.prepare()
    arguments = sys.argv[1:]
    if not arguments and not has_camera():
        print("No camera was found, so here is the demo.", file=sys.stderr)
        print("To play from photos instead, run: python scripts/run.py play", file=sys.stderr)
        arguments = ["demo"]
    environment.run_module("granny_cv", *arguments)


if __name__ == "__main__":
    try:
        main()
    except KeyboardInterrupt:
        sys.exit(130)
