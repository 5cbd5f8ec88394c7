"""Puts a game's payouts and its ending into words."""

from __future__ import annotations

from granny_cv.game.match import Match, Recounted, Shouted, Unmarked
from granny_cv.game.rounds import GRANNY_APPLES, Call, Round
from granny_cv.language.catalogue import phrase
from granny_cv.language.numbers import apples_in_words


def call_in_words(call: Call, language: str) -> str:
    return phrase("all-up", language) if call == GRANNY_APPLES else apples_in_words(call, language)


def payout_line(match: Match, roll: str, player: int, language: str) -> str:
    paid = next(paid for paid in match.payouts if paid.round.roll == roll)
    change = paid.after.apples[player] - paid.before.apples[player]
    is_right = player in paid.round.players(right=True)
    key = "takes" if change > 0 else "returns" if change < 0 else "is-right" if is_right else "is-wrong"
    return phrase(
        key, language, name=match.setup.players[player], apples=apples_in_words(abs(change), language)
    )


def change_line(before: Match, after: Match, language: str) -> str:
    """What the players must do with their tokens, now that a round has been changed."""
    lines = [
        phrase(
            "takes" if now > then else "returns",
            language,
            name=name,
            apples=apples_in_words(abs(now - then), language),
        )
        for name, then, now in zip(
            after.setup.players, before.standing.apples, after.standing.apples, strict=True
        )
        if now != then
    ]
    if change := after.standing.basket - before.standing.basket:
        lines.append(
            phrase(
                "basket-gains" if change > 0 else "basket-loses",
                language,
                apples=apples_in_words(abs(change), language),
            )
        )
    if after.left_out > before.left_out:
        lines.append(phrase("left-out", language))
    if after.winners != before.winners:
        lines.append(ending_line(after, language))
    return " ".join(filter(None, lines))


def undone_line(match: Match, language: str) -> str:
    """Names the match's last step, whose roll may be out of sight by now."""
    last = match.events[-1]
    if isinstance(last, Recounted):
        return phrase("undid-recount", language)
    played = match.undo().rounds.get(last.roll) or match.rounds[last.roll]
    call = call_in_words(played.outcome.call, language)
    if isinstance(last, Shouted | Unmarked):
        name = match.setup.players[last.shout.player if isinstance(last, Shouted) else last.player]
        return phrase("undid-mark", language, call=call, name=name)
    return phrase("undid-round" if isinstance(last, Round) else "undid-change", language, call=call)


def next_line(match: Match, roll: str, language: str) -> str:
    """Who rolls next, if this was the latest round, or who has won."""
    if match.over or match.questions or match.payouts[-1].round.roll != roll:
        return ending_line(match, language)
    return phrase("rolls-next", language, name=match.setup.players[match.standing.keeper])


def ending_line(match: Match, language: str) -> str:
    """Empty until the game is over."""
    if not match.winners:
        return ""
    *others, last = (match.setup.players[player] for player in match.winners)
    apples = apples_in_words(max(match.standing.apples), language)
    return phrase("share" if others else "wins", language, names=", ".join(others), name=last, apples=apples)
