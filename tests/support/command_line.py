"""Runs `granny-cv` for the tests: in this process for speed, or as a real child where that matters."""

from __future__ import annotations

import io
import json
import os
import queue
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from dataclasses import dataclass
from pathlib import Path

from granny_cv import cli

ROOT = Path(__file__).resolve().parents[2]
PATIENCE = 120  # only so that a hang ends; nothing here is timed


def wait_until(condition: Callable[[], object]) -> None:
    give_up = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < give_up, "it never came true"
        time.sleep(0.1)


@dataclass(frozen=True)
class Result:
    status: int
    out: str
    err: str

    @property
    def records(self) -> list[dict]:
        return [json.loads(line) for line in self.out.splitlines()]

    def refusal(self, status: int = 1) -> str:
        """The one line of a call that failed."""
        assert (self.status, len(self.err.splitlines())) == (status, 1), self
        return self.err


def granny(*arguments: object) -> Result:
    with redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()) as err:
        status = cli.run([str(argument) for argument in arguments])
    return Result(status, out.getvalue(), err.getvalue())


def command(*arguments: object) -> list[str]:
    return [sys.executable, "-X", "utf8", "-m", "granny_cv", *map(str, arguments)]


def granny_process(*arguments: object, keys: str = "") -> Result:
    done = subprocess.run(
        command(*arguments), input=keys, capture_output=True, encoding="utf-8", cwd=ROOT, timeout=PATIENCE
    )
    return Result(done.returncode, done.stdout, done.stderr)


def at_a_terminal(*arguments: object, keys: str) -> Result:
    """With a pseudo-terminal for its input and output, where `keys` are typed ahead."""
    ours, theirs = os.openpty()
    os.write(ours, keys.encode())
    with subprocess.Popen(command(*arguments), stdin=theirs, stdout=theirs) as child:
        os.close(theirs)
        shown = b""
        with suppress(OSError):  # the other end has closed
            while part := os.read(ours, 4096):
                shown += part
    os.close(ours)
    return Result(child.returncode, shown.decode(), "")


class Terminal:
    """A running command, with both of its outputs as a user sees them."""

    def __init__(self, process: subprocess.Popen[str]) -> None:
        self.process = process
        self.seen: list[str] = []
        self._lines: queue.SimpleQueue[str | None] = queue.SimpleQueue()
        threading.Thread(target=self._listen, daemon=True).start()

    def expect(self, text: str) -> str:
        """The next line that holds `text`."""
        while True:
            try:
                line = self._lines.get(timeout=PATIENCE)
            except queue.Empty:
                line = None
            assert line is not None, f"never saw {text!r} after {self.seen}"
            self.seen.append(line)
            if text in line:
                return line

    def type(self, text: str = "") -> None:
        self.process.stdin.write(text + "\n")
        self.process.stdin.flush()

    def finish(self) -> int:
        status = self.process.wait(PATIENCE)
        self.seen += iter(lambda: self._lines.get(timeout=PATIENCE), None)
        return status

    def _listen(self) -> None:
        for line in self.process.stdout:
            self._lines.put(line.rstrip())
        self._lines.put(None)


@contextmanager
def terminal(*arguments: object) -> Iterator[Terminal]:
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    process = subprocess.Popen(command(*arguments), encoding="utf-8", cwd=ROOT, **pipes)
    try:
        yield Terminal(process)
    finally:
        process.kill()
        process.wait()
