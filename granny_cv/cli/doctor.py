from __future__ import annotations

import threading
from collections.abc import Callable
from typing import TYPE_CHECKING

import typer

from granny_cv.capture.addresses import hide_passwords
from granny_cv.cli import options
from granny_cv.cli.output import library_fault, show
from granny_cv.errors import GrannyError
from granny_cv.settings import house_rules_path, load_settings, rules_in_force
from granny_cv.storage import data_dir, write_atomic
from granny_cv.voice.engines import speech_command
from granny_cv.voice.phrases import phrase, remedy
from granny_cv.voice.speaker import Speaker

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

_CAMERA_SECONDS = 10


def doctor(
    source: options.SourceOption = None,
    profile: options.ProfileOption = None,
    mute: options.MuteOption = False,
) -> None:
    """Check camera, picture, voice, models and profile."""
    pictures: list[NDArray[np.uint8]] = []
    well = [
        _check("Settings", _settings),
        _check("Models", _models),
        _check("Profile", lambda: _profile(profile)),
        _check("Camera", lambda: _camera(source, pictures.append)),
    ]
    if pictures:
        well.append(_check("Picture", lambda: _picture(pictures[0])))
    well.append(_check("Voice", lambda: _voice(mute)))
    show("All is well." if all(well) else "Mend each line marked FIX, then run this again.")
    raise typer.Exit(int(not all(well)))


def _check(title: str, check: Callable[[], str]) -> bool:
    try:
        well, finding = True, check()
    except GrannyError as error:
        well, finding = False, str(error)
    except ImportError as error:
        well, finding = False, library_fault(error)
    show(f"{'ok ' if well else 'FIX'} {title}: {hide_passwords(finding)}")
    return well


def _settings() -> str:
    rules_in_force(load_settings())
    trial = data_dir() / ".trial"
    write_atomic(trial, b"Can we save here?")
    trial.unlink()
    return f"kept in {data_dir()}{', with house rules' * house_rules_path().exists()}"


def _models() -> str:
    from granny_cv.vision.models import load_models

    load_models().check()
    return "they load."


def _profile(name: str | None) -> str:
    from granny_cv.profiles import default_profile, load_profile

    name = name or default_profile()
    if name is None:
        raise GrannyError("I have not been shown your pieces yet. Run: granny-cv calibrate")
    profile = load_profile(name)
    return f"{name}, a set of {profile.piece_count} pieces."


def _camera(source: str | None, keep: Callable[[NDArray[np.uint8]], None]) -> str:
    from granny_cv.capture.still import steady_picture
    from granny_cv.cli.camera_choice import open_view, view_settings

    with open_view(view_settings(source)) as frames:
        give_up = threading.Timer(_CAMERA_SECONDS, frames.stop)  # a live source would retry for ever
        give_up.start()
        try:
            image = steady_picture(frames)
        finally:
            give_up.cancel()
    keep(image)
    return f"{frames.name}, {image.shape[1]} x {image.shape[0]}."


def _picture(image: NDArray[np.uint8]) -> str:
    from granny_cv.vision.quality import advise

    if doubts := advise(image):
        raise GrannyError(" ".join(remedy(doubt) for doubt in doubts))
    return "nothing is wrong. Size and angle are checked when pieces are in view."


def _voice(mute: bool) -> str:
    language = load_settings().spoken_language
    speech_command(language)
    if mute:
        return "installed, but not tried."
    with Speaker() as speaker:
        speaker.say(phrase("sound-test", language), language)
        speaker.wait()
    if speaker.problem:
        raise GrannyError(speaker.problem)
    return "it has just said hello. If you heard nothing, check the volume and the sound output."
