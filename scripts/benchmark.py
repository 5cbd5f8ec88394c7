"""Time each stage on one thread, beside YOLO11n, and measure idle CPU and memory over many rolls.

    python -m scripts.benchmark --yolo work/yolo11n.onnx

docs/accuracy-and-speed.md says how to make the YOLO file. Memory is read from /proc, so it needs Linux.
"""

from __future__ import annotations

import statistics
import time
from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np
import typer

from granny_cv.capture.photos import load_photo
from granny_cv.vision.calibration import from_photos
from granny_cv.vision.candidates import glance
from granny_cv.vision.reader import PLAIN_SPOT, Reader
from granny_cv.watcher import Watcher

IMAGES = Path(__file__).resolve().parent.parent / "tests" / "fixtures" / "images"


def milliseconds(stages: dict[str, Callable[[], object]], rounds: int = 40) -> dict[str, float]:
    """Median processor time. The stages take turns, so that a busy machine slows them all alike."""
    spent: dict[str, list[float]] = {name: [] for name in stages}
    for _ in range(rounds):
        for name, stage in stages.items():
            stage()  # warms the caches that the last stage emptied
            start = time.process_time()
            stage()
            spent[name].append(1000 * (time.process_time() - start))
    return {name: statistics.median(times) for name, times in spent.items()}


def yolo_pass(path: Path) -> Callable[[], object]:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    # Untrained, its activations shrink to denormals, which would slow it unfairly.
    options.add_session_config_entry("session.set_denormal_as_zero", "1")
    session = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    feed = {session.get_inputs()[0].name: np.random.default_rng(0).random((1, 3, 640, 640), np.float32)}
    return lambda: session.run(None, feed)


def idle_share(reader: Reader, roll: np.ndarray) -> float:
    """Of one core, watching a still but noisy table at 30 frames a second."""
    rng = np.random.default_rng(0)
    frames = [cv2.add(roll, rng.integers(-6, 7, roll.shape, np.int16), dtype=cv2.CV_8U) for _ in range(7)]
    watcher = Watcher(reader)
    for index in range(60):
        watcher.feed(frames[index % 7], index / 30)
    start = time.process_time()
    for index in range(60, 1860):
        watcher.feed(frames[index % 7], index / 30)
    return (time.process_time() - start) / 60


def report_memory(reader: Reader, rolls: int) -> None:
    tables = [load_photo(IMAGES / f"roll-0{number}.jpg") for number in (1, 2, 3)]
    watcher, told = Watcher(reader), 0
    for roll in range(1, rolls + 1):
        for frame in range(3):
            told += watcher.feed(tables[roll % 3].copy(), roll + 0.15 * frame) is not None
        if roll in (100, rolls):
            pages = int(Path("/proc/self/statm").read_text().split()[1])
            print(f"memory after {told} rolls: {pages * 4096 / 1e6:.0f} MB")


def main(yolo: Path | None = None, rolls: int = 1000) -> None:
    cv2.setNumThreads(1)
    faces, domes, roll, edge = (
        load_photo(IMAGES / f"{name}.jpg") for name in ("faces", "domes", "roll-02", "roll-edge")
    )
    start = time.process_time()
    reader = Reader(from_photos(faces, domes))
    print(f"calibration: {time.process_time() - start:.1f} s")
    report_memory(reader, rolls)
    print(f"still table: {idle_share(reader, roll):.1%} of a core")
    found, phone = (
        reader.find(roll),
        cv2.resize(cv2.copyMakeBorder(roll, 120, 120, 0, 0, cv2.BORDER_REFLECT), (4000, 3000)),
    )
    spots = [spot for spot in found.spots if spot.score > PLAIN_SPOT]
    looks = glance(roll, found, reader.sighted(roll, spots, None))
    stages: dict[str, Callable[[], object]] = {
        "detect": lambda: reader.find(roll),
        "pose and face": lambda: glance(roll, found, reader.sighted(roll, spots, None)),
        "decide": lambda: reader.name(roll, looks),
        "720p": lambda: reader.read(roll),
        "720p, second look": lambda: reader.read(edge),
        "12 MP": lambda: reader.read(phone),
    }
    times = milliseconds(stages | ({"YOLO11n": yolo_pass(yolo)} if yolo else {}))
    for name, spent in times.items():
        print(f"{name:18} {spent:6.1f} ms  {spent / times['720p']:5.2f} x a 720p reading")


if __name__ == "__main__":
    typer.run(main)
