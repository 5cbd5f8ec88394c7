"""Keeps the whole game in step with the rolls, and on disk."""

from __future__ import annotations

from granny_cv.errors import GrannyError
from granny_cv.game.match import Corrected, Match, Repeated
from granny_cv.saved_game import load_game, save_game
from granny_cv.web.changes import Changes
from granny_cv.web.refusal import Refusal
from granny_cv.web.roll import Roll


class Scorekeeper:
    def __init__(self, changes: Changes) -> None:
        self.match: Match | None = None
        self.first_roll = 1  # earlier rolls belong to no game, or to the one before
        self._changes = changes
        try:
            self.match = load_game()
        except GrannyError as error:
            changes.warn("game-unread", str(error))

    @property
    def playing(self) -> Match:
        if not self.match:
            raise Refusal("stale")
        return self.match

    def has_scored(self, roll: Roll) -> bool:
        return self.match is not None and roll.id in self.match.rounds

    def can_score(self, roll: Roll) -> bool:
        return bool(self.match and roll.number >= self.first_roll and roll.revealed and roll.outcome())

    def keep(self, match: Match | None) -> None:
        """On a full disk the game goes on, with a warning, and a later step saves all of it."""
        self.match = match
        try:
            save_game(match)
            self._changes.clear("game-unsaved")
        except GrannyError as error:
            self._changes.warn("game-unsaved", str(error))

    def follow(self, roll: Roll) -> None:
        """A roll was changed. While it has no total, as in the middle of a swap, its payout stands."""
        if not self.match:
            return
        match, outcome = self.match, roll.outcome()
        if roll.now.repeated:
            match = match.repeat(roll.id)
        elif outcome:
            if self.last_changed() == roll.id and match.undo().rounds[roll.id].outcome == outcome:
                match = match.undo()
            match = match.correct(roll.id, outcome)
        if match is not self.match:
            self.keep(match)

    def last_changed(self) -> str | None:
        """The roll whose correction or repeat was the game's last step."""
        last = self.match.events[-1] if self.match and self.match.events else None
        return last.roll if isinstance(last, Corrected | Repeated) else None
