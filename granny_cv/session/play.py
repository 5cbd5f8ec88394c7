"""The page's adapter: it feeds the referee events, and carries out its effects."""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Callable
from functools import partial

from granny_cv.bundled import demo_dir
from granny_cv.errors import GrannyError, Message
from granny_cv.game.ledger import Ledger
from granny_cv.game.rounds import Setup
from granny_cv.referee import effects
from granny_cv.referee.events import Configure, Contradicted, Event, Practise, Seen
from granny_cv.referee.machine import apply
from granny_cv.referee.state import Policy, State
from granny_cv.session.background_learner import Tutor
from granny_cv.session.camera_loop import Assignment, CameraLoop, Task
from granny_cv.session.first_run import FirstRun
from granny_cv.session.main_loop import Owner, Snapshot
from granny_cv.session.notices import Notices
from granny_cv.session.options import Options
from granny_cv.session.preferences import Preferences
from granny_cv.session.public_events import happenings
from granny_cv.session.spoken_steps import advice_words, step_words
from granny_cv.session.voice import Voice
from granny_cv.storage.games import load_game, save_game
from granny_cv.storage.learner import Learner
from granny_cv.storage.log import log_path
from granny_cv.storage.players import load_players, save_players
from granny_cv.storage.profiles import BUILTIN
from granny_cv.storage.unsaved import Unsaved
from granny_cv.vision.profile import Profile
from granny_cv.web.views.table import Json

_TASKS: dict[str, Task] = {"camera": "advise", "faces": "advise", "domes": "advise", "test": "test"}
_BETWEEN_RETRIES = 2.0  # seconds, for what could not be saved
_BETWEEN_LISTENS = 0.1
_KEPT_HAPPENINGS = 200


