"""A ledger as bytes. It holds events, never payouts or pictures; amounts are counts of half apples.

Format 1 held one game's set-up and events. Format 2 adds the last rolls, the game before, each player's
language and handicap, and recounts. A field that `game/` gains is stored as it is, and needs a default.
"""

from __future__ import annotations

import json
from dataclasses import dataclass, replace
from typing import Any, get_args

import msgspec

from granny_cv.errors import GrannyError
from granny_cv.game.ledger import Game, Ledger
from granny_cv.game.match import Corrected, Event, Match, Recounted, Shouted
from granny_cv.game.rounds import Round, Shout
from granny_cv.versions import Format, NewerFormat, Record, fitted

VERSION = 2
_KINDS: dict[str, type[Event]] = {kind.__name__.lower(): kind for kind in get_args(Event)}
_GAMES = ("game", "ended")


# msgspec cannot choose among plain dataclasses, so these three leave the events to `_game`.
@dataclass(frozen=True)
class _Match(Match):
    events: tuple[Any, ...] = ()


@dataclass(frozen=True)
class _Game(Game):
    match: _Match


@dataclass(frozen=True)
class _Ledger(Ledger):
    game: _Game | None = None
    ended: _Game | None = None


def _up_to_date(record: Record, version: int) -> Record:
    if version == 1:
        record = {"game": record | {"events": list(map(_exact, record["events"]))}, "ended": None}
    # On disk, a match's fields lie among its game's.
    return record | {name: record[name] and record[name] | {"match": record[name]} for name in _GAMES}


_FORMAT = Format(_Ledger, VERSION, _up_to_date)


def encode_ledger(ledger: Ledger) -> bytes:
    ledger = ledger.without_pictures()
    record = _FORMAT.record(ledger)
    for name in _GAMES:
        if game := getattr(ledger, name):
            record[name] |= record[name].pop("match")
            for event, stored in zip(game.match.events, record[name]["events"], strict=True):
                stored["kind"] = type(event).__name__.lower()
    return msgspec.json.encode(record)


def decode_ledger(data: bytes) -> Ledger:
    try:
        stored = _FORMAT.read(json.loads(data), "")
        ledger = replace(Ledger(**vars(stored)), game=_game(stored.game), ended=_game(stored.ended))
        _ = [roll.outcome(version) for roll in ledger.rolls for version in (roll.now, roll.rival)]
        return ledger.without_pictures()
    except NewerFormat:
        raise GrannyError("game-newer") from None
    except (GrannyError, AttributeError, LookupError, TypeError, ValueError, RecursionError):
        raise GrannyError("game-damaged") from None


def _game(stored: _Game | None) -> Game | None:
    if not stored:
        return None
    events = tuple(fitted(event, _KINDS[event["kind"]]) for event in stored.match.events)
    match = replace(Match(**vars(stored.match)), events=events)
    players = range(len(match.setup.players))
    for event in events:
        if any(shout.player not in players for shout in _shouts(event)):
            raise ValueError(event)
        if isinstance(event, Recounted) and event.player not in (None, *players):
            raise ValueError(event)
        if isinstance(event, Round | Corrected) and event.outcome.basket < 0:
            raise ValueError(event)
    _ = match.standing  # an event about a round that was never played fails here
    return replace(Game(**vars(stored)), match=match)


def _shouts(event: Event) -> tuple[Shout, ...]:
    return event.shouts if isinstance(event, Round) else (event.shout,) if isinstance(event, Shouted) else ()


def _exact(event: Any) -> Any:
    """In format 1, a player who was marked right had said exactly that. The score must not change."""
    for shout in [event["shout"]] if "shout" in event else event.get("shouts", ()):
        shout["exact"] = fitted(shout, Shout).said is not None
    return event
