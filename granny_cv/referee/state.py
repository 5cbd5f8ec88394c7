"""All that the referee knows."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Literal

from granny_cv.errors import GrannyError
from granny_cv.game.buzzes import Buzz
from granny_cv.game.ledger import Ledger
from granny_cv.game.match import Match
from granny_cv.game.questions import Question, question_about
from granny_cv.game.rolls import Roll, Shouter
from granny_cv.game.rounds import Call
from granny_cv.game.scoring import Rules
from granny_cv.tracking.observations import Passage, TableState

# "unseen": it lay on the table when the camera last saw it.
Place = Literal["table", "gone", "unseen", "photo", "hand", "earlier"]
Table = TableState | Literal["out-of-sight"]
Stir = Literal["none", "settling", "hand"]
OLD_PLACES = ("gone", "unseen", "earlier")


class Stale(GrannyError):
    """The event was meant for a state that has since changed."""


@dataclass(frozen=True)
class Policy:
    """How the referee suits its players."""

    reveal_after: float | None = None  # seconds; with None a total waits until somebody asks
    speaks_doubts: bool = False  # where nobody is looking at a screen
    buzzers: bool = False
    has_play_area: bool = False


@dataclass(frozen=True)
class SwapOffer:
    roll: str
    names: tuple[str, str]


@dataclass(frozen=True)
class Press:
    """Somebody has asked, and the pieces are not yet at rest."""

    ticket: int
    shouters: tuple[Shouter, ...] = ()
    hand_named: bool = False


@dataclass(frozen=True)
class Claim:
    """A shout that counts as right, but is not announced until the players have had time to object."""

    roll: str
    player: int


@dataclass(frozen=True)
class Counting:
    ticket: int
    roll: str
    revision: int
    line: int = 0
    waits: bool = False  # for the next step
    said: Call | None = None  # what somebody counted, so that a slip can be named


@dataclass(frozen=True)
class State:
    ledger: Ledger = field(default_factory=Ledger)
    rules: Rules = field(default_factory=Rules)
    language: str = "en"
    policy: Policy = Policy()
    newest_place: Place = "earlier"
    looked_away: bool = True  # so what the camera sees next may be a roll that is already known
    in_view: int | None = None  # the pieces seen now, while the one on its edge is out of sight
    parked: Ledger | None = None  # the real one, during the demo or the test roll
    laid_out: tuple[Roll, ...] = ()  # for teaching, or as the test roll. They may still lie on the table
    watched: str | None = None  # the roll, or the layout, that the camera saw last
    came_by: Passage = "unwatched"  # what the camera saw before the newest roll
    recap_at: int | None = None  # the revision of the game at which its recap was asked for
    picked: str | None = None  # an earlier roll that is on show
    countdown: int = 0  # only the latest may reveal
    swap: SwapOffer | None = None
    table: Table = "out-of-sight"
    stir: Stir = "none"
    blurred: bool = False
    tickets: int = 0  # each press and each count aloud has its own, so that an old timer does nothing
    press: Press | None = None
    named_last: Claim | None = None
    claim: Claim | None = None
    announced: Match | None = None  # the game as the players have heard it, while a claim is open
    counting: Counting | None = None
    buzzes: tuple[Buzz, ...] = ()
    buzzed_roll: str | None = None  # None while that is still to come to rest

    @property
    def on_show(self) -> Roll | None:
        """An old roll is not put up unasked, unless the game may still need it."""
        if picked := self.ledger.find(self.picked or ""):
            return picked
        is_of_note = self.newest_place != "earlier" or self.ledger.game
        return self._newest if is_of_note and not self.shows_recap else None

    @property
    def shows_recap(self) -> bool:
        """The total that ends a game is shown first. After that the recap stays, whatever the pieces do."""
        game, newest = self.ledger.game, self._newest
        if not game or not game.match.over or self.claim or self.picked:
            return False
        return self.recap_at == self.ledger.revision or not newest or newest.id != game.match.last_roll

    @property
    def has_rolled(self) -> bool:
        """Whether the roll of a round that is still to be paid lies there."""
        return bool(self.current and not self.ledger.is_paid(self.current))

    @property
    def _newest(self) -> Roll | None:
        """A new game does not open on a roll from before it."""
        rolls, game = self.ledger.rolls, self.ledger.game
        return rolls[0] if rolls and not (game and rolls[0].number < game.first_roll) else None

    @property
    def is_stirred(self) -> bool:
        """Whether another roll may have taken the newest one's place, and have yet to rest."""
        return self.table in ("covered", "landing")

    def showing(self, roll: Roll) -> State:
        state = replace(self, picked=None, recap_at=None)
        is_up = state.on_show and state.on_show.id == roll.id
        return state if is_up else replace(state, picked=roll.id)

    def place(self, roll: Roll) -> Place:
        return self.newest_place if roll.id == self.ledger.rolls[0].id else "earlier"

    @property
    def current(self) -> Roll | None:
        """The roll that a press would be about."""
        roll = self._newest
        return roll if roll and self.newest_place not in OLD_PLACES and not roll.now.repeated else None

    def question(self, roll: Roll) -> Question | None:
        return None if roll.now.repeated else question_about(roll.now.reading, roll.rules)

    def open_question(self, roll: Roll) -> Question | None:
        """It waits until somebody asks, so as not to disturb the race."""
        return self.question(roll) if self.was_asked(roll) or self.policy.speaks_doubts else None

    def is_ready(self, roll: Roll) -> bool:
        """For the race. A missing piece is told at once, since it may be on the floor."""
        reading = roll.now.reading
        return bool(roll.verdict.score or (self.question(roll) and len(reading.pieces) >= reading.expected))

    def was_asked(self, roll: Roll) -> bool:
        return roll.asked or roll.revealed

    def roll(self, roll_id: str, revision: int | None = None) -> Roll:
        roll = self.ledger.find(roll_id)
        if not roll or revision not in (None, roll.revision):
            raise Stale
        return roll

    def updating(self, roll: Roll) -> State:
        return replace(self, ledger=self.ledger.updating(roll))
