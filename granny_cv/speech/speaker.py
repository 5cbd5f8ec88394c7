"""Speaks in the background, so that a slow, hung or missing voice holds nothing up."""

from __future__ import annotations

import logging
import re
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Self

from granny_cv.errors import GrannyError, Message
from granny_cv.speech.engines import NO_VOICE_STATUS, missing_voice, player_command, speech_command


class Speaker:
    """One voice. A new phrase replaces any that still waits its turn, unless that was to be kept.

    `problem` says why the last phrase was not spoken. `on_trouble` hears of each problem once.
    """

    def __init__(
        self,
        on_trouble: Callable[[Message], None] | None = None,
        *,
        keep_all: bool = False,
        patience: float = 20.0,
        command: Callable[[str], list[str]] = speech_command,
        player: Callable[[], list[str]] = player_command,
        keeps_spare: bool = sys.platform == "win32",
    ) -> None:
        self.problem: Message | None = None
        self._on_trouble = on_trouble
        self._patience = patience
        self._command, self._player = command, player
        self._commands: dict[str, list[str]] = {}
        self._keep_all = keep_all
        self._waiting: deque[tuple[Sequence[str | Path], str, bool]] = deque()
        self._changed = threading.Condition()
        self._process: subprocess.Popen[bytes] | None = None
        self._keeps_spare = keeps_spare  # PowerShell takes a second to start, so the next one waits ready
        self._spares: dict[str, subprocess.Popen[bytes]] = {}
        self._busy = False
        self._closed = False

    def say(self, text: str, language: str = "en") -> None:
        """Returns at once."""
        self.say_parts([text], language)

    def say_parts(self, parts: Sequence[str | Path], language: str, keep: bool = False) -> None:
        """A path is a WAV file to play."""
        with self._changed:
            if self._closed:
                return
            if self._waiting and not self._waiting[-1][2]:
                self._waiting.pop()
            self._waiting.append((parts, language, keep or self._keep_all))
            if not self._busy:
                self._busy = True
                threading.Thread(target=self._work, name="speaker", daemon=True).start()

    @property
    def busy(self) -> bool:
        return self._busy

    def wait(self) -> None:
        """Until all has been said or given up on."""
        with self._changed:
            while self._busy:
                self._changed.wait(0.2)  # in steps, or Windows would not notice Ctrl-C

    def close(self) -> None:
        """Fall silent now, and leave no child process."""
        with self._changed:
            self._closed = True
            self._waiting.clear()
            processes = [self._process, *self._spares.values()]
        for process in filter(None, processes):
            process.kill()
            process.wait()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _work(self) -> None:
        while True:
            with self._changed:
                if not self._waiting:
                    self._busy = False
                    self._changed.notify_all()
                    return
                parts, language, _ = self._waiting.popleft()
            try:
                for part in parts:
                    self._play(part) if isinstance(part, Path) else self._speak(part, language)
                self.problem = None
            except GrannyError as error:
                self._report(error.message)
            except Exception:  # a dead thread would leave the voice mute for good
                logging.exception("Speaking failed")
                self._report(Message("speaking-failed"))

    def _report(self, problem: Message) -> None:
        is_new, self.problem = problem != self.problem, problem
        if is_new and self._on_trouble and not self._closed:
            self._on_trouble(problem)

    def _speak(self, text: str, language: str) -> None:
        if language not in self._commands:
            self._commands[language] = self._command(language)
        with self._changed:
            if self._closed:
                return
            process = self._process = self._spares.pop(language, None) or _launch(self._commands[language])
            if self._keeps_spare:
                self._spares[language] = _launch(self._commands[language])
        self._finish(process, text, language)

    def _play(self, recording: Path) -> None:
        with self._changed:
            if self._closed:
                return
            process = self._process = _launch([*self._player(), str(recording)])
        self._finish(process, "", None)

    def _finish(self, process: subprocess.Popen[bytes], text: str, language: str | None) -> None:
        try:
            process.communicate(_plain(text).encode(errors="replace"), timeout=self._patience)
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()
            with self._changed:  # a backlog would only hang again, phrase after phrase
                while len(self._waiting) > 1:
                    self._waiting.popleft()
            raise GrannyError("speech-hung") from None
        if language and process.returncode == NO_VOICE_STATUS:
            raise missing_voice(language)
        if process.returncode:
            raise GrannyError("speech-failed")


def _launch(command: list[str]) -> subprocess.Popen[bytes]:
    try:
        return subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        )
    except OSError as error:
        raise GrannyError("speech-not-started", error=error) from None


def _plain(text: str) -> str:
    """`say` and espeak obey [[commands]] and control characters, and a player's name may hold them."""
    return re.sub(r"[\[\]\x00-\x1f]", " ", text)
