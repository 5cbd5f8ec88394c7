"""What is said of the game is the difference between the game as last heard and the game as it is."""

from __future__ import annotations

from dataclasses import replace

from granny_cv.game.match import Match
from granny_cv.language.catalogue import phrase
from granny_cv.language.game_lines import change_lines, newly_marked, standing_lines
from granny_cv.referee.effects import Effect, Say, Step
from granny_cv.referee.events import BringBack, Event, Recount, Undo
from granny_cv.referee.state import State


def announce(before: State, event: Event, after: State) -> Step:
    """While a claim is open nothing is said, since no tokens should move yet."""
    old, new = (state.ledger.game.match if state.ledger.game else None for state in (before, after))
    heard = before.announced or old
    if before.ledger.ended is not after.ledger.ended or not old or not new or not heard:
        effects = _change(heard, old, after) + _opening(new, event, after.language)
        return replace(after, announced=None), effects
    if isinstance(event, Recount) and new != old:  # the tokens are already right
        effects = _change(heard, old, after) + _after_a_recount(old, new, after.language)
        return replace(after, announced=None), effects
    if not after.claim:
        return replace(after, announced=None), _change(heard, new, after, isinstance(event, Undo))
    if before.claim and before.claim.roll != after.claim.roll:
        return replace(after, announced=old), _change(heard, old, after)
    if before.claim and new != old and after.claim.roll not in heard.rounds:  # other rounds need not wait
        unclaimed = new.repeat(after.claim.roll)
        return replace(after, announced=unclaimed), _change(heard, unclaimed, after)
    return replace(after, announced=heard), []


def _change(heard: Match | None, now: Match | None, state: State, is_undone: bool = False) -> list[Effect]:
    """In the language of the player who was marked last."""
    if not heard or not now or heard == now:
        return []
    marked = {} if is_undone else newly_marked(heard, now)
    last = next(reversed(marked), None)
    language = (last is not None and now.setup.seat(last).language) or state.language
    is_won = now.over and now.winners != heard.winners
    cues = ("win",) if is_won else ("wrong",) if last is not None and not marked[last] else ()
    words = " ".join(change_lines(heard, now, marked, language, state.has_rolled))
    return [Say(words, language=language, cues=cues, must_be_heard=True)]


def _after_a_recount(old: Match, new: Match, language: str) -> list[Effect]:
    """A basket that is lowered can take back the end of the game, so that later rounds count again."""
    lines = standing_lines(new, language, also_empty=True) if new.left_out != old.left_out else []
    return [Say(" ".join(lines), must_be_heard=True)]


def _opening(new: Match | None, event: Event, language: str) -> list[Effect]:
    """Another game is on, with other piles: head starts, or those of the game that was brought back."""
    is_back = isinstance(event, BringBack)
    if not new:
        return []
    lines = [phrase("game-is-back", language)] * is_back + standing_lines(new, language, also_empty=is_back)
    return [Say(" ".join(lines), must_be_heard=True)]
