"""Send the page ten photos of the largest size at once, and print the server's peak memory. Needs Linux.

python -m scripts.evaluation.uploads
"""

from __future__ import annotations

import io
import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
from PIL import Image

from granny_cv.web.http.uploads import LARGEST_PHOTO

SIZES = {"JPEG": (12_000, 9_160), "PNG": (12_000, 9_160), "WEBP": (8_320, 6_240)}  # just under the limits


def largest(kind: str) -> bytes:
    file = io.BytesIO()
    Image.linear_gradient("L").resize(SIZES[kind]).convert("RGB").save(file, kind)
    return file.getvalue().ljust(LARGEST_PHOTO, b"\0")


def peak_megabytes(photo: bytes) -> float:
    play = [sys.executable, "-m", "granny_cv", "play", "--no-browser", "--mute", "--port", "0"]
    with (
        tempfile.TemporaryDirectory() as home,
        subprocess.Popen(play, stdout=subprocess.PIPE, env=os.environ | {"GRANNY_CV_HOME": home}) as server,
    ):
        assert server.stdout
        link = server.stdout.readline().decode().split()[-1]
        try:
            with (
                httpx.Client(base_url=link, timeout=600, trust_env=False) as page,
                ThreadPoolExecutor(10) as ten,
            ):
                page.post("api/done", json={}).raise_for_status()
                list(ten.map(lambda _: page.post("api/photo", content=photo).raise_for_status(), range(10)))
            status = Path(f"/proc/{server.pid}/status").read_text()
        finally:
            server.terminate()
    return int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) / 1000


if __name__ == "__main__":
    for kind in SIZES:
        print(f"{kind}: {peak_megabytes(largest(kind)):.0f} MB", flush=True)
