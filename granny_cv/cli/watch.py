from __future__ import annotations

import os
from contextlib import suppress
from typing import Annotated

import typer

from granny_cv.bundled import demo_dir
from granny_cv.cli import options
from granny_cv.cli.announcer import Announcer
from granny_cv.cli.keyboard import Keyboard
from granny_cv.cli.output import note
from granny_cv.errors import GrannyError
from granny_cv.game.scoring import Rules
from granny_cv.voice.speaker import Speaker


def watch(
    source: options.SourceOption = None,
    profile: options.ProfileOption = None,
    rule: options.RuleOption = None,
    house_rules: options.HouseRulesOption = None,
    hold: Annotated[bool, typer.Option("--hold", help="Keep each total back until Enter.")] = False,
    mute: options.MuteOption = False,
    language: options.LanguageOption = None,
    json: options.JsonOption = False,
) -> None:
    """Watch the table and announce each roll.

    Enter says the last call again. When a piece is unclear, type its name to teach it. Ctrl-C ends.
    """
    rules, language = options.chosen_rules(rule, house_rules), options.chosen_language(language)

    from granny_cv.cli.camera_choice import open_view, view_settings
    from granny_cv.cli.saving import save_with_sheet
    from granny_cv.cli.session import Session
    from granny_cv.profiles import default_profile, keep_learned, load_profile
    from granny_cv.vision.reader import Reader
    from granny_cv.watcher import Watcher

    view = view_settings(source)

    def keep(_: object) -> None:
        with suppress(GrannyError):  # it is still in use for this game, and play can teach it again
            keep_learned(watcher.reader.profile, profile)

    watcher = Watcher(Reader(load_profile(profile)), view.area, keep)
    # A file is read faster than it can be spoken, so there every total waits its turn.
    with open_view(view) as frames, Speaker(note, keep_all=not frames.live) as speaker:
        if not (profile or default_profile()):
            note("I have not been shown your pieces yet, so I will ask often. Run: granny-cv calibrate")
        if frames.live:
            note(f"Watching {frames.name}. Roll the pieces! Ctrl-C ends.")
        keyboard = Keyboard() if hold or (frames.live and os.isatty(0)) else None
        announcer = Announcer(language, None if mute else speaker, json=json, hold=hold)
        session = Session(watcher, rules, announcer, keyboard, lambda new: save_with_sheet(new, profile))
        if not session.run(frames):
            note(
                f"No roll came to rest in {frames.name}. Keep the camera still, with all the pieces in view."
            )
        speaker.wait()


def demo(
    mute: options.MuteOption = False,
    language: options.LanguageOption = None,
    json: options.JsonOption = False,
) -> None:
    """See it work on a short clip, with no camera or game."""
    language = options.chosen_language(language)

    from granny_cv.capture.photos import load_photo
    from granny_cv.capture.sources import open_source
    from granny_cv.cli.session import Session
    from granny_cv.vision.calibration import from_photos
    from granny_cv.vision.reader import Reader
    from granny_cv.watcher import Watcher

    note("Learning a computer-drawn set from two photos, then watching a clip of it being rolled.")
    profile = from_photos(load_photo(demo_dir() / "faces.jpg"), load_photo(demo_dir() / "domes.jpg"))
    with open_source(demo_dir() / "clip.mp4") as frames, Speaker(note, keep_all=True) as speaker:
        announcer = Announcer(language, None if mute else speaker, json=json, hold=False)
        Session(Watcher(Reader(profile)), Rules(), announcer).run(frames)
        speaker.wait()
    note("To play with your own set and camera, run: granny-cv")
