"""The terminal's adapter, for `watch` and `demo`: frames and typed lines go to the referee."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from granny_cv.capture.frames import Source
from granny_cv.cli.announcer import Announcer
from granny_cv.cli.keyboard import Keyboard
from granny_cv.cli.output import note
from granny_cv.errors import Message
from granny_cv.game.questions import Question
from granny_cv.game.rolls import Lesson
from granny_cv.language.phrases import face_name
from granny_cv.names import plain_name
from granny_cv.reading import Area
from granny_cv.referee import effects, events
from granny_cv.referee.machine import apply
from granny_cv.referee.state import State
from granny_cv.referee.table_watch import TableWatch
from granny_cv.storage.learner import Learner
from granny_cv.tracking.watcher import Watcher

_YES = "+"


class Session:
    def __init__(
        self, state: State, learner: Learner, announcer: Announcer, area: Area | None = None
    ) -> None:
        self.state = replace(state, inventory=learner.reader.profile.inventory)
        self.watch = TableWatch(Watcher(learner.reader, area))
        self._learner = learner
        self._announcer = announcer
        self._keyboard: Keyboard | None = None
        self._fault_noted = False
        self._time = 0.0
        self._timers: list[tuple[float, events.Event]] = []

    def run(self, frames: Source, keyboard: Keyboard | None = None) -> None:
        self._keyboard = keyboard
        try:
            for frame in frames:
                self.watch.watcher.reader = self._learner.reader
                for event in self.watch.see(frame.image, frame.time):
                    if isinstance(event, events.Seen) and event.is_news:
                        self._announcer.time = frame.time
                    self.send(event)
                self._keep_time(frame.time)
                self._read_keys(wait=not frames.live)
        finally:
            self._learner.save()

    def send(self, event: events.Event) -> None:
        self.state, wanted = apply(self.state, event)
        is_question_new = False
        for effect in wanted:
            match effect:
                case effects.Say():
                    self._announcer.say(effect, holding=self._is_holding())
                    is_question_new = True
                case effects.Report():
                    self._announcer.report(effect)
                case effects.Later(seconds, later):
                    self._timers.append((self._time + seconds, later))
                case effects.Learn(withdrawn, new):
                    self._learn(withdrawn, new)
                case effects.SwapNames(names):
                    self._learner.swap_names(*names)
        self._note_what_is_unsaved()
        if is_question_new and self._keyboard and self.state.ledger.rolls:
            self._ask()

    def _learn(self, withdrawn: Sequence[Lesson], new: Sequence[Lesson]) -> None:
        revision = self._learner.revise(withdrawn, new)
        if revision.contradiction:
            self.state, _ = apply(self.state, events.Contradicted(*revision.contradiction))
        for excuse in revision.excuses:
            note(excuse)

    def _keep_time(self, time: float) -> None:
        self._time, timers = time, self._timers
        self._timers = [timer for timer in timers if timer[0] > time]
        for due, event in timers:
            if due <= time:
                self.send(event)

    def _read_keys(self, wait: bool) -> None:
        """A file can wait for its Enter. A camera cannot."""
        while self._keyboard and (not wait or self._is_holding()):
            line = self._keyboard.line(wait=wait)
            if line is None:
                if self._keyboard.closed and self._is_holding():
                    note(Message("keyboard-closed"))
                    self._keyboard = None
                return
            self._typed(line)

    def _typed(self, line: str) -> None:
        state = self.state
        is_landing = state.policy.reveal_after is None and not state.current and state.table != "bare"
        if not state.ledger.rolls or (not line and is_landing):
            self.send(events.Ask())
            return
        roll = self.state.ledger.rolls[0]
        if line == _YES and self.state.swap:
            self.send(events.AnswerSwap(swap=True))
        elif line == _YES and roll.nudged and roll.revealed:
            self.send(events.Choose(roll.id, "after"))
        elif line and (question := state.question(roll)):
            label = self._label_typed(line, question)
            self.send(events.Answer(roll.id, label)) if label else self._ask()
        elif state.current and roll.revealed and roll.outcome() and not roll.nudged:
            self.send(events.CountAloud(roll.id))
        else:
            self.send(events.Ask() if state.current else events.Reveal(roll.id))

    def _label_typed(self, line: str, question: Question) -> str | None:
        answers = {
            plain_name(word): label
            for number, label in enumerate(question.answers, 1)
            for word in (label, face_name(label, self.state.language), str(number))
        }
        return answers.get(plain_name(line))

    def _ask(self) -> None:
        roll = self.state.ledger.rolls[0]
        if self.state.swap:
            one, other = (face_name(label, self.state.language) for label in self.state.swap.names)
            self._announcer.prompt("type-swap", one=one, other=other)
        elif roll.nudged and roll.revealed:
            self._announcer.prompt("type-after")
        elif question := self.state.question(roll):
            names = (face_name(label, self.state.language) for label in question.answers)
            self._announcer.prompt(
                "type-name", names=", ".join(f"{n} {name}" for n, name in enumerate(names, 1))
            )

    def _is_holding(self) -> bool:
        return any(roll.outcome() and not roll.revealed for roll in self.state.ledger.rolls[:1])

    def _note_what_is_unsaved(self) -> None:
        if self._learner.fault and not self._fault_noted:  # the game goes on
            note(self._learner.fault)
        self._fault_noted = bool(self._learner.fault)
