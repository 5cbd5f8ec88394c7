"""How each player's game went."""

from __future__ import annotations

from dataclasses import dataclass

from granny_cv.game.match import Match


@dataclass(frozen=True)
class Recap:
    right: int
    wrong: int
    best: int  # the most halves that one round brought


def recap(match: Match, player: int) -> Recap:
    right, wrong = (
        sum(player in paid.round.players(right=was) for paid in match.payouts) for was in (True, False)
    )
    return Recap(right, wrong, max([0, *(paid.change(player) for paid in match.payouts)]))
