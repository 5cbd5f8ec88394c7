"""A ledger as bytes. It holds events, never payouts or pictures; amounts are counts of half apples.

Format 1 held one game's set-up and events. Format 2 adds the last rolls, the game before, each player's
language and handicap, and recounts.
"""

from __future__ import annotations

import json
from dataclasses import fields, replace
from typing import Any

import msgspec

from granny_cv.errors import GrannyError
from granny_cv.game.ledger import Game, Ledger
from granny_cv.game.match import Corrected, Event, Match, Recounted, Repeated, Shouted, Unmarked
from granny_cv.game.rolls import Roll
from granny_cv.game.rounds import Round, Setup, Shout

VERSION = 2
_KINDS: dict[str, type[Event]] = {
    kind.__name__.lower(): kind for kind in (Round, Shouted, Corrected, Repeated, Unmarked, Recounted)
}


class _Game(msgspec.Struct):
    setup: Setup
    events: list[dict[str, Any]]
    first_roll: int = 1
    before: tuple[tuple[int, Roll], ...] = ()


class _Ledger(msgspec.Struct):
    version: int
    game: _Game | None
    ended: _Game | None
    rolls: tuple[Roll, ...]
    count: int
    revision: int


def encode_ledger(ledger: Ledger) -> bytes:
    ledger = ledger.without_pictures()
    stored = _Ledger(
        VERSION, _stored(ledger.game), _stored(ledger.ended), ledger.rolls, ledger.count, ledger.revision
    )
    return msgspec.json.encode(stored, enc_hook=float)  # the hook is for numpy's numbers


def decode_ledger(data: bytes) -> Ledger:
    try:
        record = json.loads(data)
        version = msgspec.convert(record["version"], int)
        if version > VERSION:
            raise GrannyError("game-newer")
        if version < VERSION:
            return Ledger(game=_from_format_1(_game(msgspec.convert(record, _Game))))
        stored = msgspec.convert(record, _Ledger)
        _ = [(roll.outcome(), roll.nudged) for roll in stored.rolls]
        game, ended = (_game(one) if one else None for one in (stored.game, stored.ended))
        return Ledger(stored.rolls, stored.count, game, ended, stored.revision).without_pictures()
    except (msgspec.MsgspecError, LookupError, TypeError, ValueError, RecursionError):
        raise GrannyError("game-damaged") from None


def _stored(game: Game | None) -> _Game | None:
    if not game:
        return None
    events = [
        {"kind": type(event).__name__.lower()}
        | {part.name: getattr(event, part.name) for part in fields(event)}
        for event in game.match.events
    ]
    return _Game(game.match.setup, events, game.first_roll, game.before)


def _game(stored: _Game) -> Game:
    match = Match(
        stored.setup, tuple(msgspec.convert(event, _KINDS[event["kind"]]) for event in stored.events)
    )
    for event in match.events:
        shouts = (
            event.shouts if isinstance(event, Round) else (event.shout,) if isinstance(event, Shouted) else ()
        )
        if any(shout.player not in range(len(stored.setup.players)) for shout in shouts):
            raise ValueError(event)
        if isinstance(event, Recounted) and event.player not in (None, *range(len(stored.setup.players))):
            raise ValueError(event)
        if isinstance(event, Round | Corrected) and event.outcome.basket < 0:
            raise ValueError(event)
    _ = match.standing  # an event about a round that was never played fails here
    return Game(match, stored.first_roll, stored.before)


def _from_format_1(game: Game) -> Game:
    """There, a player who was marked right had said exactly that. The score must not change on opening."""

    def exactly(shout: Shout) -> Shout:
        return replace(shout, exact=shout.said is not None)

    def migrated(event: Event) -> Event:
        if isinstance(event, Round):
            return replace(event, shouts=tuple(map(exactly, event.shouts)))
        return replace(event, shout=exactly(event.shout)) if isinstance(event, Shouted) else event

    return Game(replace(game.match, events=tuple(map(migrated, game.match.events))))
