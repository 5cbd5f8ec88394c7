"""Installs what the tests need in `.venv` and runs them. Any arguments go to pytest."""

import os
import sys

import environment

if __name__ == "__main__":
    environment.prepare("test")
    os.chdir(environment.ROOT)
    environment.run_module("pytest", *sys.argv[1:])
