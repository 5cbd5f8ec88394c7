"""The last rolls and the game, kept in step: a round always pays what its roll now shows."""

from __future__ import annotations

from dataclasses import dataclass, replace
from itertools import takewhile

from granny_cv.game.match import Match
from granny_cv.game.rolls import Roll
from granny_cv.game.rounds import Setup, is_over

KEPT_ROLLS = 10


@dataclass(frozen=True)
class Game:
    match: Match
    first_roll: int = 1  # earlier rolls belong to no game, or to the one before
    before: tuple[tuple[int, Roll], ...] = ()  # a step of the match, and the roll as it was before that step
    began_after: int = 0  # the number of the last roll that was thrown before it

    @property
    def before_last_step(self) -> Roll | None:
        return next((roll for step, roll in self.before if step == len(self.match.events)), None)

    def step_undone(self) -> Game:
        before = tuple(entry for entry in self.before if entry[0] < len(self.match.events))
        return replace(self, match=self.match.undo(), before=before)


@dataclass(frozen=True)
class Ledger:
    rolls: tuple[Roll, ...] = ()  # newest first
    count: int = 0
    game: Game | None = None
    ended: Game | None = None  # the game before, which can be brought back
    revision: int = 0  # of the game: a tap on an older score must not undo or end this one

    def find(self, roll_id: str) -> Roll | None:
        return next((roll for roll in self.rolls if roll.id == roll_id), None)

    def is_paid(self, roll: Roll) -> bool:
        return any(game and roll.id in game.match.rounds for game in (self.game, self.ended))

    def can_score(self, roll: Roll) -> bool:
        return roll.revealed and self._in_game(roll)

    def double_of(self, roll: Roll) -> Roll | None:
        """A roll that may be the same throw, and is paid or still could be. It holds this one back."""
        earlier = [one for one in self.twins_of(roll) if self.is_paid(one) or self.can_score(one)]
        later = [one for one in self.rolls if self.is_paid(one) and roll in self.twins_of(one)]
        return None if self.is_paid(roll) else next(iter(earlier + later), None)

    def twins_of(self, roll: Roll) -> list[Roll]:
        """The earlier rolls that it may be, the latest first."""
        twin = self.find(roll.twin or "")
        return [twin, *self.twins_of(twin)] if twin else []

    def may_shout(self, roll: Roll | None) -> list[int]:
        """Who can be marked for this roll or, with None, for the next."""
        if not self.game or (roll and not self._belongs(roll)):
            return []
        if not roll:
            return self.game.match.may_shout("", keeper_unknown=bool(self._unscored_before(self.count + 1)))
        return self.game.match.may_shout(roll.id, roll.number, bool(self.passed_over(roll)))

    def turn(self, roll: Roll | None) -> int:
        """Who threw this roll or, with None, throws the next."""
        assert self.game
        number, match = roll.number if roll else self.count + 1, self.game.match
        passed = sum(earlier.revealed for earlier in self._unscored_before(number))
        return (match.standing_before(number).keeper + passed) % len(match.setup.players)

    def passed_over(self, roll: Roll) -> list[Roll]:
        """The unscored rolls just before this one. Until they are scored, its keeper is not known."""
        return self._unscored_before(roll.number)

    def adding(self, roll: Roll) -> Ledger:
        rolls = (roll, *self.rolls[: KEPT_ROLLS - 1])
        kept = {one.id for one in rolls}
        game = self.game and replace(self.game, before=tuple(e for e in self.game.before if e[1].id in kept))
        if game and game.first_roll <= game.began_after and not game.match.rounds:
            game = replace(game, first_roll=roll.number)  # the roll that lay there was only a warm-up
        return replace(self, rolls=rolls, count=roll.number, game=game)

    def without(self, roll: Roll) -> Ledger:
        """An unpaid roll has turned out to be another over again."""
        kept = (one for one in self.rolls if one.id != roll.id)
        return replace(
            self, rolls=tuple(replace(one, twin=roll.twin) if one.twin == roll.id else one for one in kept)
        )

    def without_shouters(self) -> Ledger:
        return replace(self, rolls=tuple(replace(roll, shouters=()) for roll in self.rolls))

    def updating(self, roll: Roll) -> Ledger:
        """Put a changed roll in, and change its payout to match."""
        if not self.game:
            return self._with(roll)
        match, outcome = self.game.match, roll.outcome()
        if outcome is None:
            roll = replace(roll, set_aside=roll.set_aside or roll.id in match.rounds)
            match = match.repeat(roll.id)
        elif roll.set_aside:
            roll, match = replace(roll, set_aside=False), match.restore(roll.id, outcome)
        else:
            match = match.correct(roll.id, outcome)
        last = self.game.before_last_step
        if (
            match != self.game.match
            and last
            and last.id == roll.id
            and match.rounds == match.undo().undo().rounds
        ):
            return self._playing(self.game.step_undone())._with(roll)  # going back is no further step
        return self.scoring(match, self.find(roll.id))._with(roll)

    def scoring(self, match: Match, roll: Roll | None = None) -> Ledger:
        """The game's next step. Undo will put `roll` back as it is given here."""
        assert self.game
        if match == self.game.match:
            return self
        before = (*self.game.before, (len(match.events), roll)) if roll else self.game.before
        return self._playing(replace(self.game, match=match, before=before))

    def step_undone(self) -> Ledger:
        assert self.game
        ledger, then = self._playing(self.game.step_undone()), self.game.before_last_step
        if then and (now := self.find(then.id)):
            return ledger._with(
                replace(then, seen=now.seen, twin=now.twin, shouters=(), revision=now.revision + 1)
            )
        return ledger

    def starting(self, setup: Setup, with_newest: bool) -> Ledger:
        """`with_newest` lets the roll on show be the first round, unless another game has paid it."""
        last = self.game or self.ended
        is_free = with_newest and bool(self.rolls) and not self.is_paid(self.rolls[0])
        first_roll = max(self.count + (not is_free), last.first_roll if last else 1)
        return replace(self, ended=last)._playing(Game(Match(setup), first_roll, began_after=self.count))

    def ending(self) -> Ledger:
        return replace(self, ended=self.game)._playing(None) if self.game else self

    def resuming(self) -> Ledger:
        """Change places with the game before. Its rolls may have been corrected since."""
        ledger = replace(self, ended=self.game)._playing(self.ended)
        for roll in self.rolls[::-1]:
            played = self.ended.match.rounds.get(roll.id) if self.ended else None
            as_paid = roll  # which Undo goes back to
            while played and as_paid.outcome() != played.outcome and len(as_paid.versions) > 1:
                as_paid = as_paid.change_undone()
            ledger = ledger._with(as_paid).updating(roll)
        return ledger

    def without_pictures(self) -> Ledger:
        game, ended = (
            one and replace(one, before=tuple((step, roll.without_pictures()) for step, roll in one.before))
            for one in (self.game, self.ended)
        )
        return replace(
            self, rolls=tuple(roll.without_pictures() for roll in self.rolls), game=game, ended=ended
        )

    def _in_game(self, roll: Roll) -> bool:
        return self._belongs(roll) and roll.outcome() is not None

    def _belongs(self, roll: Roll) -> bool:
        if not self.game or roll.number < self.game.first_roll:
            return False
        match = self.game.match
        if roll.id in match.rounds:
            return True
        return not self.is_paid(roll) and not is_over(match.setup, match.standing_before(roll.number))

    def _unscored_before(self, number: int) -> list[Roll]:
        earlier = (roll for roll in self.rolls if roll.number < number)
        return list(filter(self._in_game, takewhile(lambda roll: not self.is_paid(roll), earlier)))

    def _playing(self, game: Game | None) -> Ledger:
        return replace(self, game=game, revision=self.revision + 1)

    def _with(self, roll: Roll) -> Ledger:
        return replace(self, rolls=tuple(roll if one.id == roll.id else one for one in self.rolls))
