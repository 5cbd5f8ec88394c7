"""Puts into words how one state of a game differs from another."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from granny_cv.game.ledger import Ledger
from granny_cv.game.match import Match
from granny_cv.game.rounds import GRANNY_APPLES, Call, Round, Setup
from granny_cv.language.catalogue import phrase
from granny_cv.language.numbers import apples_in_words
from granny_cv.language.workings import is_penalty, penalty_working


def call_in_words(call: Call, language: str) -> str:
    return phrase("all-up", language) if call == GRANNY_APPLES else apples_in_words(call, language)


def newly_marked(before: Match, after: Match) -> dict[int, bool]:
    """Whether each player whose shout has been judged, or judged otherwise, is right."""
    return {
        player: right
        for roll, played in after.rounds.items()
        for player, right in _verdicts(played).items()
        if right is not None and right != _verdicts(before.rounds.get(roll)).get(player)
    }


def did_they_say(setup: Setup, players: Sequence[int], call: str, language: str) -> str:
    *others, last = (setup.players[player] for player in players)
    return phrase(
        "ask-all-said" if others else "ask-said", language, names=", ".join(others), name=last, call=call
    )


def change_lines(
    before: Match, after: Match, marked: Mapping[int, bool], language: str, has_rolled: bool
) -> Iterator[str]:
    """What the players must do with their tokens and, unless somebody `has_rolled`, what comes next."""
    then, now = before.standing, after.standing
    for player in dict.fromkeys((*marked, *range(len(now.apples)))):
        name, change = after.setup.players[player], now.apples[player] - then.apples[player]
        if player in marked and (not marked[player] or change <= 0):
            yield phrase("is-right" if marked[player] else "is-wrong", language, name=name)
        if marked.get(player) is False and is_penalty(then.apples[player], change):
            yield penalty_working(then.apples[player], language)
        if change:
            apples = apples_in_words(abs(change), language)
            yield phrase("takes" if change > 0 else "returns", language, name=name, apples=apples)
    if now.basket != then.basket:  # as a whole, since the call has already said what it gets
        yield phrase("basket-holds", language, apples=apples_in_words(now.basket, language))
    if after.left_out > before.left_out:
        yield phrase("left-out", language)
    if after.questions:
        yield question_line(after, language)
    elif after.over:
        yield from [ending_line(after, language)] * (after.winners != before.winners)
    elif not has_rolled and (now.keeper != then.keeper or after.last_roll not in (None, *before.rounds)):
        yield phrase("rolls-next", language, name=after.setup.players[now.keeper])


def standing_lines(match: Match, language: str, also_empty: bool) -> list[str]:
    lines = [
        phrase("has", language, name=name, apples=apples_in_words(held, language))
        for name, held in zip(match.setup.players, match.standing.apples, strict=True)
        if held or also_empty
    ]
    basket = phrase("basket-holds", language, apples=apples_in_words(match.standing.basket, language))
    return [*lines, basket] if also_empty else lines


def question_line(match: Match, language: str) -> str:
    played, player = match.questions[0]
    call = call_in_words(played.outcome.call, language)
    return phrase("ask-again", language, name=match.setup.players[player], call=call)


def undone_line(before: Ledger, after: Ledger, language: str) -> str:
    """Names what Undo has changed, since its roll may be out of sight by now."""
    assert before.game and after.game
    old, new = before.game.match, after.game.match
    lines = [
        line
        for roll in dict.fromkeys((*old.rounds, *new.rounds))
        for line in _undone_in(old.rounds.get(roll), new.rounds.get(roll), new, language)
    ]
    worths = {one.number: one.outcome for one in new.rounds.values() if _is_changed(one, old)}
    for then in before.rolls:
        now = after.find(then.id)
        if now and (outcome := now.outcome()) and then.outcome() not in (None, outcome):
            worths[now.number] = outcome
    for number, outcome in worths.items():
        lines.append(
            phrase("roll-is-again", language, number=number, call=call_in_words(outcome.call, language))
        )
    return " ".join(lines) or phrase(
        "undid-recount" if old.rounds == new.rounds else "undid-answer", language
    )


def ending_line(match: Match, language: str) -> str:
    """Empty until the game is over."""
    if not match.winners:
        return ""
    *others, last = (match.setup.players[player] for player in match.winners)
    apples = apples_in_words(max(match.standing.apples), language)
    return phrase("share" if others else "wins", language, names=", ".join(others), name=last, apples=apples)


def _undone_in(old: Round | None, new: Round | None, match: Match, language: str) -> Iterator[str]:
    played = new or old
    assert played
    call = call_in_words(played.outcome.call, language)
    if not new or not old:
        yield phrase("round-is-back" if new else "undid-round", language, call=call)
    elif old.outcome == new.outcome:
        then, now = _verdicts(old), _verdicts(new)
        for player in (player for player in then | now if then.get(player) != now.get(player)):
            name, right = match.setup.players[player], now.get(player)
            verdict = phrase("marked-right" if right else "marked-wrong", language)
            key = "undid-mark" if right is None else "mark-is-back"
            yield phrase(key, language, name=name, call=call, verdict=verdict)


def _is_changed(played: Round, before: Match) -> bool:
    return played.roll in before.rounds and before.rounds[played.roll].outcome != played.outcome


def _verdicts(played: Round | None) -> dict[int, bool | None]:
    return {shout.player: shout.is_right(played.outcome.call) for shout in played.shouts} if played else {}
