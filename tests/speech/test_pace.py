"""The pace of speech: how fast the real voice talks, and that a count aloud keeps in step with it."""

import subprocess
import wave

import pytest

from granny_cv.game.scoring import Rules
from granny_cv.game.verdict import judge, typed_reading
from granny_cv.language.narration import narrate
from granny_cv.referee import counting
from granny_cv.speech.engines import speech_command
from tests.speech.test_speaker import needs_espeak
from tests.support.command_line import wait_until
from tests.support.fake_voice import FakeVoice
from tests.support.web_site import serving

ROLL = "whole whole half half half pie bird worm"


def lines(language):
    return [line.text for line in narrate(judge(typed_reading(ROLL.split(), 8), Rules()), language)]


@needs_espeak
@pytest.mark.parametrize("language", ["en", "es"])
def test_a_count_is_spoken_no_faster_than_people_talk(language, tmp_path):
    """In words a minute, by the length of the sound and not by the clock."""
    text, sound = " ".join(lines(language)), str(tmp_path / "said.wav")
    subprocess.run([*speech_command(language, "linux"), "-w", sound], input=text.encode(), check=True)
    with wave.open(sound) as said:
        minutes = said.getnframes() / said.getframerate() / 60
    assert 130 <= len(text.split()) / minutes <= 180


def test_the_page_stays_on_each_line_for_as_long_as_the_voice_says_it(monkeypatch):
    monkeypatch.setattr(counting, "seconds_to_read", lambda _: 0)
    voice, listens = FakeVoice(), []
    with voice.server, serving() as site:
        roll = site.enter(ROLL)["rolls"][0]
        monkeypatch.setattr(site.session.voice.speaker, "_commands", {"en": voice.command("en")})
        is_speaking = property(lambda session: listens.append(True) or session.voice.busy)
        monkeypatch.setattr(type(site.session), "is_speaking", is_speaking)
        site.post("count-aloud", roll=roll["id"], revision=roll["revision"], on=True).raise_for_status()
        for text in lines("en")[:3]:
            heard, call = voice.hear()
            with call:  # the voice talks until this is closed
                listens.clear()
                wait_until(lambda: len(listens) >= 2)  # the count has twice wanted to go on
                assert heard == site.roll["counting"]["text"] == text
