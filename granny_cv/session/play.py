"""All that `granny-cv play` holds: the referee, the camera, the voice, and what is being set up."""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Sequence
from functools import partial

from granny_cv.bundled import demo_dir
from granny_cv.errors import GrannyError, Message
from granny_cv.game.ledger import Ledger
from granny_cv.game.rolls import Version
from granny_cv.game.rounds import Setup
from granny_cv.referee.effects import Reply, Save, Say
from granny_cv.referee.events import Configure, Event, LaidOut, Rehearse, Seen
from granny_cv.referee.state import Policy, State
from granny_cv.session.background_learner import BackgroundLearner
from granny_cv.session.camera_loop import Assignment, CameraLoop, Task
from granny_cv.session.draft import Draft
from granny_cv.session.evening import Evening
from granny_cv.session.learners import Learners
from granny_cv.session.main_loop import MainLoop
from granny_cv.session.notices import Notices
from granny_cv.session.options import Options
from granny_cv.session.preferences import Preferences
from granny_cv.session.public_events import Json, public_events
from granny_cv.session.runner import Output, Runner
from granny_cv.session.set_up import SetUp
from granny_cv.session.spoken_steps import advice_words, step_words
from granny_cv.session.voice import Voice
from granny_cv.storage.games import load_game, save_game
from granny_cv.storage.laid_out import load_laid_out, save_laid_out
from granny_cv.storage.learner import Learner
from granny_cv.storage.log import log_path
from granny_cv.storage.players import Players, load_players, save_players
from granny_cv.storage.unsaved import Unsaved
from granny_cv.vision.profile import Profile

_TASKS: dict[str, Task] = {"camera": "advise", "faces": "advise", "domes": "advise", "test": "test"}
_BETWEEN_RETRIES = 2.0  # seconds, for what could not be saved
_LONGEST_LAG = 1.5  # that a press waits for the camera
_KEPT_EVENTS = 200


