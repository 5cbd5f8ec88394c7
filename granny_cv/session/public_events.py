"""What has happened, for other programs: the lines of `play --json` and of `/v1/events`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from granny_cv.game.buzzes import placings
from granny_cv.game.match import Match
from granny_cv.language.verdict_json import as_json
from granny_cv.referee.effects import Effect, Say
from granny_cv.referee.state import State

Json = dict[str, Any]


def public_events(before: State, after: State, effects: Sequence[Effect]) -> Iterator[Json]:
    """Nothing here tells a total, or a face, before its roll is revealed."""
    if (before.parked is None) != (after.parked is None):
        return
    for roll in after.ledger.rolls[::-1]:
        old = before.ledger.find(roll.id)
        if old and (old.revision, old.revealed, old.outcome()) == (
            roll.revision,
            roll.revealed,
            roll.outcome(),
        ):
            continue
        if roll.now.repeated:
            yield {"event": "repeat", "roll": roll.number}
        elif not roll.outcome():
            yield {"event": "doubt", "roll": roll.number, "status": roll.verdict.status.value}
        elif roll.revealed:
            yield {"event": "total", "roll": roll.number, **as_json(roll.verdict, after.language)}
        else:
            yield {"event": "ready", "roll": roll.number}
    if before.newest_place == "table" and after.newest_place == "gone":
        yield {"event": "picked-up", "roll": after.ledger.rolls[0].number}
    if game := after.ledger.game:
        if set(after.buzzes) - set(before.buzzes):
            order = [
                {"player": one.player + 1, "behind": round(one.behind, 3), "first": one.is_first}
                for one in placings(after.buzzes)
            ]
            yield {"event": "buzz", "order": order}
        if not before.ledger.game or before.ledger.game.match != game.match:
            yield {"event": "score", **_score(game.match)}
    for said in effects:
        if isinstance(said, Say) and said.aloud:
            yield {"event": "said", "text": said.text}


def _score(match: Match) -> Json:
    standing = match.standing
    piles = zip(match.setup.players, standing.apples, strict=True)
    return {
        "players": [{"name": name, "apples": halves / 2} for name, halves in piles],
        "basket": standing.basket / 2,
        "orchard": standing.orchard / 2,
        "rolls_next": standing.keeper + 1,
        "winners": [player + 1 for player in match.winners],
    }