class App:
    """Only `owner`'s jobs may change it. `start` and `close` are called from outside."""

    def __init__(self, options: Options, describe: Callable[[App], Snapshot]) -> None:
        self.options = options
        self.notices, self.unsaved = Notices(), Unsaved()
        self.preferences = Preferences(options, self.notices, self.unsaved)
        learner = self._open_profile()
        self.state = State(self._open_game())
        self.owner = Owner(partial(describe, self), partial(self._warn_of_failure, "background"))
        self.own_tutor = Tutor(learner, self._learning_done)
        self.demo_tutor: Tutor | None = None
        self.voice = Voice(options.mute, lambda: self.owner.tell(lambda: None))
        self.camera = CameraLoop(self.owner, self.send, self._speak_advice)
        self.first_run: FirstRun | None = None  # it waits during the demo
        self.players = load_players()
        self.happenings: deque[Json] = deque(maxlen=_KEPT_HAPPENINGS)
        self.rested_at: float | None = None  # the camera's latest roll, by time.monotonic
        self._task: Task = "show"
        self._step_said = ""

    @property
    def tutor(self) -> Tutor:
        return self.demo_tutor or self.own_tutor

    @property
    def profile(self) -> Profile:
        return self.tutor.learner.reader.profile

    @property
    def faces(self) -> list[str]:
        """What a player can call a piece."""
        return self.preferences.rules.faces(self.profile.labels)

    def start(self, first_run: FirstRun | None) -> None:
        self.owner.ask(partial(self.go_on_with, first_run))
        self.owner.tell_later(_BETWEEN_RETRIES, self._retry)

    def close(self) -> None:
        self.camera.close(wait=3)
        self.voice.close()
        self.owner.tell(self.unsaved.retry)
        self.owner.close()
        self.own_tutor.close()

    def send(self, event: Event) -> None:
        before = self.state
        self.state, wanted = apply(before, event)
        for effect in wanted:
            self._carry_out(effect)
        if isinstance(event, Seen) and event.is_news and event.version.origin == "camera":
            self.rested_at = time.monotonic() - event.rested_for
        for happening in happenings(before, self.state, wanted):
            numbered = {"id": self.happenings[-1]["id"] + 1 if self.happenings else 1, **happening}
            self.happenings.append(numbered)
            self.options.on_happening(numbered)

    def remember_players(self, setup: Setup) -> None:
        if self.state.parked is None:
            self.players = self.players.after(setup)
            self.unsaved.save("players", partial(save_players, self.players))

    def go_on_with(self, first_run: FirstRun | None) -> None:
        self.first_run = first_run
        self.arrange()

    def say(self, text: str) -> None:
        self.voice.say(effects.Say(text), self.state.language)

    def set_demo(self, profile: Profile | None) -> None:
        """The demo has a profile of its own, so that it teaches the family's nothing."""
        self.demo_tutor = Tutor(Learner(profile), self._learning_done) if profile else None
        self._task = "show"
        self.arrange()

    def arrange(self) -> None:
        """Bring the referee and the camera into line with the settings, and with where the page is."""
        settings, run = self.preferences.settings, self.first_run
        task: Task = "demo" if self.demo_tutor else _TASKS.get(run.step, "show") if run else "play"
        if task != self._task:
            self._task = task
            self.send(Practise(task in ("demo", "test")))
        delay = 0 if task == "test" else settings.delay if settings.mode == "announce" else None
        policy = Policy(delay, speaks_doubts=task == "test")
        self.send(
            Configure(self.preferences.rules, self.preferences.language, policy, self.profile.inventory)
        )
        words = step_words(None if self.demo_tutor else run, self.state.language)
        if words and words != self._step_said:
            self.say(words)
        self._step_said = words
        if task == "demo":
            self.camera.assign(Assignment(str(demo_dir() / "clip.mp4"), False, None, task, self.tutor))
        else:
            self.camera.assign(Assignment(settings.camera, settings.mirror, settings.area, task, self.tutor))

    def _carry_out(self, effect: effects.Effect) -> None:
        match effect:
            case effects.Say():
                self.voice.say(effect, self.state.language)
            case effects.Later(seconds):
                self.owner.tell_later(seconds, partial(self._send_when_due, effect))
            case effects.Save(ledger):
                self.unsaved.save("game", partial(save_game, ledger))
            case effects.Learn():
                self.tutor.tell(partial(self._learn, effect))
            case effects.SwapNames(names):
                self.tutor.tell(lambda learner: learner.swap_names(*names))

    def _send_when_due(self, later: effects.Later) -> None:
        if later.after_speech and self.voice.busy:
            self.owner.tell_later(_BETWEEN_LISTENS, partial(self._send_when_due, later))
        else:
            self.send(later.event)

    def _speak_advice(self) -> None:
        """A good view is news only while the camera is being aimed."""
        advice, step = self.camera.advice, self.first_run and self.first_run.step
        has_passed = step == "test" and any(roll.outcome() for roll in self.state.ledger.rolls[:1])
        if step and advice is not None and not has_passed and (advice or step == "camera"):
            self.say(advice_words(advice, self.state.language))

    def _learn(self, lessons: effects.Learn, learner: Learner) -> None:
        revision = learner.revise(lessons.withdrawn, lessons.new)
        if revision.contradiction:
            self.owner.tell(partial(self.send, Contradicted(*revision.contradiction)))
        self.owner.tell(partial(self.notices.replace, "not-taught", next(iter(revision.excuses), None)))

    def _learning_done(self, worked: bool) -> None:
        self.owner.tell(self._note_inventory if worked else partial(self._warn_of_failure, "not-learned"))

    def _note_inventory(self) -> None:
        state = self.state
        self.send(Configure(state.rules, state.language, state.policy, self.profile.inventory))

    def _warn_of_failure(self, code: str) -> None:
        self.notices.add(code, Message("see-the-log", path=log_path()))

    def _retry(self) -> None:
        self.owner.tell_later(_BETWEEN_RETRIES, self._retry)
        self.unsaved.retry()
        if self.own_tutor.learner.fault:
            self.own_tutor.tell(Learner.save)

    def _open_profile(self) -> Learner:
        try:
            return Learner.open(self.options.profile)
        except GrannyError as error:
            if self.options.profile:
                raise
            # The page can teach the pieces again. Until it has, the broken file is left as it is.
            self.notices.add("profile-unread", error.message)
            return Learner.open(BUILTIN)

    def _open_game(self) -> Ledger:
        try:
            return load_game()
        except GrannyError as error:
            self.notices.add("game-unread", error.message)
            return Ledger()
