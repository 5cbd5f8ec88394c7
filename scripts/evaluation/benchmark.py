"""Time readings and a watched round on one thread, beside YOLO11n, and measure idle CPU and memory.

    python -m scripts.evaluation.benchmark --yolo work/yolo11n.onnx

docs/accuracy-and-speed.md says how to make the YOLO file. Memory is read from /proc, so it needs Linux.
"""

from __future__ import annotations

import itertools
import statistics
import time
from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np
import typer

from granny_cv.capture.photos import load_photo
from granny_cv.vision.calibration import from_photos
from granny_cv.vision.reader import Reader
from granny_cv.vision.teaching import sample_to_learn
from granny_cv.watcher import Watcher

FIXTURES = Path(__file__).resolve().parents[2] / "tests" / "fixtures"
FPS, BARE_SECONDS, ROLL_SECONDS = 15, 1, 3


def milliseconds(stages: dict[str, Callable[[], object]], rounds: int = 15) -> dict[str, float]:
    """Mean processor time. The stages take turns, so that a busy machine slows them all alike."""
    spent: dict[str, list[float]] = {name: [] for name in stages}
    for _ in range(rounds):
        for name, stage in stages.items():
            stage()  # warms the caches that the last stage emptied
            start = time.process_time()
            stage()
            spent[name].append(1000 * (time.process_time() - start))
    return {name: statistics.mean(times) for name, times in spent.items()}


def yolo_pass(path: Path) -> Callable[[], object]:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    # Untrained, its activations shrink to denormals, which would slow it unfairly.
    options.add_session_config_entry("session.set_denormal_as_zero", "1")
    session = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    feed = {session.get_inputs()[0].name: np.random.default_rng(0).random((1, 3, 640, 640), np.float32)}
    return lambda: session.run(None, feed)


def noisy(image: np.ndarray) -> list[np.ndarray]:
    rng = np.random.default_rng(0)
    return [cv2.add(image, rng.integers(-6, 7, image.shape, np.int16), dtype=cv2.CV_8U) for _ in range(7)]


def idle_share(reader: Reader, roll: np.ndarray) -> float:
    """Of one core, watching a still but noisy table at 30 frames a second."""
    frames, watcher = noisy(roll), Watcher(reader)
    for index in range(60):
        watcher.feed(frames[index % 7], index / 30)
    start = time.process_time()
    for index in range(60, 1860):
        watcher.feed(frames[index % 7], index / 30)
    return (time.process_time() - start) / 60


class Game:
    """Rounds on one table, each of the bare table and then a roll."""

    def __init__(self, reader: Reader, bare: np.ndarray, rolls: list[np.ndarray]) -> None:
        self.told = 0
        self._watcher, self._frames = Watcher(reader), itertools.count()
        self._bare, self._rolls = noisy(bare), itertools.cycle([noisy(roll) for roll in rolls])

    def play_round(self) -> None:
        for frames, seconds in ((self._bare, BARE_SECONDS), (next(self._rolls), ROLL_SECONDS)):
            for number in itertools.islice(self._frames, seconds * FPS):
                self.told += self._watcher.feed(frames[number % 7], number / FPS) is not None


def report_memory(reader: Reader, tables: list[np.ndarray], rolls: int) -> None:
    rng, watcher, told = np.random.default_rng(0), Watcher(reader), 0
    for roll in range(1, rolls + 1):
        image = cv2.transform(tables[roll % len(tables)], np.diag(rng.uniform(0.7, 1.1, 3)))
        told += sum(watcher.feed(image, roll + 0.15 * frame) is not None for frame in range(5))
        if roll in (100, rolls):
            pages = int(Path("/proc/self/statm").read_text().split()[1])
            print(f"memory after {roll} rolls, {told} told: {pages * 4096 / 1e6:.0f} MB")


def main(yolo: Path | None = None, rolls: int = 1000, full: Path = FIXTURES / "full-table") -> None:
    """--full is a folder like the fixtures' own: faces, domes, roll-empty, and roll-01 to roll-03."""
    cv2.setNumThreads(1)
    tidy_reader, tidy_rolls = _table(FIXTURES / "images")
    reader, full_rolls = _table(full)
    lessons = [load_photo(full / f"{name}.jpg") for name in ("faces", "domes")]
    misread = reader.read(full_rolls[0]).pieces[0]

    seven, rng = load_photo(FIXTURES / "images/roll-seven.jpg"), np.random.default_rng(0)

    def afresh(image: np.ndarray) -> np.ndarray:
        """A sample that has been seen before would cost nothing."""
        return cv2.convertScaleAbs(image, alpha=rng.uniform(0.9, 1))

    def learn_a_correction() -> Reader:
        sample = sample_to_learn(reader.models, afresh(full_rolls[0]), misread, misread.label)
        return reader.with_profile(reader.profile.with_samples([sample]))

    report_memory(reader, full_rolls, rolls)
    print(f"still table: {idle_share(reader, full_rolls[0]):.1%} of a core")
    game = Game(reader, load_photo(full / "roll-empty.jpg"), full_rolls)
    tidy_photos, full_photos = itertools.cycle(tidy_rolls), itertools.cycle(full_rolls)
    phone = cv2.resize(cv2.copyMakeBorder(full_rolls[0], 120, 120, 0, 0, cv2.BORDER_REFLECT), (4000, 3000))
    stages: dict[str, Callable[[], object]] = {
        "tidy photo": lambda: tidy_reader.read(next(tidy_photos)),
        "the same, in doubt": lambda: tidy_reader.read(seven),
        "full-table photo": lambda: reader.read(next(full_photos)),
        "the same at 12 MP": lambda: reader.read(phone),
        "watched round": game.play_round,
        "calibration": lambda: Reader(from_photos(afresh(lessons[0]), afresh(lessons[1]))),
        "one correction": learn_a_correction,
    }
    times = milliseconds(stages | ({"YOLO11n": yolo_pass(yolo)} if yolo else {}))
    unit = "YOLO11n" if yolo else "tidy photo"
    for name, spent in times.items():
        print(f"{name:18} {spent:6.1f} ms  {spent / times[unit]:5.2f} x {unit}")
    print(f"rounds told: {game.told}")


def _table(folder: Path) -> tuple[Reader, list[np.ndarray]]:
    faces, domes, *rolls = (
        load_photo(folder / f"{name}.jpg") for name in ("faces", "domes", "roll-01", "roll-02", "roll-03")
    )
    return Reader(from_photos(faces, domes)), rolls


if __name__ == "__main__":
    typer.run(main)
