"""Everything behind the page: joins the camera, the reader, the referee and the first run."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from granny_cv.bundled import demo_dir
from granny_cv.capture.photos import load_photo
from granny_cv.game.faces import WHOLE
from granny_cv.vision.calibration import from_photos
from granny_cv.watcher import Settled
from granny_cv.web.changes import Changes
from granny_cv.web.first_run import FirstRun
from granny_cv.web.learner import Learner
from granny_cv.web.lookout import Lookout, Task
from granny_cv.web.options import Options
from granny_cv.web.photo import Image, Photo
from granny_cv.web.preferences import Preferences
from granny_cv.web.referee import Referee
from granny_cv.web.refusal import Refusal, refused_as
from granny_cv.web.roll import Version
from granny_cv.web.voice import Voice

_TASKS: dict[str, Task] = {"camera": "advise", "faces": "advise", "domes": "advise", "test": "watch"}


class Table:
    """`take_picture`, `set_demo` and `close` are slow and take the lock themselves. The rest need it held."""

    def __init__(self, options: Options) -> None:
        self.changes = changes = Changes()
        self.preferences = Preferences(options, changes)
        self._own_learner = Learner.open(options.profile, changes)
        self._demo_learner: Learner | None = None
        self.voice = Voice(self.preferences, changes, options.mute)
        self.referee = Referee(
            self.preferences, changes, self.voice, lambda before, after: self.learner.revise(before, after)
        )
        self.lookout = Lookout(
            changes,
            lambda: self.learner.reader,
            self._settled,
            self.referee.set_on_table,
            lambda samples: self.learner.add_from_play(samples),
        )
        self.first_run: FirstRun | None = None

    @property
    def learner(self) -> Learner:
        return self._demo_learner or self._own_learner

    @property
    def in_demo(self) -> bool:
        return self._demo_learner is not None

    @property
    def known_faces(self) -> list[str]:
        """What a player can call a piece."""
        return self.preferences.rules.faces(self.learner.reader.profile.labels)

    def open(self) -> None:
        is_ready = self.preferences.is_set_up or (
            self.preferences.settings.camera and self.learner.knows_the_set
        )
        self.set_first_run(None if is_ready else FirstRun("camera", began_at="camera"))
        self._look()

    def close(self) -> None:
        with self.changes.making():
            self.referee.forget_rolls()
            feed = self.lookout.feed
            self.lookout.look_through(None)
        self.voice.close()
        if feed:
            feed.close(wait=3)
        self._own_learner.close()

    def change_settings(self, changes: Mapping[str, Any]) -> None:
        self.preferences.change(changes)
        if changes.keys() & {"camera", "mirror"}:
            self._look()
        self._assign_lookout()
        self.referee.follow_settings()

    def go_to(self, step: str) -> None:
        if self.in_demo:
            self.set_demo(False)
        if step == "test":
            self.referee.forget_rolls()
        self.set_first_run(replace(self.first_run, step=step) if self.first_run else FirstRun(step, step))

    def set_first_run(self, first_run: FirstRun | None) -> None:
        self.first_run = first_run
        self._assign_lookout()

    def take_picture(self, image: Image, *, uploaded: bool) -> None:
        """Use a picture for whatever the page is at: one of the two that teach, or a roll."""
        run = self.first_run
        if run and run.step == "faces":
            self._advance(run, run.with_faces(image))
        elif run and run.step == "domes":
            self.learner.start_over(run.profile(image))
            self._advance(run, FirstRun("area", run.began_at, run.count))
        elif uploaded and (not run or run.step == "test"):
            # The play area is the camera's, and means nothing in a photo taken from elsewhere.
            seen = Version(self.learner.reader.read(image), Photo(image))
            with self.changes.making():
                self.referee.new_roll("photo", seen, reveal=run is not None)
        else:
            raise Refusal("stale")

    def set_demo(self, on: bool) -> None:
        """The demo has a profile of its own, so that it teaches the family's nothing."""
        learner = None
        if on:
            with refused_as("demo"):
                profile = from_photos(
                    load_photo(demo_dir() / "faces.jpg"), load_photo(demo_dir() / "domes.jpg")
                )
            learner = Learner(profile, self.changes, None, saves=False)
        with self.changes.making():
            self._demo_learner = learner
            self.referee.forget_rolls()
            self.set_first_run(None if on else FirstRun("camera", began_at="camera"))
            self._look()

    def _advance(self, run: FirstRun, following: FirstRun) -> None:
        with self.changes.making():
            if self.first_run is not run:
                raise Refusal("stale")
            self.set_first_run(following)
            if following.step == "area" and not self.lookout.feed:
                self.go_to("test")

    def _look(self) -> None:
        if self.in_demo:
            self.lookout.look_through(str(demo_dir() / "clip.mp4"))
        else:
            self.lookout.look_through(self.preferences.settings.camera, self.preferences.settings.mirror)

    def _assign_lookout(self) -> None:
        task = _TASKS.get(self.first_run.step, "show") if self.first_run else "watch"
        self.lookout.assign(task, None if self.in_demo else self.preferences.settings.area)

    def _settled(self, settled: Settled) -> None:
        testing = self.first_run is not None
        if testing and all(piece.label == WHOLE for piece in settled.reading.pieces):
            return  # the domes still lie as they were laid out
        self.referee.settled(Version(settled.reading, Photo(settled.image)), settled.kind, reveal=testing)
        if self.in_demo and self.lookout.feed:
            self.lookout.feed.pause()  # leave time to count
