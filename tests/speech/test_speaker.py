import os
import shutil
import subprocess
import sys
import wave

import pytest

from granny_cv.errors import GrannyError
from granny_cv.speech import engines
from granny_cv.speech.speaker import Speaker
from tests.support.fake_voice import FakeVoice

needs_espeak = pytest.mark.skipif(
    not (shutil.which("espeak-ng") or os.environ.get("CI")), reason="espeak-ng is not installed"
)


@pytest.fixture
def voice():
    voice = FakeVoice()
    with voice.server:
        yield voice


@pytest.mark.parametrize(("keep_all", "later"), [(False, ["three"]), (True, ["two", "three"])])
def test_saying_never_waits_and_the_newest_phrase_wins_unless_all_are_kept(voice, keep_all, later):
    with Speaker(command=voice.command, keep_all=keep_all) as speaker:
        speaker.say("one")
        _, line = voice.hear()
        speaker.say("two")
        speaker.say("three")
        for wanted in later:
            line.close()
            heard, line = voice.hear()
            assert heard == wanted
        line.close()
        speaker.wait()
        assert speaker.problem is None


def test_a_name_stays_text(voice):
    with Speaker(command=voice.command) as speaker:
        speaker.say("--help [[volm 0]] ¡Begoña!")
        heard, line = voice.hear()
        line.close()
    assert heard.split() == ["--help", "volm", "0", "¡Begoña!"]


def test_closing_ends_the_speech_program(voice):
    with Speaker(command=voice.command) as speaker:
        speaker.say("a long story")
        _, line = voice.hear()
    with line, pytest.raises((EOFError, ConnectionError)):
        if not line.recv(1):
            raise EOFError


def test_a_hung_voice_is_stopped_and_reported_once(voice):
    troubles = []
    with Speaker(troubles.append, command=voice.command, patience=0.1) as speaker:
        for text in ("one", "two"):
            speaker.say(text)
            speaker.wait()
    assert len(troubles) == 1
    assert str(troubles[0]) == "The voice hung and was stopped. Check the computer's sound output."


def test_a_missing_voice_is_reported_with_its_remedy(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with Speaker() as speaker:
        speaker.say("one")
        speaker.wait()
    assert "Install the espeak-ng" in str(speaker.problem)


def test_a_missing_spanish_voice_on_windows_is_named():
    with Speaker(command=lambda _: [sys.executable, "-c", f"exit({engines.NO_VOICE_STATUS})"]) as speaker:
        speaker.say("una", "es")
        speaker.wait()
    assert "No Spanish voice" in str(speaker.problem)


def test_a_mac_uses_a_plain_installed_voice(monkeypatch):
    listing = "Bad News            en_US    # Hello!\nDaniel (English (UK)) en_GB    # Hello!\n"
    monkeypatch.setattr(shutil, "which", lambda name: name)
    monkeypatch.setattr(subprocess, "check_output", lambda *_, **__: listing)
    assert engines.speech_command("en", "darwin")[:3] == ["say", "-v", "Daniel (English (UK))"]
    with pytest.raises(GrannyError, match="No Spanish voice"):
        engines.speech_command("es", "darwin")


@needs_espeak
@pytest.mark.parametrize(("language", "text"), [("en", "--help me count"), ("es", "Tres manzanas y media.")])
def test_espeak_makes_sound(tmp_path, language, text):
    sound = str(tmp_path / "said.wav")
    with Speaker(command=lambda code: [*engines.speech_command(code, "linux"), "-w", sound]) as speaker:
        speaker.say(text, language)
        speaker.wait()
    with wave.open(sound) as said:
        assert said.getnframes() / said.getframerate() > 0.5
        assert any(said.readframes(said.getnframes()))


def test_a_slow_starter_has_its_next_process_waiting_and_leaves_none_behind(tmp_path):
    write_down = [sys.executable, "-c", f"print(input(), file=open({str(tmp_path / 'said')!r}, 'a'))"]
    with Speaker(command=lambda _: write_down, keeps_spare=True) as speaker:
        spares = []
        for text in ("one", "two"):
            speaker.say(text)
            speaker.wait()
            spares += speaker._spares.values()
        assert [spare.poll() for spare in spares] == [0, None]
    assert spares[1].poll() is not None and (tmp_path / "said").read_text().split() == ["one", "two"]
