"""The terminal's adapter, for `watch` and `demo`: frames and typed lines go to the referee."""

from __future__ import annotations

from granny_cv.capture.frames import Source
from granny_cv.cli.announcer import Announcer
from granny_cv.cli.keyboard import Keyboard
from granny_cv.cli.output import note
from granny_cv.errors import Message
from granny_cv.game.faces import surplus
from granny_cv.game.rolls import Roll
from granny_cv.game.verdict import Status
from granny_cv.language.phrases import face_name, piece_in_question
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
        self.state = state
        self.watch = TableWatch(Watcher(learner.reader, area, learner.add_from_play))
        self._learner = learner
        self._announcer = announcer
        self._keyboard: Keyboard | None = None
        self._fault_noted = False

    def run(self, frames: Source, keyboard: Keyboard | None = None) -> None:
        self._keyboard = keyboard
        try:
            for frame in frames:
                self.watch.watcher.reader = self._learner.reader
                for event in self.watch.see(frame.image, frame.time):
                    if isinstance(event, events.Seen) and event.is_news:
                        self._announcer.time = frame.time
                    self.send(event)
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
                case effects.Learn(withdrawn, new):
                    if contradiction := self._learner.revise(withdrawn, new):
                        self.state, _ = apply(self.state, events.Contradicted(*contradiction))
                case effects.SwapNames(names):
                    self._learner.swap_names(*names)
        self._note_what_is_unsaved()
        if is_question_new and self._keyboard and self.state.ledger.rolls:
            self._ask()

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
        if not self.state.ledger.rolls:
            self._announcer.prompt("not-ready")
            return
        roll = self.state.ledger.rolls[0]
        if line == _YES and self.state.swap:
            self.send(events.AnswerSwap(swap=True))
        elif line == _YES and roll.nudged and roll.revealed:
            self.send(events.Choose(roll.id, "after"))
        elif line and (asked := _piece_asked_about(roll)) is not None:
            names = self._names(roll)
            answers = {plain_name(word): label for label in names for word in (label, names[label])}
            if label := answers.get(plain_name(line)):
                self.send(events.Rename(roll.id, asked, label))
            else:
                self._ask()
        else:
            self.send(events.Reveal(roll.id))

    def _ask(self) -> None:
        roll = self.state.ledger.rolls[0]
        if self.state.swap:
            one, other = (face_name(label, self.state.language) for label in self.state.swap.names)
            self._announcer.prompt("type-swap", one=one, other=other)
        elif roll.nudged and roll.revealed:
            self._announcer.prompt("type-after")
        elif _piece_asked_about(roll) is not None:
            self._announcer.prompt("type-name", names=", ".join(self._names(roll).values()))

    def _names(self, roll: Roll) -> dict[str, str]:
        """What the unclear piece can be: any face that is not already up as often as the set has it."""
        profile, up = self._learner.reader.profile, [piece.label for piece in roll.now.reading.pieces]
        return {
            label: face_name(label, self.state.language)
            for label in self.state.rules.faces(profile.labels)
            if label not in surplus([*up, label], profile.inventory or {})
        }

    def _is_holding(self) -> bool:
        return any(roll.outcome() and not roll.revealed for roll in self.state.ledger.rolls[:1])

    def _note_what_is_unsaved(self) -> None:
        if self._learner.fault and not self._fault_noted:  # the game goes on
            note(self._learner.fault)
        self._fault_noted = bool(self._learner.fault)


def _piece_asked_about(roll: Roll) -> int | None:
    piece = piece_in_question(roll.verdict) if roll.verdict.status is Status.UNSURE else None
    return roll.now.reading.pieces.index(piece) if piece else None
