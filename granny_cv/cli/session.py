"""The loop of `watch` and `demo`: frames in, announcements out, and answers from the keyboard."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from granny_cv.capture.frames import Source
from granny_cv.cli.announcer import Announcer, Call
from granny_cv.cli.keyboard import Keyboard
from granny_cv.cli.output import note
from granny_cv.errors import GrannyError
from granny_cv.game.faces import WHOLE, surplus
from granny_cv.game.scoring import Rules
from granny_cv.reading import UNCLEAR, Piece
from granny_cv.text_files import plain_name
from granny_cv.verdict import Status, judge
from granny_cv.vision.profile import Profile
from granny_cv.vision.teaching import correct
from granny_cv.voice.phrases import face_name, piece_in_question
from granny_cv.watcher import Settled, Watcher


class Session:
    def __init__(
        self,
        watcher: Watcher,
        rules: Rules,
        announcer: Announcer,
        keyboard: Keyboard | None = None,
        save: Callable[[Profile], object] | None = None,
    ) -> None:
        self._watcher = watcher
        self._rules = rules
        self._announcer = announcer
        self._keyboard = keyboard
        self._save = save
        self._settled: Settled | None = None
        self._corrected = False
        self._asked: Piece | None = None

    def run(self, frames: Source) -> int:
        """Watch to the source's end, and say how many readings there were."""
        readings = 0
        for frame in frames:
            settled = self._watcher.feed(frame.image, frame.time)
            if settled and not self._is_echo(settled):
                readings += 1
                self._offer(settled, settled.kind)
            # A file can wait for its Enter. A camera cannot.
            while self._keyboard and (frames.live or self._announcer.holding):
                line = self._keyboard.line(wait=not frames.live)
                if line is None:
                    if self._keyboard.closed and self._announcer.holding:
                        note("The keyboard is closed, so totals stay hidden. Leave out --hold to hear them.")
                        self._keyboard = None
                    break
                self._typed(line)
        return readings

    def _is_echo(self, settled: Settled) -> bool:
        """Once taught a piece, the watcher reads the roll whose total the correction has already given."""
        if settled.kind == "roll" or not (self._corrected and self._settled):
            return False
        old, new = (sorted(p.label for p in one.reading.pieces) for one in (self._settled, settled))
        return old == new

    def _offer(self, settled: Settled, kind: str) -> None:
        verdict = judge(settled.reading, self._rules)
        self._settled, self._corrected = settled, kind == "correction"
        self._asked = piece_in_question(verdict) if verdict.status is Status.UNSURE else None
        self._announcer.offer(Call(verdict, settled.time, kind))
        if self._asked and self._keyboard:
            self._ask()

    def _typed(self, line: str) -> None:
        if not (line and self._asked and self._settled):
            self._announcer.reveal(on_table=self._watcher.current)
            return
        answers = {plain_name(word): label for label, name in self._names().items() for word in (label, name)}
        if label := answers.get(plain_name(line)):
            self._learn(self._settled, self._asked, label)
        else:
            self._ask()

    def _ask(self) -> None:
        self._announcer.prompt("type-name", names=", ".join(self._names().values()))

    def _names(self) -> dict[str, str]:
        """What the unclear piece can be: any face that is not already up as often as the set has it."""
        profile = self._watcher.reader.profile
        up = [piece.label for piece in self._settled.reading.pieces] if self._settled else []
        return {
            label: face_name(label, self._announcer.language)
            for label in (WHOLE, *profile.labels)
            if label != UNCLEAR and label not in surplus([*up, label], profile.inventory or {})
        }

    def _learn(self, settled: Settled, piece: Piece, label: str) -> None:
        named = replace(piece, label=label, confidence=1.0, doubt=None)
        pieces = tuple(named if other is piece else other for other in settled.reading.pieces)
        self._offer(replace(settled, reading=replace(settled.reading, pieces=pieces)), "correction")
        try:
            profile = correct(self._watcher.reader.profile, settled.image, piece, label)
            self._watcher.reader = self._watcher.reader.with_profile(profile)
            if self._save:
                self._save(profile)
        except GrannyError as error:  # the game goes on
            note(str(error))
