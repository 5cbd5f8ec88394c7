"""The computer speaks, however many pages are open. Screen readers get the same words."""

from __future__ import annotations

from collections.abc import Callable

from granny_cv.referee.effects import Say
from granny_cv.speech.speaker import Speaker


class Voice:
    def __init__(self, mute: bool, on_trouble: Callable[[], None]) -> None:
        self.last = Say("")
        self.count = 0  # so that the same words twice are still news
        self.speaker = None if mute else Speaker(lambda _: on_trouble())

    def say(self, words: Say, language: str) -> None:
        self.last, self.count = words, self.count + 1
        if words.aloud and self.speaker:
            self.speaker.say(words.text, language)

    def close(self) -> None:
        if self.speaker:
            self.speaker.close()
