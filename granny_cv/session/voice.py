"""The computer speaks, however many pages are open. Screen readers get the same words."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import groupby
from pathlib import Path

from granny_cv.language.recordable import recordable_calls
from granny_cv.referee.effects import Say
from granny_cv.speech.speaker import Speaker
from granny_cv.storage.recordings import recordings


class Voice:
    def __init__(self, mute: bool, on_trouble: Callable[[], None]) -> None:
        self.last = Say("")
        self.count = 0  # so that the same words twice are still news
        self.recorded: list[str | None] = []  # for each sentence of `last`, the call's recording, if any
        self.speaker = None if mute else Speaker(lambda _: on_trouble())

    @property
    def busy(self) -> bool:
        return bool(self.speaker and self.speaker.busy)

    def say(self, words: Say, language: str) -> None:
        self.last, self.count, language = words, self.count + 1, words.language or language
        files, sentences = recordings(language), words.sentences or (words.text,)
        calls = {sentence: call for call, sentence in recordable_calls(language).items() if call in files}
        self.recorded = [calls.get(sentence) for sentence in sentences]
        if words.aloud and self.speaker:
            parts = (files[calls[one]] if one in calls else one for one in sentences)
            self.speaker.say_parts(list(_joined(parts)), language)

    def close(self) -> None:
        if self.speaker:
            self.speaker.close()


def _joined(parts: Iterator[str | Path]) -> Iterator[str | Path]:
    """Each start of the speech program is a pause."""
    for is_text, run in groupby(parts, lambda part: isinstance(part, str)):
        some = list(run)
        yield from [" ".join(map(str, some))] if is_text else some
