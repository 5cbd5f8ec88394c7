"""One round of the whole game: who is paid what. Every amount is a count of half apples."""

from __future__ import annotations

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final, Literal

from granny_cv.errors import GrannyError

APPLE = 2
ORCHARD = 80 * APPLE
GRANNY_APPLES_TOLL = 2 * APPLE
USUAL_GOAL = 12 * APPLE
FEWEST_PLAYERS, FEWEST_TO_RACE, MOST_PLAYERS = 2, 3, 6
MAX_NAME = 24
MOST_HEAD_START = 10 * APPLE
MOST_LEAD = 10
MASCOTS = ("cat", "fish", "sun", "flower", "rabbit", "boat")  # a child who cannot read knows their own
GRANNY_APPLES: Final = "granny-apples"

Call = int | Literal["granny-apples"]
"""What a player can shout: a number of halves, or "Granny Apples!"."""


@dataclass(frozen=True)
class Seat:
    """What one player has of their own."""

    language: Literal["en", "es"] | None = None  # None is the table's
    spared: bool = False  # the penalty
    head_start: int = 0
    lead: int = 0  # seconds, on the buzzers
    mascot: str | None = None  # None takes one that is free

    def __post_init__(self) -> None:
        if not 0 <= self.head_start <= MOST_HEAD_START:
            raise GrannyError("head-start", most=MOST_HEAD_START // APPLE)
        if not 0 <= self.lead <= MOST_LEAD:
            raise GrannyError("buzzer-lead", most=MOST_LEAD)


@dataclass(frozen=True)
class Setup:
    """What the players agree on. They are listed as they sit: each is to the left of the one before."""

    players: tuple[str, ...]
    goal: int = USUAL_GOAL
    take_turns: bool = False
    penalty: bool = True
    seats: tuple[Seat, ...] = ()

    def seat(self, player: int) -> Seat:
        return self.seats[player] if player < len(self.seats) else Seat()

    @property
    def mascots(self) -> list[str]:
        """A different one for each player, and their own where that is not taken."""
        wishes = [self.seat(player).mascot for player in range(len(self.players))]
        free = (mascot for mascot in MASCOTS if mascot not in wishes)
        return [
            wish if wish and wish in MASCOTS and wish not in wishes[:at] else next(free)
            for at, wish in enumerate(wishes)
        ]

    def __post_init__(self) -> None:
        if not FEWEST_PLAYERS <= len(self.players) <= MOST_PLAYERS:
            raise GrannyError("player-count")
        if not all(map(_is_name, self.players)):
            raise GrannyError("player-name", most=MAX_NAME)
        if len({name.casefold() for name in self.players}) < len(self.players):
            raise GrannyError("players-alike")
        if not APPLE <= self.goal <= ORCHARD:
            raise GrannyError("basket-goal")
        if len(self.players) < FEWEST_TO_RACE and not self.take_turns:
            raise GrannyError("two-cannot-race")
        if not self.penalty and not self.take_turns:
            raise GrannyError("race-has-penalty")


@dataclass(frozen=True)
class Outcome:
    """What a roll is worth: the right call, and the halves that go to Granny's basket."""

    call: Call
    basket: int = 0


@dataclass(frozen=True)
class Shout:
    """What is known of a player's shout. Of a wrong one, often only what it was not.

    Players tap Right for whoever counted the table rightly, even while the screen is wrong. So `said` rules
    out other calls only if it is `exact`.
    """

    player: int
    said: Call | None = None
    not_said: tuple[Call, ...] = ()
    exact: bool = False

    def is_right(self, call: Call) -> bool | None:
        """None when only the players can tell."""
        if self.said == call:
            return True
        return False if self.exact or call in self.not_said else None


@dataclass(frozen=True)
class Round:
    """A roll and the shouts that ended it. More than one shout is a tie."""

    roll: str
    outcome: Outcome
    shouts: tuple[Shout, ...] = ()
    number: int = 0  # its place among the rolls

    def players(self, *, right: bool | None) -> list[int]:
        return [shout.player for shout in self.shouts if shout.is_right(self.outcome.call) is right]


@dataclass(frozen=True)
class Standing:
    """Where the apples are, and who rolls next: the Orchard Keeper, or whoever's turn it is."""

    apples: tuple[int, ...]
    basket: int = 0
    orchard: int = ORCHARD
    keeper: int = 0


def settle(setup: Setup, before: Standing, played: Round) -> Standing:
    """Pay a round out: penalties, then the basket, then prizes."""
    apples, orchard, seats = list(before.apples), before.orchard, len(before.apples)

    for player in played.players(right=False) if setup.penalty else ():
        penalty = 0 if setup.seat(player).spared else penalty_on(apples[player])
        apples[player] -= penalty
        orchard += penalty

    for_granny = min(played.outcome.basket, orchard)
    orchard -= for_granny

    # An odd half goes to the winner nearest the keeper's left.
    winners = sorted(played.players(right=True), key=lambda player: (player - before.keeper - 1) % seats)
    prize = 0
    if isinstance(played.outcome.call, int):
        prize = min(max(played.outcome.call, 0) * len(winners), orchard)
        orchard -= prize
    elif winners:
        for player in set(range(seats)) - set(winners):
            toll = min(GRANNY_APPLES_TOLL, apples[player])
            apples[player] -= toll
            prize += toll
    for player, share in zip(winners, _split(prize, winners), strict=True):
        apples[player] += share

    roller = played.shouts[0].player if setup.take_turns and played.shouts else before.keeper
    keeper = winners[0] if len(winners) == 1 and not setup.take_turns else (roller + 1) % seats
    return Standing(tuple(apples), before.basket + for_granny, orchard, keeper)


def penalty_on(held: int) -> int:
    """A half for each whole apple: the fraction is dropped first."""
    return held // APPLE


def adjusted(standing: Standing, player: int | None, halves: int) -> Standing:
    """Move apples between the orchard and a player's pile or, with None, the basket, as far as they go."""
    held = standing.basket if player is None else standing.apples[player]
    halves = max(-held, min(halves, standing.orchard))
    apples = tuple(some + halves * (seat == player) for seat, some in enumerate(standing.apples))
    basket = standing.basket + halves * (player is None)
    return Standing(apples, basket, standing.orchard - halves, standing.keeper)


def as_it_looks(name: str) -> str:
    """A player's name in one spelling, so that two that look the same are the same."""
    name = " ".join(unicodedata.normalize("NFC", name).split())
    joined_emoji = any(unicodedata.category(letter) == "So" for letter in name)
    return "".join(
        letter
        for letter in name
        if unicodedata.category(letter) != "Cf" or (joined_emoji and letter == "\u200d")
    ).strip()


def is_over(setup: Setup, standing: Standing) -> bool:
    return standing.basket >= setup.goal or standing.orchard == 0


def _is_name(text: str) -> bool:
    is_text = not any(unicodedata.category(letter) in ("Cc", "Cs") for letter in text)
    return is_text and bool(text.strip()) and len(text) <= MAX_NAME


def _split(halves: int, among: Sequence[int]) -> list[int]:
    return [halves // len(among) + (place < halves % len(among)) for place in range(len(among))]
