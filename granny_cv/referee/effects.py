"""What the referee wants done. `session.runner` carries these out."""

from __future__ import annotations

from dataclasses import dataclass

from granny_cv.game.ledger import Ledger
from granny_cv.game.rolls import Lesson, Roll, Version
from granny_cv.referee.events import Event
from granny_cv.referee.state import State


@dataclass(frozen=True)
class Say:
    """Unless `aloud`, it is only shown. A screen turns to the `roll` that is being told."""

    text: str
    aloud: bool = True
    roll: Roll | None = None
    sentences: tuple[str, ...] = ()  # `text` in parts, of which a family may have recorded some
    language: str | None = None  # a player's own
    cues: tuple[str, ...] = ()  # for sounds and celebrations: a face, ready, granny-apples, wrong or win
    must_be_heard: bool = False  # it moves tokens, so the next call may not take its turn


@dataclass(frozen=True)
class Reply:
    """A word on the screen for whoever pressed. It interrupts nothing."""

    text: str


@dataclass(frozen=True)
class Report:
    """A reading that is no secret any more, for programs. The same one may come again."""

    roll: Roll
    version: Version


@dataclass(frozen=True)
class Later:
    """Send this event after so many seconds and, with `after_speech`, not before the voice is silent."""

    seconds: float
    event: Event
    after_speech: bool = False


@dataclass(frozen=True)
class Save:
    ledger: Ledger


@dataclass(frozen=True)
class Learn:
    withdrawn: tuple[Lesson, ...]
    new: tuple[Lesson, ...]


@dataclass(frozen=True)
class SwapNames:
    names: tuple[str, str]


Effect = Say | Reply | Report | Later | Save | Learn | SwapNames
Step = tuple[State, list[Effect]]
