"""Prints and speaks the rolls that `watch` sees, or keeps a total back until it is asked for."""

from __future__ import annotations

from dataclasses import dataclass

from granny_cv.cli.output import note, show, show_json, show_verdict
from granny_cv.verdict import Verdict, as_json
from granny_cv.voice.phrases import announce, phrase
from granny_cv.voice.speaker import Speaker


@dataclass(frozen=True)
class Call:
    verdict: Verdict
    time: float
    kind: str  # roll, reroll, nudge or correction


class Announcer:
    def __init__(self, language: str, speaker: Speaker | None, *, json: bool, hold: bool) -> None:
        self.language = language
        self.holding = False
        self._speaker = speaker
        self._json = json
        self._hold = hold
        self._last: Call | None = None

    def offer(self, call: Call) -> None:
        """Only a total spoils the race, so anything else is said at once."""
        self._last = call
        self.holding = self._hold and call.verdict.score is not None
        if self.holding:
            self.prompt("held")
        else:
            self._tell(call, "nudged" if call.kind == "nudge" else None, again=False)

    def reveal(self, on_table: bool) -> None:
        """Give the held total, or say the last call again."""
        if self._last is None:
            self.prompt("not-ready")
            return
        preface = "cleared" if not on_table else "nudged" if self._last.kind == "nudge" else None
        self._tell(self._last, preface, again=not self.holding)
        self.holding = False

    def prompt(self, key: str, **blanks: object) -> None:
        (note if self._json else show)(phrase(key, self.language, **blanks))

    def _tell(self, call: Call, preface: str | None, again: bool) -> None:
        before = f"{phrase(preface, self.language)} " if preface else ""
        if self._speaker:
            self._speaker.say(before + announce(call.verdict, self.language), self.language)
        if not self._json:
            show_verdict(call.verdict, self.language, before)
        elif not again:  # a script would count the roll twice
            show_json(
                {"time": round(call.time, 3), "kind": call.kind, **as_json(call.verdict, self.language)}
            )
