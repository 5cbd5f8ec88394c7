"""A camera referee for the Granny Apples table game.

Importing this package loads neither OpenCV nor onnxruntime: import the module that you need.
"""

import os

__version__ = "0.1.0"

# Both libraries read these once, as they load, and every entry point passes through here first.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ.setdefault("OPENCV_VIDEOIO_MSMF_ENABLE_HW_TRANSFORMS", "0")  # or Windows takes minutes to open
os.environ.setdefault("OPENCV_FFMPEG_CAPTURE_OPTIONS", "rtsp_transport;tcp")  # UDP can hang
# Their own logs bury our one-line messages, and print stream addresses with the password in.
os.environ.setdefault("OPENCV_LOG_LEVEL", "SILENT")
os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
