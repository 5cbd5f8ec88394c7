"""Prints and speaks what the referee has to say at the terminal."""

from __future__ import annotations

from granny_cv.cli.output import note, show, show_json, show_sum
from granny_cv.game.verdict import judge
from granny_cv.language.catalogue import phrase
from granny_cv.language.verdict_json import as_json
from granny_cv.reading import Reading
from granny_cv.referee.effects import Report, Say
from granny_cv.speech.speaker import Speaker


class Announcer:
    def __init__(self, language: str, speaker: Speaker | None, *, json: bool) -> None:
        self.time = 0.0  # of the latest reading
        self._language = language
        self._speaker = speaker
        self._json = json
        self._reported: list[Reading] = []

    @property
    def is_speaking(self) -> bool:
        return bool(self._speaker and self._speaker.busy)

    def say(self, words: Say, holding: bool) -> None:
        if words.aloud and self._speaker:
            self._speaker.say(words.text, self._language)
        if holding and not words.aloud:
            self.prompt("held")
        elif not words.roll:
            self.aside(words.text)
        elif not self._json:
            show(phrase("of-roll", self._language, number=words.roll.number, words=words.text))
            show_sum(words.roll.verdict, self._language)

    def report(self, report: Report) -> None:
        reading = report.version.reading
        if self._json and not any(reading is old for old in self._reported):  # a script would count it twice
            self._reported = [*self._reported[-3:], reading]
            record = as_json(judge(reading, report.roll.rules), self._language)
            show_json(
                {
                    "time": round(self.time, 3),
                    "roll": report.roll.number,
                    "kind": report.version.cause,
                    **record,
                }
            )

    def prompt(self, key: str, **blanks: object) -> None:
        self.aside(phrase(key, self._language, **blanks))

    def aside(self, text: str) -> None:
        (note if self._json else show)(text)
