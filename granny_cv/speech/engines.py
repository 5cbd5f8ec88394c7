"""The system's own speech program, as a command that takes its text on standard input."""

from __future__ import annotations

import re
import shutil
import subprocess
import sys

from granny_cv.errors import GrannyError, Message

NO_VOICE_STATUS = 3
_LANGUAGE_NAMES = {"en": Message("english"), "es": Message("spanish")}
_POWERSHELL = (
    "$ErrorActionPreference = 'Stop'; Add-Type -AssemblyName System.Speech; "
    "$speech = New-Object System.Speech.Synthesis.SpeechSynthesizer; "
    "$voice = $speech.GetInstalledVoices() | Where-Object "
    "{{ $_.Enabled -and $_.VoiceInfo.Culture.TwoLetterISOLanguageName -eq '{language}' }} "
    "| Select-Object -First 1; "
    "if (-not $voice) {{ exit {status} }}; $speech.SelectVoice($voice.VoiceInfo.Name); "
    "$text = New-Object IO.StreamReader([Console]::OpenStandardInput(), [Text.Encoding]::UTF8); "
    "$speech.Speak($text.ReadToEnd())"
)
# A Mac lists its joke voices first, so the plain ones are asked for by name.
_PLAIN_MAC_VOICES = ("Samantha", "Daniel", "Karen", "Alex", "Mónica", "Monica", "Paulina")


def speech_command(language: str, system: str = sys.platform) -> list[str]:
    if language not in _LANGUAGE_NAMES:
        raise GrannyError("no-speech-in", language=language, choices=", ".join(_LANGUAGE_NAMES))
    if system == "darwin" and (say := shutil.which("say")):
        return [say, "-v", _mac_voice(say, language), "-f", "-"]
    if system == "win32" and (powershell := shutil.which("powershell")):
        script = _POWERSHELL.format(language=language, status=NO_VOICE_STATUS)
        return [powershell, "-NoProfile", "-NonInteractive", "-Command", script]
    if espeak := shutil.which("espeak-ng") or shutil.which("espeak"):
        return [espeak, "-v", language, "-s", "155", "-b", "1", "--stdin"]
    raise GrannyError("no-speech-program")


def player_command(system: str = sys.platform) -> list[str]:
    """It plays the WAV file that is named after it."""
    if system == "win32":
        return [
            sys.executable,
            "-Ic",
            "import sys, winsound; winsound.PlaySound(sys.argv[1], winsound.SND_FILENAME)",
        ]
    if player := next(filter(None, map(shutil.which, ("afplay", "paplay", "pw-play", "aplay"))), None):
        return [player]
    raise GrannyError("no-player")


def missing_voice(language: str) -> GrannyError:
    return GrannyError("no-voice", language=_LANGUAGE_NAMES[language])


def _mac_voice(say: str, language: str) -> str:
    try:
        listing = subprocess.check_output([say, "-v", "?"], encoding="utf-8", errors="replace", timeout=10)
    except (OSError, subprocess.SubprocessError):
        raise missing_voice(language) from None
    voices: list[str] = re.findall(rf"^(.+?)\s+{language}[_-]\w+\s+#", listing, re.MULTILINE)
    if not voices:
        raise missing_voice(language)
    return next((voice for voice in voices if voice.startswith(_PLAIN_MAC_VOICES)), voices[0])
