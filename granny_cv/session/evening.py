"""The rolls since the program started, with their photos, for reports and for Settings. None is stored."""

from __future__ import annotations

from collections import Counter
from typing import Literal

from granny_cv.game.ledger import Ledger
from granny_cv.game.questions import question_about
from granny_cv.game.rolls import Roll

_MOST_PHOTO_BYTES = 30_000_000
Fate = Literal["read", "asked", "corrected"]


class Evening:
    def __init__(self) -> None:
        self._rolls: dict[str, Roll] = {}  # the oldest first
        self._fates: dict[str, Fate] = {}

    @property
    def rolls(self) -> list[Roll]:
        """As far back as their photos are held."""
        return list(self._rolls.values())

    @property
    def tally(self) -> Counter[Fate]:
        return Counter(self._fates.values())

    def follow(self, before: Ledger, ledger: Ledger) -> None:
        for roll in ledger.rolls[::-1]:
            if roll.versions[0].photo and roll is not before.find(roll.id):
                self._rolls[roll.id], self._fates[roll.id] = roll, _fate(roll)
        while sum(len(roll.versions[0].photo.jpeg) for roll in self._rolls.values()) > _MOST_PHOTO_BYTES:
            del self._rolls[next(iter(self._rolls))]


def _fate(roll: Roll) -> Fate:
    if question_about(roll.versions[0].reading, roll.rules):
        return "asked"
    return "corrected" if any(version.cause == "correction" for version in roll.versions) else "read"
