"""The computer speaks, however many pages are open. Screen readers get the same words."""

from __future__ import annotations

from granny_cv.voice.speaker import Speaker
from granny_cv.web.changes import Changes
from granny_cv.web.preferences import Preferences


class Voice:
    def __init__(self, preferences: Preferences, changes: Changes, mute: bool) -> None:
        self.text = ""
        self.count = 0  # so that the same words twice are still news
        self.speaker = None if mute else Speaker(lambda problem: changes.warn("voice", problem))
        self._preferences = preferences

    def say(self, *sentences: str, aloud: bool = True) -> None:
        if text := " ".join(filter(None, sentences)):
            self.text, self.count = text, self.count + 1
            if aloud and self.speaker:
                self.speaker.say(text, self._preferences.language)

    def close(self) -> None:
        if self.speaker:
            self.speaker.close()