class Session:
    """Only `loop`'s jobs may change it. `start` and `close` are called from outside."""

    def __init__(self, options: Options) -> None:
        self.options = options
        self.notices, self.unsaved = Notices(), Unsaved()
        self.preferences = Preferences(options, self.notices, self.unsaved)
        self.learners = Learners(options.profile, self.notices, self._learning_done)
        self.players = self._open_players()
        state = State(self._open_game())
        self.loop = MainLoop(partial(self._warn_of_failure, "background"))
        self.voice = Voice(options.mute, self.unsaved, self.refresh)
        self.draft = Draft(self.preferences, self.learners, self.voice)
        self.camera = CameraLoop(self.loop, self.send, self._speak_advice)
        self.set_up: SetUp | None = None  # it waits during the demo
        self.evening = Evening()
        self.events: deque[Json] = deque(maxlen=_KEPT_EVENTS)
        self.reply, self.replies = "", 0  # counted, so that the same words twice are still news
        self.rested_at: float | None = None  # the camera's latest roll, by time.monotonic
        self._runner = Runner(state, self.loop, self, lambda: self.learner)
        self._task: Task = "show"
        self._step_said = ""

    @property
    def state(self) -> State:
        return self._runner.state

    @property
    def learner(self) -> BackgroundLearner:
        """The one that reads and learns just now."""
        return self.learners.demo or (self.learners.draft if self.set_up else self.learners.own)

    @property
    def profile(self) -> Profile:
        return self.learner.learner.reader.profile

    @property
    def faces(self) -> list[str]:
        """What a player can call a piece."""
        return self.state.rules.faces(self.profile.labels)

    @property
    def is_speaking(self) -> bool:
        return self.voice.busy

    def start(self) -> None:
        if laid_out := load_laid_out(self.state.ledger.count):
            self.loop.call(partial(self.send, LaidOut(laid_out)))
        self.loop.call(lambda: self.go_on_with(self._first_step()))
        self.loop.call_later(_BETWEEN_RETRIES, self._retry)

    def close(self) -> None:
        self.camera.close(wait=3)
        self.voice.close()
        self.loop.call_soon(self.unsaved.retry)
        self.loop.close()
        self.learners.close()

    def refresh(self) -> None:
        """Any thread may say that something has changed which the page shows."""
        self.loop.call_soon(lambda: None)

    def send(self, event: Event) -> None:
        before = self._newest_versions
        self._runner.send(event)
        if isinstance(event, Seen) and event.version.origin == "camera" and self._newest_versions != before:
            self.rested_at = time.monotonic() - event.rested_for
            self.camera.note_roll()

    def press(self, event: Event) -> None:
        """Unless a hidden roll lies there, it may be for the next, so the camera first catches up."""
        is_racing = self.state.current and not self.state.current.revealed
        self.camera.after_a_look(partial(self.send, event), 0 if is_racing else _LONGEST_LAG)

    def present(self, before: State, outputs: Sequence[Output]) -> None:
        for output in outputs:
            match output:
                case Say():
                    self.voice.say(output, self.state.language)
                case Reply(text):
                    self.reply, self.replies = text, self.replies + 1
                case Save(ledger):
                    self.unsaved.save("game", partial(save_game, ledger))
                    self.evening.follow(before.ledger, ledger)
        for event in public_events(before, self.state, outputs):
            self.events.append({"id": self.events[-1]["id"] + 1 if self.events else 1, **event})
            self.options.on_event(self.events[-1])

    def excuse(self, reasons: Sequence[Message]) -> None:
        self.notices.replace("not-taught", next(iter(reasons), None))

    def say(self, text: str) -> None:
        self.voice.say(Say(text), self.state.language)

    def remember_players(self, setup: Setup) -> None:
        if self.state.parked is None:
            self.players = self.players.after(setup)
            self.unsaved.save("players", partial(save_players, self.players))

    def go_on_with(self, set_up: SetUp | None) -> None:
        self.set_up = set_up
        if set_up:
            self.draft.open()
        self.arrange()

    def close_draft(self, *, keep: bool) -> None:
        """Done, or Cancel. A first run that is cancelled begins again."""
        before, now = self.preferences.kept.settings, self.preferences.now.settings
        is_flipped = before.camera == now.camera and before.mirror != now.mirror
        if keep and is_flipped and self.learners.own.learner.knows_the_set:
            self.notices.toggle("flipped")
        is_first = self.set_up and self.set_up.is_first
        self.draft.close(keep=keep)
        self.go_on_with(self._first_step() if is_first and not keep else None)
        if keep and (laid_out := self.state.laid_out) and laid_out[0].seen:
            self.unsaved.save("laid-out", partial(save_laid_out, laid_out[0].seen, self.state.ledger.count))

    def set_demo(self, profile: Profile | None) -> None:
        self.learners.set_demo(profile)
        self._task = "show"
        self.arrange()

    def arrange(self) -> None:
        """Bring the referee and the camera into line with the settings, and with where the page is."""
        set_up, is_demo = self.set_up, bool(self.learners.demo)
        task: Task = "demo" if is_demo else _TASKS.get(set_up.step, "show") if set_up else "play"
        if task != self._task:
            self._task = task
            self.send(Rehearse(task in ("demo", "test")))
        choices = self.preferences.now if task == "test" else self.preferences.kept
        settings = choices.settings
        delay = 0 if task == "test" else settings.delay if settings.mode == "announce" else None
        policy = Policy(
            delay, task == "test", settings.buzzers, has_play_area=bool(settings.area) and not is_demo
        )
        self.send(Configure(choices.rules, self.preferences.language, policy))
        words = step_words(None if is_demo else set_up, self.state.language)
        if words and words != self._step_said:
            self.say(words)
        self._step_said = words
        view = self.preferences.now.settings
        if is_demo:
            self.camera.assign(Assignment(str(demo_dir() / "clip.mp4"), False, None, task, self.learner))
        else:
            self.camera.assign(Assignment(view.camera, view.mirror, view.area, task, self.learner))

    @property
    def _newest_versions(self) -> list[tuple[Version, ...]]:
        return [roll.versions for roll in self.state.ledger.rolls[:1]]

    def _first_step(self) -> SetUp | None:
        is_ready = self.preferences.kept.settings.camera and self.learners.own.learner.knows_the_set
        return None if self.preferences.is_set_up or is_ready else SetUp("camera", is_first=True)

    def _speak_advice(self) -> None:
        """A good view is news only while the camera is being aimed."""
        advice, step = self.camera.advice, self.set_up and self.set_up.step
        has_passed = step == "test" and any(roll.outcome() for roll in self.state.ledger.rolls[:1])
        if step and advice is not None and not has_passed and (advice or step == "camera"):
            self.say(advice_words(advice, self.state.language))

    def _learning_done(self, worked: bool) -> None:
        self.refresh() if worked else self.loop.call_soon(partial(self._warn_of_failure, "not-learned"))

    def _warn_of_failure(self, code: str) -> None:
        self.notices.add(code, Message("see-the-log", path=log_path()))

    def _retry(self) -> None:
        self.loop.call_later(_BETWEEN_RETRIES, self._retry)
        self.unsaved.retry()
        if self.learners.own.learner.fault:
            self.learners.own.change(Learner.save)

    def _open_players(self) -> Players:
        try:
            return load_players()
        except GrannyError as error:
            self.notices.add("players-unread", error.message)
            return Players()

    def _open_game(self) -> Ledger:
        try:
            return load_game()
        except GrannyError as error:
            self.notices.add("game-unread", error.message)
            return Ledger()
