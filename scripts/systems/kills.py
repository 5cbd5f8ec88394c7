"""Kills a real `granny-cv play` during Done and during a correction, and looks at what is left.

python -m scripts.systems.kills [HOW_MANY_OF_EACH]
"""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from random import Random

import httpx

from granny_cv.bundled import demo_dir
from granny_cv.storage.profile_format import encode_profile
from granny_cv.storage.profiles import load_profile

_COMMAND = (sys.executable, "-m", "granny_cv")
Scene = Callable[[httpx.Client], tuple[str, dict[str, object]]]  # prepares an action, and gives it


def stored(folder: Path) -> dict[str, bytes]:
    """Without the cache, the log and the sheet of samples, which are made again."""
    files = (file for file in folder.rglob("[!.]*") if file.is_file() and file.parent.name != "cache")
    return {
        file.relative_to(folder).as_posix(): file.read_bytes()
        for file in files
        if file.suffix not in (".png", ".log")
    }


def done(page: httpx.Client) -> tuple[str, dict[str, object]]:
    page.post("/api/settings", json={"changes": {"delay": 9}}).raise_for_status()
    page.post("/api/face-value", json={"label": "pie", "by": 1}).raise_for_status()
    other_set = encode_profile(load_profile().with_names_swapped("worm", "pie"))
    page.post("/api/set", content=other_set).raise_for_status()
    return "done", {}


def correction(page: httpx.Client) -> tuple[str, dict[str, object]]:
    page.post("/api/done", json={}).raise_for_status()
    roll = page.post("/api/photo", content=(demo_dir() / "faces.jpg").read_bytes()).json()["rolls"][0]
    return "rename", {"roll": roll["id"], "revision": roll["revision"], "piece": 7, "label": "pie"}


def play(home: Path, scene: Scene, kill_after: float | None) -> tuple[frozenset[str], float]:
    """Gives the files that differ after a restart, and how long the action took."""
    environment = os.environ | {"GRANNY_CV_HOME": str(home)}
    command = [*_COMMAND, "play", "--no-browser", "--mute", "--port", "0"]
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            with httpx.Client(
                base_url=server.stdout.readline().split()[-1], trust_env=False, timeout=60
            ) as page:
                action, values = scene(page)
                before, began = stored(home), time.monotonic()
                if kill_after is not None:
                    threading.Timer(kill_after, server.kill).start()
                with suppress(httpx.TransportError):
                    page.post(f"/api/{action}", json=values).raise_for_status()
                took = time.monotonic() - began
        finally:
            server.kill()
    subprocess.run([*_COMMAND, "--version"], env=environment, check=True, capture_output=True)
    return frozenset(name for name, _ in before.items() ^ stored(home).items()), took


def main(folder: Path, count: int) -> int:
    os.environ["GRANNY_CV_HOME"] = str(folder / "taught")
    photos = ("--faces", demo_dir() / "faces.jpg", "--domes", demo_dir() / "domes.jpg")
    for words in (("calibrate", *photos), ("read", photos[1])):  # the second fills the cache
        subprocess.run(
            [*_COMMAND, *map(str, words)], stdin=subprocess.DEVNULL, capture_output=True, check=True
        )
    random, mixed = Random(0), 0
    for scene in (done, correction):
        homes = (
            shutil.copytree(folder / "taught", folder / f"{scene.__name__}-{n}") for n in range(count + 1)
        )
        every, took = play(next(homes), scene, None)
        names = {frozenset[str](): "old", every: "new"}
        left = Counter(names.get(play(home, scene, random.uniform(0, took))[0], "mixed") for home in homes)
        print(f"{scene.__name__} takes {took:.2f} s and changes {sorted(every)}. Kills left {dict(left)}")
        mixed += left["mixed"]
    return int(mixed > 0)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(main(Path(scratch), int(sys.argv[1]) if sys.argv[1:] else 50))
