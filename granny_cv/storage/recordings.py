"""The family's own voice: `voice/LANGUAGE/CALL.wav` in the data folder."""

from __future__ import annotations

import io
import wave
from pathlib import Path

from granny_cv.errors import GrannyError
from granny_cv.files import delete_file, write_atomic
from granny_cv.language.recordable import recordable_calls
from granny_cv.storage.folder import data_dir

LONGEST = 6  # seconds


def recordings(language: str) -> dict[str, Path]:
    there = (data_dir() / "voice" / language).glob("*.wav")
    return {path.stem: path for path in there if path.stem in recordable_calls(language)}


def check_recording(data: bytes) -> None:
    try:
        with wave.open(io.BytesIO(data)) as sound:
            is_a_call = 0 < sound.getnframes() <= LONGEST * sound.getframerate()
    except (wave.Error, EOFError):
        is_a_call = False
    if not is_a_call:
        raise GrannyError("not-a-recording", most=LONGEST)


def save_recording(call: str, language: str, data: bytes) -> None:
    write_atomic(_path(call, language), data)


def delete_recording(call: str, language: str) -> None:
    delete_file(_path(call, language))


def _path(call: str, language: str) -> Path:
    return data_dir() / "voice" / language / f"{call}.wav"
