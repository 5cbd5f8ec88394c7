from __future__ import annotations

import threading
from collections.abc import Callable
from typing import TYPE_CHECKING

import typer

from granny_cv.capture.addresses import hide_passwords
from granny_cv.cli import options
from granny_cv.cli.output import library_fault, show, worded
from granny_cv.errors import GrannyError, Message
from granny_cv.files import write_atomic
from granny_cv.language.catalogue import phrase
from granny_cv.language.phrases import remedy
from granny_cv.speech.engines import speech_command
from granny_cv.speech.speaker import Speaker
from granny_cv.storage.folder import changing, data_dir
from granny_cv.storage.settings import house_rules_path, load_settings, rules_in_force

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
        _check("settings", _settings),
        _check("models", _models),
        _check("profile", lambda: _profile(profile)),
        _check("camera", lambda: _camera(source, pictures.append)),
    ]
    if pictures:
        well.append(_check("picture", lambda: _picture(pictures[0])))
    well.append(_check("voice", lambda: _voice(mute)))
    show(Message("all-is-well" if all(well) else "mend-each"))
    raise typer.Exit(int(not all(well)))


def _check(part: str, check: Callable[[], Message]) -> bool:
    try:
        well, finding = True, check()
    except GrannyError as error:
        well, finding = False, error.message
    except ImportError as error:
        well, finding = False, library_fault(error)
    show(f"{'ok ' if well else 'FIX'} {worded(Message(f'check-{part}'))}: {hide_passwords(worded(finding))}")
    return well


def _settings() -> Message:
    rules_in_force(load_settings())
    trial = data_dir() / ".trial"
    with changing():
        write_atomic(trial, b"Can we save here?")
    trial.unlink()
    return Message("kept-with-rules" if house_rules_path().exists() else "kept-in", folder=data_dir())


def _models() -> Message:
    from granny_cv.vision.models import load_models

    load_models().check()
    return Message("models-load")


def _profile(name: str | None) -> Message:
    from granny_cv.storage.profiles import default_profile, load_profile

    name = name or default_profile()
    if name is None:
        return Message("not-calibrated")
    profile = load_profile(name)
    return Message("set-of", name=name, count=profile.piece_count)


def _camera(source: str | None, keep: Callable[[NDArray[np.uint8]], None]) -> Message:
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
    return Message("camera-size", name=frames.name, width=image.shape[1], height=image.shape[0])


def _picture(image: NDArray[np.uint8]) -> Message:
    from granny_cv.vision.quality import advise

    if doubts := advise(image):
        raise GrannyError(" ".join(remedy(doubt, load_settings().spoken_language) for doubt in doubts))
    return Message("picture-fine")


def _voice(mute: bool) -> Message:
    language = load_settings().spoken_language
    speech_command(language)
    if mute:
        return Message("voice-untried")
    with Speaker() as speaker:
        speaker.say(phrase("sound-test", language), language)
        speaker.wait()
    if speaker.problem:
        raise GrannyError(speaker.problem)
    return Message("voice-tried")
