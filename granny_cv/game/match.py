"""A whole game as the list of what happened. Payouts are never stored: they come from replaying it."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from granny_cv.errors import GrannyError
from granny_cv.game.rounds import (
    ORCHARD,
    Call,
    Outcome,
    Round,
    Setup,
    Shout,
    Standing,
    adjusted,
    is_over,
    settle,
)


@dataclass(frozen=True)
class Shouted:
    """Another shout in a round (a tie), or better knowledge of one already there."""

    roll: str
    shout: Shout


@dataclass(frozen=True)
class Corrected:
    """A roll was misread, and is worth this instead. A round that was set aside counts again."""

    roll: str
    outcome: Outcome


@dataclass(frozen=True)
class Repeated:
    """The players called "Repeat!", or the roll has lost its total: the round is set aside."""

    roll: str


@dataclass(frozen=True)
class Unmarked:
    """A player was marked by mistake. With no shout left, the roll is still to be scored."""

    roll: str
    player: int


@dataclass(frozen=True)
class Recounted:
    """A pile, or with None the basket, was set to match the real tokens, after the round with this number.

    It keeps the difference, so that correcting an earlier roll still moves apples.
    """

    player: int | None
    halves: int
    after: int


Event = Round | Shouted | Corrected | Repeated | Unmarked | Recounted


@dataclass(frozen=True)
class Payout:
    round: Round
    before: Standing
    after: Standing

    def change(self, player: int) -> int:
        return self.after.apples[player] - self.before.apples[player]


@dataclass(frozen=True)
class Match:
    """Immutable: every move returns a new match, or raises GrannyError."""

    setup: Setup
    events: tuple[Event, ...] = ()

    @cached_property
    def rounds(self) -> dict[str, Round]:
        """The rounds as they are now known, by roll, in the order rolled."""
        rounds: dict[str, Round] = {}
        aside: dict[str, Round] = {}
        for event in self.events:
            match event:
                case Round():
                    rounds[event.roll] = event
                case Shouted(roll, shout):
                    rounds[roll] = replace(rounds[roll], shouts=(*_others(rounds[roll], shout.player), shout))
                case Unmarked(roll, player):
                    rounds[roll] = replace(rounds[roll], shouts=_others(rounds[roll], player))
                    if not rounds[roll].shouts:
                        del rounds[roll]
                case Corrected(roll, outcome):
                    rounds[roll] = replace(rounds.get(roll) or aside[roll], outcome=outcome)
                case Repeated(roll):
                    aside[roll] = rounds.pop(roll)
        return dict(sorted(rounds.items(), key=lambda entry: entry[1].number))

    @cached_property
    def payouts(self) -> tuple[Payout, ...]:
        """The rounds that count. A correction can end the game early; rounds after that are left out."""
        payouts: list[Payout] = []
        for played in self.rounds.values():
            standing = self._after(payouts, until=played.number)
            if is_over(self.setup, standing):
                break
            payouts.append(Payout(played, standing, settle(self.setup, standing, played)))
        return tuple(payouts)

    @property
    def standing(self) -> Standing:
        return self._after(self.payouts)

    @property
    def last_roll(self) -> str | None:
        return self.payouts[-1].round.roll if self.payouts else None

    @property
    def left_out(self) -> int:
        """How many rounds were played after what turned out to be the last."""
        return len(self.rounds) - len(self.payouts)

    @property
    def questions(self) -> list[tuple[Round, int]]:
        """Players whose shout must be asked for again, since the roll was corrected after it."""
        return [(paid.round, player) for paid in self.payouts for player in paid.round.players(right=None)]

    @property
    def over(self) -> bool:
        return is_over(self.setup, self.standing) and not self.questions

    @property
    def winners(self) -> list[int]:
        apples = self.standing.apples
        return [player for player, held in enumerate(apples) if self.over and held == max(apples)]

    def standing_before(self, number: int) -> Standing:
        """As it was when the roll with this number was thrown."""
        return self._after([paid for paid in self.payouts if paid.round.number < number], until=number)

    def may_shout(self, roll: str, number: int | None = None, keeper_unknown: bool = False) -> list[int]:
        """Who can still be marked right or wrong for this roll. With no number, it is the latest."""
        paid = next((paid for paid in self.payouts if paid.round.roll == roll), None)
        before = paid.before if paid else self.standing if number is None else self.standing_before(number)
        if paid is None and (is_over(self.setup, before) or self.questions):
            return []
        everyone = list(range(len(self.setup.players)))
        # Correcting an earlier round can change who was keeper, but not who really shouted.
        shouters = {shout.player for shout in paid.round.shouts} if paid else set()
        if self.setup.take_turns:
            return sorted(shouters) or (everyone if keeper_unknown else [before.keeper])
        return [
            player for player in everyone if keeper_unknown or player != before.keeper or player in shouters
        ]

    def shout(
        self,
        roll: str,
        outcome: Outcome,
        player: int,
        *,
        right: bool,
        number: int | None = None,
        keeper_unknown: bool = False,
        said: Call | None = None,
    ) -> Match:
        """Mark a player right or wrong, or by what they `said`. A second on the same roll makes a tie."""
        if player not in self.may_shout(roll, number, keeper_unknown):
            raise GrannyError("player-cannot-call")
        if roll not in self.rounds:
            shout = (
                _judged(Shout(player), outcome, right) if said is None else Shout(player, said, exact=True)
            )
            return self._then(Round(roll, outcome, (shout,), self._place(number)))
        match = self.correct(roll, outcome)
        known = next((shout for shout in match.rounds[roll].shouts if shout.player == player), Shout(player))
        if known.is_right(outcome.call) is right:
            return match
        return match._then(Shouted(roll, _judged(known, outcome, right)))

    def unmark(self, roll: str, player: int) -> Match:
        marked = roll in self.rounds and any(shout.player == player for shout in self.rounds[roll].shouts)
        return self._then(Unmarked(roll, player)) if marked else self

    def nobody(self, roll: str, outcome: Outcome, number: int | None = None) -> Match:
        """End a round that nobody called. Granny still gets her apple."""
        if roll in self.rounds and not self.rounds[roll].shouts:
            return self
        if roll in self.rounds or not self.may_shout(roll, number):
            raise GrannyError("cannot-score")
        return self._then(Round(roll, outcome, (), self._place(number)))

    def correct(self, roll: str, outcome: Outcome) -> Match:
        if roll not in self.rounds or self.rounds[roll].outcome == outcome:
            return self
        return self._then(Corrected(roll, outcome))

    def repeat(self, roll: str) -> Match:
        return self._then(Repeated(roll)) if roll in self.rounds else self

    def restore(self, roll: str, outcome: Outcome) -> Match:
        """Count a round that was set aside, with its shouts."""
        is_aside = roll not in self.rounds and Repeated(roll) in self.events
        return self._then(Corrected(roll, outcome)) if is_aside else self

    def recount(self, player: int | None, halves: int) -> Match:
        """Add to a pile, or to the basket. The orchard gives or takes the difference."""
        if player is not None and player not in range(len(self.setup.players)):
            raise GrannyError("player-cannot-call")
        standing = self.standing
        held = standing.basket if player is None else standing.apples[player]
        change = max(halves, -held)
        if change > standing.orchard:
            raise GrannyError("pile-too-large")
        after = self.payouts[-1].round.number if self.payouts else 0
        return self._then(Recounted(player, change, after)) if change else self

    def undo(self) -> Match:
        return replace(self, events=self.events[:-1])

    @property
    def _start(self) -> Standing:
        apples = tuple(self.setup.seat(player).head_start for player in range(len(self.setup.players)))
        return Standing(apples, orchard=ORCHARD - sum(apples))

    @cached_property
    def _recounts(self) -> list[Recounted]:
        return [event for event in self.events if isinstance(event, Recounted)]

    def _after(self, payouts: Sequence[Payout], until: float = math.inf) -> Standing:
        """With the recounts that were made between the last of these and the roll numbered `until`."""
        standing, since = (payouts[-1].after, payouts[-1].round.number) if payouts else (self._start, 0)
        for recount in self._recounts:
            if since <= recount.after < until:
                standing = adjusted(standing, recount.player, recount.halves)
        return standing

    def _place(self, number: int | None) -> int:
        return max((one.number for one in self.rounds.values()), default=0) if number is None else number

    def _then(self, event: Event) -> Match:
        return replace(self, events=(*self.events, event))


def _others(played: Round, player: int) -> tuple[Shout, ...]:
    return tuple(shout for shout in played.shouts if shout.player != player)


def _judged(known: Shout, outcome: Outcome, right: bool) -> Shout:
    if right:  # as the answer to a question, it is what they really said
        was_asked = known != Shout(known.player) and known.is_right(outcome.call) is None
        return Shout(known.player, said=outcome.call, exact=was_asked)
    if known.said == outcome.call:
        return Shout(known.player, not_said=(*known.not_said, outcome.call))
    return replace(known, not_said=(*known.not_said, outcome.call))
