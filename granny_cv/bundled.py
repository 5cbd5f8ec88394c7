"""Where the files that ship with the program are, in a wheel or in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent


def models_dir() -> Path:
    return _top_level("models")


def calibration_dir() -> Path:
    return _top_level("calibration")


def demo_dir() -> Path:
    return _PACKAGE / "demo"


def _top_level(name: str) -> Path:
    in_wheel = _PACKAGE / "_bundled" / name
    return in_wheel if in_wheel.is_dir() else _PACKAGE.parent / name
