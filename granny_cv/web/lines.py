"""What the page's voice says beyond a roll's total."""

from __future__ import annotations

from granny_cv.game.match import Match
from granny_cv.voice.numbers import apples_in_words

_LINES = {
    "en": {
        "ready": "Ready.",
        "gone": "The roll you picked up:",
        "earlier": "An earlier roll:",
        "repeat": "Repeat!",
        "takes": "{name} takes {apples}.",
        "returns": "{name} gives back {apples}.",
        "right": "{name} is right.",
        "wrong": "Not this time, {name}.",
        "wins": "{name} wins with {apples}!",
        "share": "{names} and {name} share the win, with {apples} each!",
    },
    "es": {
        "ready": "Listo.",
        "gone": "La tirada ya recogida:",
        "earlier": "Una tirada anterior:",
        "repeat": "¡Se repite!",
        "takes": "{name} se lleva {apples}.",
        "returns": "{name} devuelve {apples}.",
        "right": "{name} acierta.",
        "wrong": "Esta vez no, {name}.",
        "wins": "¡Gana {name} con {apples}!",
        "share": "¡Empatan {names} y {name}, con {apples} por cabeza!",
    },
}


def line(key: str, language: str, **blanks: str) -> str:
    return _LINES[language][key].format(**blanks)


def payout_line(match: Match, roll: str, player: int, language: str) -> str:
    paid = next(paid for paid in match.payouts if paid.round.roll == roll)
    change = paid.after.apples[player] - paid.before.apples[player]
    is_right = player in paid.round.players(right=True)
    key = "takes" if change > 0 else "returns" if change < 0 else "right" if is_right else "wrong"
    return line(
        key, language, name=match.setup.players[player], apples=apples_in_words(abs(change), language)
    )


def ending_line(match: Match, language: str) -> str:
    """Empty until the game is over."""
    if not match.winners:
        return ""
    *others, last = (match.setup.players[player] for player in match.winners)
    apples = apples_in_words(max(match.standing.apples), language)
    return line("share" if others else "wins", language, names=", ".join(others), name=last, apples=apples)
