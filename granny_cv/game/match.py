"""A whole game as the list of what happened. Payouts are never stored: they come from replaying it."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

from granny_cv.errors import GrannyError
from granny_cv.game.rounds import Outcome, Round, Setup, Shout, Standing, is_over, settle


@dataclass(frozen=True)
class Shouted:
    """Another shout in a round (a tie), or better knowledge of one already there."""

    roll: str
    shout: Shout


@dataclass(frozen=True)
class Corrected:
    """A roll was misread, and is worth this instead."""

    roll: str
    outcome: Outcome


@dataclass(frozen=True)
class Repeated:
    """The players called "Repeat!": the round does not count."""

    roll: str


Event = Round | Shouted | Corrected | Repeated


@dataclass(frozen=True)
class Payout:
    round: Round
    before: Standing
    after: Standing


@dataclass(frozen=True)
class Match:
    """Immutable: every move returns a new match, or raises GrannyError."""

    setup: Setup
    events: tuple[Event, ...] = ()

    @cached_property
    def rounds(self) -> dict[str, Round]:
        """The rounds as they are now known, by roll, in the order played."""
        rounds: dict[str, Round] = {}
        for event in self.events:
            match event:
                case Round():
                    rounds[event.roll] = event
                case Shouted(roll, shout):
                    others = tuple(other for other in rounds[roll].shouts if other.player != shout.player)
                    rounds[roll] = replace(rounds[roll], shouts=(*others, shout))
                case Corrected(roll, outcome):
                    rounds[roll] = replace(rounds[roll], outcome=outcome)
                case Repeated(roll):
                    del rounds[roll]
        return rounds

    @cached_property
    def payouts(self) -> tuple[Payout, ...]:
        """The rounds that count. A correction can end the game early; rounds after that are left out."""
        payouts: list[Payout] = []
        standing = self._start
        for played in self.rounds.values():
            if is_over(self.setup, standing):
                break
            payouts.append(Payout(played, standing, settle(self.setup, standing, played)))
            standing = payouts[-1].after
        return tuple(payouts)

    @property
    def standing(self) -> Standing:
        return self.payouts[-1].after if self.payouts else self._start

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

    def may_shout(self, roll: str) -> list[int]:
        """Who can still be marked right or wrong for this roll."""
        paid = next((paid for paid in self.payouts if paid.round.roll == roll), None)
        if paid is None and (self.over or self.questions):
            return []
        keeper = (paid.before if paid else self.standing).keeper
        # Correcting an earlier round can change who was keeper, but not who really shouted.
        shouters = {shout.player for shout in paid.round.shouts} if paid else set()
        if self.setup.take_turns:
            return sorted(shouters) or [keeper]
        return [player for player in range(len(self.setup.players)) if player != keeper or player in shouters]

    def shout(self, roll: str, outcome: Outcome, player: int, *, right: bool) -> Match:
        """Mark a player right or wrong. A second player on the same roll makes a tie."""
        if player not in self.may_shout(roll):
            raise GrannyError("That player cannot call this roll.")
        if roll not in self.rounds:
            return self._then(Round(roll, outcome, (_judged(Shout(player), outcome, right),)))
        match = self.correct(roll, outcome)
        known = next((shout for shout in match.rounds[roll].shouts if shout.player == player), Shout(player))
        if known.is_right(outcome.call) is right:
            return match
        return match._then(Shouted(roll, _judged(known, outcome, right)))

    def nobody(self, roll: str, outcome: Outcome) -> Match:
        """End a round that nobody called. Granny still gets her apple."""
        if roll in self.rounds or not self.may_shout(roll):
            raise GrannyError("This roll cannot be scored now.")
        return self._then(Round(roll, outcome))

    def correct(self, roll: str, outcome: Outcome) -> Match:
        if roll not in self.rounds or self.rounds[roll].outcome == outcome:
            return self
        return self._then(Corrected(roll, outcome))

    def repeat(self, roll: str) -> Match:
        return self._then(Repeated(roll)) if roll in self.rounds else self

    def undo(self) -> Match:
        return replace(self, events=self.events[:-1])

    @property
    def _start(self) -> Standing:
        return Standing(apples=(0,) * len(self.setup.players))

    def _then(self, event: Event) -> Match:
        return replace(self, events=(*self.events, event))


def _judged(known: Shout, outcome: Outcome, right: bool) -> Shout:
    if right:
        return Shout(known.player, said=outcome.call)
    return Shout(known.player, not_said=(*known.not_said, outcome.call))
