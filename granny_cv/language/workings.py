"""Shows how a payout comes about."""

from __future__ import annotations

from granny_cv.game.match import Payout
from granny_cv.game.rounds import APPLE, GRANNY_APPLES, penalty_on
from granny_cv.language.catalogue import phrase
from granny_cv.language.numbers import amount_in_words, apples_in_figures
from granny_cv.language.phrases import capital


def penalty_working(held: int, language: str) -> str:
    wholes = held - held % APPLE
    amounts = {"held": held, "wholes": wholes, "half": penalty_on(held)}
    words = {name: amount_in_words(halves, language) for name, halves in amounts.items()}
    halving = phrase("working.penalty", language, **words)
    return (
        halving if wholes == held else f"{capital(phrase('working.leave-half', language, **words))} {halving}"
    )


def is_penalty(held: int, change: int) -> bool:
    return change == -penalty_on(held) != 0


def payout_working(paid: Payout, player: int, language: str) -> str:
    """Why, where that is not plain, and then the sum in figures. Empty if the pile did not change."""
    held, change, played = paid.before.apples[player], paid.change(player), paid.round
    if not change:
        return ""
    why = ""
    if player in played.players(right=False) and is_penalty(held, change):
        why = penalty_working(held, language)
    elif played.outcome.call == GRANNY_APPLES:
        why = phrase("working.takes-toll", language) if change > 0 else ""
    elif change != played.outcome.call:
        why = phrase("working.orchard-short", language)
    then, by, now = (apples_in_figures(abs(halves)) for halves in (held, change, held + change))
    return f"{why} {then} {'+' if change > 0 else '−'} {by} = {now}".strip()
