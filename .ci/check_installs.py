"""Installs granny-cv in each way that a user might, away from the checkout, and checks demo and page."""

import json
import os
import signal
import subprocess
import sys
import tempfile
import urllib.request
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# What the clip was rendered to show: status, total and apples for the basket.
DEMO = [("total", 4, 1), ("reroll", None, 0), ("total", 1.5, 0), ("total", 0, 2)]
# The library's promises, for the Python that the wheel was installed in.
LIBRARY = """
import sys, granny_cv
from PIL import Image
faces, domes, roll = (f"{sys.argv[1]}/{name}.jpg" for name in ("faces", "domes", "roll-01"))
reader = granny_cv.Reader(granny_cv.from_photos(granny_cv.load_photo(faces), granny_cv.load_photo(domes)))
reading, image = reader.read(roll), granny_cv.load_photo(roll)
assert "site-packages" in granny_cv.__file__
assert granny_cv.judge(reading).score.total == granny_cv.judge(reader.read(Image.open(roll))).score.total == 4
assert all(len(piece.outline) > 2 for piece in reading.pieces)
assert (granny_cv.draw(image, reading) != image).any()
"""


def output(*command: object) -> str:
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, stdin=subprocess.DEVNULL)
    if done.returncode:
        sys.exit(f"{' '.join(done.args)} exited {done.returncode}:\n{done.stdout}{done.stderr}")
    return done.stdout


def check(way: str, *granny_cv: object) -> None:
    records = map(json.loads, output(*granny_cv, "demo", "--mute", "--json").splitlines())
    said = [(record["status"], record["total"], record["basket"]) for record in records]
    if said != DEMO:
        sys.exit(f"From {way}, the demo said {said}, not {DEMO}.")
    print(f"From {way}, the demo is right.", flush=True)


def check_page(way: str, *granny_cv: object) -> None:
    """With no arguments it must serve the page, camera or not."""
    with subprocess.Popen(
        list(map(str, granny_cv)), stdout=subprocess.PIPE, text=True, start_new_session=True
    ) as play:
        try:
            link = play.stdout.readline().split()[-1]
            browser = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            for page, text in (
                ("", b"main.js"),
                ("camera", b"phone-camera.js"),
                ("api/words", b"Watch the demo"),
            ):
                if text not in browser.open(link + page, timeout=60).read():
                    sys.exit(f"From {way}, /{page} is wrong.")
        finally:
            os.killpg(play.pid, signal.SIGTERM)
    print(f"From {way}, the page opens.", flush=True)


def main() -> None:
    with tempfile.TemporaryDirectory() as temporary:
        scratch = Path(temporary)
        os.chdir(scratch)
        os.environ |= {"BROWSER": "true", "PIPX_HOME": f"{scratch}/pipx", "PIPX_BIN_DIR": f"{scratch}/bin"}
        for name in ("PYTHONPATH", "DISPLAY", "WAYLAND_DISPLAY"):
            os.environ.pop(name, None)
        output(sys.executable, "-m", "venv", "tools")
        output("tools/bin/pip", "install", "pipx", "uv")
        output("tools/bin/pip", "wheel", "--no-deps", ROOT)
        output("tools/bin/pipx", "install", next(scratch.glob("*.whl")))
        ways = {
            "the Linux launcher": [ROOT / "Play on Linux.sh"],
            "pipx and a wheel": ["bin/granny-cv"],
            "uvx and a git URL": [
                "tools/bin/uvx",
                "--python",
                sys.executable,
                "--from",
                f"git+{ROOT.as_uri()}",
                "granny-cv",
            ],
        }
        for way, granny_cv in ways.items():
            os.environ["GRANNY_CV_HOME"] = tempfile.mkdtemp(dir=scratch)
            check(way, *granny_cv)
            check_page(way, *granny_cv)
        output(next(scratch.glob("pipx/venvs/*/bin/python")), "-c", LIBRARY, ROOT / "tests/fixtures/images")
        print("From the wheel, the library reads and draws a photo.", flush=True)
        if not any(scratch.glob("pipx/**/granny_cv/_bundled/calibration/builtin.granny")):
            sys.exit("The wheel lacks the built-in profile.")


if __name__ == "__main__":
    main()
