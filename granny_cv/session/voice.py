"""The computer speaks, however many pages are open. Screen readers get the same words."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from itertools import groupby
from pathlib import Path

from granny_cv.language.recordable import recordable_calls
from granny_cv.referee.effects import Say
from granny_cv.speech.speaker import Speaker
from granny_cv.storage.recordings import delete_recording, recordings, save_recording
from granny_cv.storage.unsaved import Unsaved


class Voice:
    def __init__(self, mute: bool, unsaved: Unsaved, on_trouble: Callable[[], None]) -> None:
        self.last = Say("")
        self.count = 0  # so that the same words twice are still news
        self.recorded: list[str | None] = []  # for each sentence of `last`, the call's recording, if any
        self.speaker = None if mute else Speaker(lambda _: on_trouble())
        self._unsaved = unsaved
        self._drafts: dict[tuple[str, str], bytes | None] = {}  # by call and language; None deletes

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
            self.speaker.say_parts(list(_joined(parts)), language, keep=words.must_be_heard)

    def recorded_calls(self, language: str) -> set[str]:
        kept = recordings(language)
        return {
            call for call in recordable_calls(language) if self._drafts.get((call, language), call in kept)
        }

    def recording(self, call: str, language: str) -> bytes | None:
        path = recordings(language).get(call)
        return self._drafts.get((call, language), path.read_bytes() if path else None)

    def record(self, call: str, language: str, sound: bytes | None) -> None:
        self._drafts[call, language] = sound

    def keep_draft(self) -> None:
        for (call, language), sound in self._drafts.items():
            write = partial(save_recording, data=sound) if sound else delete_recording
            self._unsaved.save(f"voice/{language}/{call}", partial(write, call, language))
        self.drop_draft()

    def drop_draft(self) -> None:
        self._drafts = {}

    def close(self) -> None:
        if self.speaker:
            self.speaker.close()


def _joined(parts: Iterator[str | Path]) -> Iterator[str | Path]:
    """Each start of the speech program is a pause."""
    for is_text, run in groupby(parts, lambda part: isinstance(part, str)):
        some = list(run)
        yield from [" ".join(map(str, some))] if is_text else some
