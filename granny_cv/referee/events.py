"""What can happen. A `revision` or a `call` is what the sender was looking at; None skips that check."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from granny_cv.game.buzzes import Buzz
from granny_cv.game.questions import Inventory
from granny_cv.game.rolls import Lesson, Version
from granny_cv.game.rounds import Call, Setup
from granny_cv.game.scoring import Rules
from granny_cv.reading import Reading
from granny_cv.referee.state import Claim, Policy, Stir


@dataclass(frozen=True)
class Seen:
    """Pieces at rest, from the camera, a photo or by hand. `id` will name the roll, if it is a new one."""

    id: str
    version: Version
    throw: str | None = None
    is_news: bool = True  # False if the watcher finds nothing to add to what it has told
    rested_for: float = 0.0  # seconds


@dataclass(frozen=True)
class TableIs:
    """`cleared` is said as soon as the roll is disturbed, and `bare` once nothing has come in its place."""

    now: Literal["as-told", "cleared", "bare", "out-of-sight", "shaky"]


@dataclass(frozen=True)
class Stirring:
    """Whether the watcher is waiting for the pieces to rest, or for a hand to leave them."""

    now: Stir
    blurred: bool = False  # the whole picture is, so a roll may lie there unseen


@dataclass(frozen=True)
class TimeUp:
    countdown: int


@dataclass(frozen=True)
class Configure:
    rules: Rules
    language: str
    policy: Policy
    inventory: Inventory = None


@dataclass(frozen=True)
class Practise:
    """Put the real rolls and game away, or take them out again."""

    on: bool


@dataclass(frozen=True)
class LaidOut:
    """The pieces were set out for teaching, which is no roll."""

    reading: Reading


@dataclass(frozen=True)
class Reveal:
    roll: str
    revision: int | None = None


@dataclass(frozen=True)
class Ask:
    """For the total of what is on the table, or about to be. A `player` shouted, and counts as right."""

    player: int | None = None


@dataclass(frozen=True)
class StillAsking:
    ticket: int
    times: int


@dataclass(frozen=True)
class Answer:
    """To the question about a roll."""

    roll: str
    label: str
    revision: int | None = None


@dataclass(frozen=True)
class Unopposed:
    claim: Claim


@dataclass(frozen=True)
class CountAloud:
    roll: str
    revision: int | None = None
    on: bool = True


@dataclass(frozen=True)
class CountOn:
    ticket: int


@dataclass(frozen=True)
class BuzzLapses:
    buzz: Buzz


@dataclass(frozen=True)
class Rename:
    roll: str
    piece: int
    label: str
    revision: int | None = None


@dataclass(frozen=True)
class Remove:
    roll: str
    piece: int
    revision: int | None = None


@dataclass(frozen=True)
class Add:
    roll: str
    label: str
    x: float | None = None
    y: float | None = None
    revision: int | None = None


@dataclass(frozen=True)
class Repeat:
    roll: str
    revision: int | None = None


@dataclass(frozen=True)
class UndoChange:
    roll: str
    revision: int | None = None


@dataclass(frozen=True)
class Choose:
    """Between a roll and its rival. With "both", the rival was a throw of its own."""

    roll: str
    keep: Literal["before", "after", "both"]


@dataclass(frozen=True)
class Contradicted:
    """Calibration calls the face in this lesson by another name."""

    lesson: Lesson
    taught_as: str


@dataclass(frozen=True)
class AnswerSwap:
    swap: bool


@dataclass(frozen=True)
class NewGame:
    setup: Setup
    revision: int | None = None


@dataclass(frozen=True)
class EndGame:
    revision: int | None = None


@dataclass(frozen=True)
class Mark:
    roll: str
    player: int
    right: bool
    call: Call | None = None
    is_claim: bool = False  # who shouted, with nobody having checked it yet


@dataclass(frozen=True)
class Unmark:
    roll: str
    player: int


@dataclass(frozen=True)
class Nobody:
    roll: str


@dataclass(frozen=True)
class Recount:
    """Set a player's pile, or with None the basket."""

    player: int | None
    halves: int
    revision: int | None = None


@dataclass(frozen=True)
class Undo:
    """`steps` is the length of the game, so that two people who tap at once take back one step."""

    steps: int
    revision: int | None = None


Asking = Reveal | Ask | StillAsking | TimeUp
Change = Answer | Rename | Remove | Add | Repeat | UndoChange
Move = NewGame | EndGame | Mark | Unmark | Nobody | Recount | Undo
Event = (
    Seen
    | TableIs
    | Stirring
    | Configure
    | Practise
    | LaidOut
    | Asking
    | Unopposed
    | CountAloud
    | CountOn
    | Buzz
    | BuzzLapses
    | Choose
    | Contradicted
    | AnswerSwap
    | Change
    | Move
)
