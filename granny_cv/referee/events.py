"""What can happen. A `revision` or a `call` is what the sender was looking at."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

from granny_cv.game.buzzes import Buzz
from granny_cv.game.rolls import Lesson, Shouter, Version
from granny_cv.game.rounds import Call, Setup
from granny_cv.game.scoring import Rules
from granny_cv.reading import Reading
from granny_cv.referee.state import Claim, Policy, Stir, Table
from granny_cv.tracking.observations import Between

SPACE = " "


@dataclass(frozen=True)
class Seen:
    """Pieces at rest, from the camera, a photo or by hand. `id` will name the roll, if it is a new one."""

    id: str
    version: Version
    between: Between = field(default_factory=Between)
    rested_for: float = 0.0  # seconds


@dataclass(frozen=True)
class TableIs:
    now: Table | Literal["shaky"]


@dataclass(frozen=True)
class Stirring:
    """Whether the tracker is waiting for the pieces to rest, or for a hand to leave them."""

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


@dataclass(frozen=True)
class Rehearse:
    """Put the real rolls and game away for the demo or the test roll, or take them out again."""

    on: bool


@dataclass(frozen=True)
class LaidOut:
    """The pieces were set out for teaching, which is no roll."""

    reading: Reading


@dataclass(frozen=True)
class Key:
    """As it was pressed, or a line as it was typed. `SPACE` is also the terminal's Enter.

    `at` is in seconds on the referee's clock, give or take `slack`, and None for a typed line.
    `seen` is the id of the prompt that whoever pressed had had time to read, if the sender can tell.
    """

    key: str
    at: float | None = None
    slack: float = 0.0
    device: str = ""
    seen: str | None = None


@dataclass(frozen=True)
class Show:
    """An earlier roll or, with None, the newest."""

    roll: str | None


@dataclass(frozen=True)
class Reveal:
    roll: str
    revision: int


@dataclass(frozen=True)
class Ask:
    """For the total of what is on the table, or about to be."""


@dataclass(frozen=True)
class Score:
    """Ask, and mark that roll: this player shouted or, with None, nobody did.

    If `right` is None, the players are asked.
    """

    player: int | None
    right: bool | None = True


@dataclass(frozen=True)
class Counted:
    """What somebody made of this roll."""

    roll: str
    revision: int
    said: Call


@dataclass(frozen=True)
class Judge:
    """Which of those who are waiting to be paid for this roll were right, and which were wrong."""

    roll: str
    right: tuple[int, ...] = ()
    wrong: tuple[int, ...] = ()


@dataclass(frozen=True)
class Unanswered:
    roll: str
    shouters: tuple[Shouter, ...]


@dataclass(frozen=True)
class IsNewRoll:
    """Whether a roll that may be another over again was thrown."""

    roll: str
    is_new: bool


@dataclass(frozen=True)
class Decide:
    """Yes or no, to the prompt with this id."""

    prompt: str
    yes: bool


@dataclass(frozen=True)
class ShowRecap:
    pass


@dataclass(frozen=True)
class StillAsking:
    ticket: int
    times: int


@dataclass(frozen=True)
class Answer:
    """To the question about a roll."""

    roll: str
    revision: int
    label: str


@dataclass(frozen=True)
class Unopposed:
    claim: Claim


@dataclass(frozen=True)
class CountAloud:
    roll: str
    revision: int
    on: bool


@dataclass(frozen=True)
class CountStep:
    """One line on or back, and then wait."""

    roll: str
    by: Literal[-1, 1]


@dataclass(frozen=True)
class CountOn:
    ticket: int


@dataclass(frozen=True)
class BuzzLapses:
    buzz: Buzz


@dataclass(frozen=True)
class Rename:
    roll: str
    revision: int
    piece: int
    label: str


@dataclass(frozen=True)
class Remove:
    roll: str
    revision: int
    piece: int


@dataclass(frozen=True)
class Add:
    roll: str
    revision: int
    label: str
    at: tuple[float, float] | None  # None if the photo does not show it


@dataclass(frozen=True)
class Repeat:
    roll: str
    revision: int


@dataclass(frozen=True)
class UndoChange:
    roll: str
    revision: int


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
    revision: int


@dataclass(frozen=True)
class EndGame:
    revision: int


@dataclass(frozen=True)
class BringBack:
    revision: int


@dataclass(frozen=True)
class Mark:
    roll: str
    player: int
    right: bool
    call: Call


@dataclass(frozen=True)
class Unmark:
    roll: str
    player: int


@dataclass(frozen=True)
class Nobody:
    roll: str


@dataclass(frozen=True)
class Recount:
    """Add to a player's pile, or with None to the basket, so that it matches the real tokens."""

    player: int | None
    halves: int


@dataclass(frozen=True)
class Undo:
    revision: int


Asking = Reveal | Ask | Score | Counted | StillAsking | TimeUp
Ending = ShowRecap | NewGame
Change = Answer | Rename | Remove | Add | Repeat | UndoChange
Move = NewGame | EndGame | BringBack | Mark | Unmark | Nobody | Recount | Undo
Event = (
    Seen
    | TableIs
    | Stirring
    | Configure
    | Rehearse
    | Key
    | Show
    | LaidOut
    | Asking
    | Unopposed
    | Judge
    | Unanswered
    | IsNewRoll
    | Decide
    | ShowRecap
    | CountAloud
    | CountStep
    | CountOn
    | Buzz
    | BuzzLapses
    | Choose
    | Contradicted
    | AnswerSwap
    | Change
    | Move
)
