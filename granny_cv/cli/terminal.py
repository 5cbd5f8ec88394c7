"""The terminal's adapter, for `watch` and `demo`: frames and typed lines go to the referee."""

from __future__ import annotations

from collections.abc import Sequence

from granny_cv.capture.frames import Source
from granny_cv.cli.announcer import Announcer
from granny_cv.cli.keyboard import Keyboard
from granny_cv.cli.output import note
from granny_cv.errors import Message
from granny_cv.game.questions import Question
from granny_cv.game.rolls import Roll
from granny_cv.language.phrases import face_name, place
from granny_cv.reading import Area
from granny_cv.referee import effects, events
from granny_cv.referee.answers import choices, progress
from granny_cv.referee.keys import on_offer
from granny_cv.referee.prompts import open_prompt
from granny_cv.referee.state import State
from granny_cv.referee.table_watch import TableWatch
from granny_cv.session.background_learner import BackgroundLearner
from granny_cv.session.frame_clock import FrameClock
from granny_cv.session.runner import Output, Runner
from granny_cv.storage.learner import Learner
from granny_cv.storage.log import log_path
from granny_cv.tracking.tracker import Tracker


class Terminal:
    def __init__(
        self, state: State, learner: Learner, announcer: Announcer, area: Area | None = None
    ) -> None:
        self.watch = TableWatch(Tracker(learner.reader, area))
        self._clock = FrameClock()
        self.learner = BackgroundLearner(
            learner, lambda worked: self._clock.call_soon(lambda: self._learned(worked))
        )
        self._runner = Runner(state, self._clock, self, lambda: self.learner)
        self._announcer = announcer
        self._keyboard: Keyboard | None = None
        self._is_attended = self._can_wait = self._fault_noted = False
        self.was_still = False  # the table, for long enough to be read
        self._skipped: Question | None = None

    @property
    def state(self) -> State:
        return self._runner.state

    @property
    def is_speaking(self) -> bool:
        return self._announcer.is_speaking

    def run(self, frames: Source, keyboard: Keyboard | None = None, attended: bool = False) -> None:
        """`attended` says that somebody reads the questions, so that a file should wait for the answers."""
        self._keyboard, self._is_attended, self._can_wait = keyboard, attended, not frames.live
        try:
            for frame in frames:
                self.watch.tracker.reader = self.learner.learner.reader
                for event in self.watch.see(frame.image, frame.time):
                    if isinstance(event, events.Seen):
                        self._announcer.time = frame.time
                    self._runner.send(event)
                self.was_still |= not self.watch.tracker.settling
                self._clock.advance(frame.time)
                self._read_keys()
        finally:
            self.learner.close()
            self._clock.catch_up()

    def present(self, before: State, outputs: Sequence[Output]) -> None:
        said = [one.text for one in outputs if isinstance(one, effects.Say)]
        for output in outputs:
            match output:
                case effects.Say():
                    self._announcer.say(output, holding=self._is_holding())
                case effects.Reply(text) if text not in said:
                    self._announcer.aside(text)
                case effects.Report():
                    self._announcer.report(output)
        is_news = any(isinstance(one, effects.Say | effects.Reply) for one in outputs)
        if self._keyboard and (is_news or before.swap != self.state.swap):
            self._keyboard.prompt = prompt.id if (prompt := open_prompt(self.state)) else ""
            self._prompt()

    def excuse(self, reasons: Sequence[Message]) -> None:
        for reason in reasons:
            note(reason)

    def _read_keys(self) -> None:
        """A file can wait for its Enter, for an answer, and for that answer's lesson. A camera cannot."""
        while self._keyboard and (not self._can_wait or self._is_holding() or self._is_asking()):
            line = self._keyboard.line(wait=self._can_wait)
            if line is None:
                if self._keyboard.closed and self._is_holding():
                    note(Message("keyboard-closed"))
                    self._keyboard = None
                return
            if not line and self._is_asking():
                self._skipped = self._question()
                return
            self._runner.send(events.Key(line or events.SPACE, seen=self._keyboard.seen))
            if self._can_wait:
                self.learner.wait()
                self._clock.catch_up()

    def _prompt(self) -> None:
        state, offer, roll = self.state, on_offer(self.state), self.state.on_show
        if state.swap:
            one, other = (face_name(label, state.language) for label in state.swap.names)
            self._announcer.prompt("type-swap", one=one, other=other)
        elif isinstance(offer, events.Choose):
            self._announcer.prompt("type-after" if offer.keep == "after" else "type-new")
        elif roll and (question := self._question()):
            self._ask(roll, question)

    def _ask(self, roll: Roll, question: Question) -> None:
        piece, language, (number, of) = question.piece, self.state.language, progress(roll)
        where = place(piece, roll.now.reading, language)
        self._announcer.prompt(
            "which-question", number=number, of=of, place=where, x=round(piece.x), y=round(piece.y)
        )
        offered = (one for one in choices(question, roll.rules) if one.offered)
        names = ", ".join(f"{one.number} {face_name(one.label, language)}" for one in offered)
        self._announcer.prompt("type-name-or-skip" if self._is_asking() else "type-name", names=names)

    def _question(self) -> Question | None:
        return self.state.open_question(self.state.on_show) if self.state.on_show else None

    def _is_asking(self) -> bool:
        return self._is_attended and self._can_wait and self._question() not in (None, self._skipped)

    def _is_holding(self) -> bool:
        return any(roll.outcome() and not roll.revealed for roll in self.state.ledger.rolls[:1])

    def _learned(self, worked: bool) -> None:
        fault = self.learner.learner.fault
        if fault and not self._fault_noted:  # the game goes on
            note(fault)
        self._fault_noted = bool(fault)
        if not worked:
            note(Message("learning-failed", path=log_path()))
