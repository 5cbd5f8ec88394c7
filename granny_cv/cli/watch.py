from __future__ import annotations

import os
from typing import Annotated

import typer

from granny_cv.bundled import demo_dir
from granny_cv.cli import options
from granny_cv.cli.announcer import Announcer
from granny_cv.cli.keyboard import Keyboard
from granny_cv.cli.output import note, note_camera_trouble
from granny_cv.errors import Message
from granny_cv.speech.speaker import Speaker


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

    Enter counts the last roll aloud. When a piece is unclear, type its name to teach it. Ctrl-C ends.
    """
    rules, language = options.chosen_rules(rule, house_rules), options.chosen_language(language)

    from granny_cv.cli.camera_choice import open_view, view_settings
    from granny_cv.cli.terminal import Terminal
    from granny_cv.referee.state import Policy, State
    from granny_cv.storage.learner import Learner
    from granny_cv.storage.profiles import default_profile

    view, learner = view_settings(source), Learner.open(profile)
    policy = Policy(None if hold else 0, speaks_doubts=True, has_play_area=bool(view.area))
    state = State(rules=rules, language=language, policy=policy)
    terminal: Terminal | None = None

    def on_trouble(trouble: Message | None) -> None:
        note_camera_trouble(trouble)
        if trouble and terminal:
            terminal.watch.lose_sight()

    # A file is read faster than it can be spoken, so there every total waits its turn.
    with open_view(view, on_trouble) as frames, Speaker(note, keep_all=not frames.live) as speaker:
        if not (profile or default_profile()):
            note(Message("watching-uncalibrated"))
        if frames.live:
            note(Message("watching", name=frames.name))
        terminal = Terminal(
            state, learner, Announcer(language, None if mute else speaker, json=json), view.area
        )
        attended = os.isatty(0) and os.isatty(1) and not json
        has_keys = hold or attended or (frames.live and os.isatty(0))
        terminal.run(frames, Keyboard() if has_keys else None, attended)
        if not terminal.state.ledger.rolls:
            note(Message("no-pieces-seen" if terminal.was_still else "no-roll-seen", name=frames.name))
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
    from granny_cv.cli.terminal import Terminal
    from granny_cv.referee.state import Policy, State
    from granny_cv.storage.learner import Learner
    from granny_cv.vision.calibration import from_photos

    note(Message("demo-begins"))
    profile = from_photos(load_photo(demo_dir() / "faces.jpg"), load_photo(demo_dir() / "domes.jpg"))
    with open_source(demo_dir() / "clip.mp4") as frames, Speaker(note, keep_all=True) as speaker:
        state = State(language=language, policy=Policy(0, speaks_doubts=True))
        Terminal(state, Learner(profile), Announcer(language, None if mute else speaker, json=json)).run(
            frames
        )
        speaker.wait()
    note(Message("demo-ends"))
