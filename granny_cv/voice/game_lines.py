"""Puts a game's payouts and its ending into words."""

from __future__ import annotations

from granny_cv.game.match import Match
from granny_cv.voice.numbers import apples_in_words
from granny_cv.voice.phrases import phrase


def payout_line(match: Match, roll: str, player: int, language: str) -> str:
    paid = next(paid for paid in match.payouts if paid.round.roll == roll)
    change = paid.after.apples[player] - paid.before.apples[player]
    is_right = player in paid.round.players(right=True)
    key = "takes" if change > 0 else "returns" if change < 0 else "is-right" if is_right else "is-wrong"
    return phrase(
        key, language, name=match.setup.players[player], apples=apples_in_words(abs(change), language)
    )


def ending_line(match: Match, language: str) -> str:
    """Empty until the game is over."""
    if not match.winners:
        return ""
    *others, last = (match.setup.players[player] for player in match.winners)
    apples = apples_in_words(max(match.standing.apples), language)
    return phrase("share" if others else "wins", language, names=", ".join(others), name=last, apples=apples)
