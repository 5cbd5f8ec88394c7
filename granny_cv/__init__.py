"""A camera referee for the Granny Apples table game.

The public names, which docs/python-api.md describes:

    load_photo                       a photo as an upright BGR array
    from_photos, CalibrationError    learn a set from two photos
    load_profile, save_profile       a learned set on disk
    Reader, Reading, Piece           what lies in one picture
    draw                             that picture, with its pieces outlined and named
    judge, Verdict, as_json          a reading's total, or why it has none
    score, Rules                     the rules alone, with no picture
    Watcher, Settled, Throw          frames in, each roll out once
    GrannyError                      any fault that a user can mend

Importing this package loads neither OpenCV nor onnxruntime: each public name is loaded when first used.
"""

import os
import sys
from importlib import import_module

__version__ = "0.1.0"

# Both libraries read these once, as they load, and every entry point passes through here first.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ.setdefault("OPENCV_VIDEOIO_MSMF_ENABLE_HW_TRANSFORMS", "0")  # or Windows takes minutes to open
# UDP can hang, and a proxy cannot reach a camera at home.
os.environ.setdefault("OPENCV_FFMPEG_CAPTURE_OPTIONS", "rtsp_transport;tcp|http_proxy;none")
# Their own logs bury our one-line messages, and print stream addresses with the password in.
os.environ.setdefault("OPENCV_LOG_LEVEL", "SILENT")
os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
if sys.platform == "win32":  # OpenCV's FFmpeg plugin reads the old C library's own copy of the environment
    import ctypes

    for _name in ("OPENCV_FFMPEG_CAPTURE_OPTIONS", "OPENCV_FFMPEG_LOGLEVEL"):
        ctypes.CDLL("msvcrt")._wputenv(f"{_name}={os.environ[_name]}")

_PUBLIC = {
    "errors": ("GrannyError",),
    "reading": ("Piece", "Reading"),
    "game.scoring": ("Rules", "score"),
    "verdict": ("Verdict", "as_json", "judge"),
    "capture.photos": ("load_photo",),
    "vision.calibration": ("CalibrationError", "from_photos"),
    "vision.reader": ("Reader",),
    "vision.drawing": ("draw",),
    "profiles": ("load_profile", "save_profile"),
    "watcher": ("Settled", "Throw", "Watcher"),
}
__all__ = [name for names in _PUBLIC.values() for name in names]


def __getattr__(name: str) -> object:
    for module, names in _PUBLIC.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
