"""The test roll that ends guided calibration: `watch`, with a picture, until the first total."""

from __future__ import annotations

from collections.abc import Sequence

from granny_cv.capture.frames import Source
from granny_cv.cli.announcer import Announcer
from granny_cv.cli.terminal import Terminal
from granny_cv.cli.terminal_pictures import show_table
from granny_cv.game.faces import HALF, WHOLE
from granny_cv.game.rolls import Version
from granny_cv.game.scoring import Rules
from granny_cv.language.phrases import face_name
from granny_cv.reading import UNCLEAR
from granny_cv.referee.state import Policy, State
from granny_cv.session.runner import Output
from granny_cv.storage.learner import Learner

_SHORT = {WHOLE: "1", HALF: "½", UNCLEAR: "?"}  # pieces lie too close for their names


class FirstRoll(Terminal):
    def __init__(self, frames: Source, learner: Learner, rules: Rules, language: str) -> None:
        state = State(rules=rules, language=language, policy=Policy(0, speaks_doubts=True))
        super().__init__(state, learner, Announcer(language, None, json=False))
        self._frames = frames
        self._drawn: Version | None = None

    def present(self, before: State, outputs: Sequence[Output]) -> None:
        roll = self.state.on_show
        if roll and roll.now.photo and roll.now is not self._drawn:
            self._drawn = roll.now
            tags = [(piece, self._tag(piece.label)) for piece in roll.now.reading.pieces]
            show_table(roll.now.photo.image(), tags, refused=not roll.outcome())
        super().present(before, outputs)
        if roll and roll.revealed and roll.outcome():
            self._frames.stop()

    def _tag(self, label: str) -> str:
        return _SHORT.get(label) or face_name(label, self.state.language)
