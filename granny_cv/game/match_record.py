"""A match as plain data, and back. The record holds events only; amounts are counts of half apples."""

from __future__ import annotations

from dataclasses import asdict
from typing import Any, TypeVar

from granny_cv.errors import GrannyError
from granny_cv.game.match import Corrected, Event, Match, Repeated, Shouted
from granny_cv.game.rounds import GRANNY_APPLES, Call, Outcome, Round, Setup, Shout

VERSION = 1
_KINDS = {Round: "round", Shouted: "shouted", Corrected: "corrected", Repeated: "repeated"}
T = TypeVar("T")


def to_record(match: Match) -> dict[str, Any]:
    events = [{"kind": _KINDS[type(event)], **asdict(event)} for event in match.events]
    return {"version": VERSION, "setup": asdict(match.setup), "events": events}


def from_record(record: Any) -> Match:
    try:
        if _exactly(int, record["version"]) > VERSION:
            raise GrannyError("it was saved by a newer granny-cv")
        setup = _setup(record["setup"])
        match = Match(setup, tuple(_event(event, len(setup.players)) for event in record["events"]))
        _ = match.standing  # an event about a round that was never played fails here
    except (KeyError, TypeError, ValueError):
        raise GrannyError("it is damaged") from None
    return match


def _setup(record: Any) -> Setup:
    return Setup(
        players=tuple(_exactly(str, name) for name in record["players"]),
        goal=_exactly(int, record["goal"]),
        take_turns=_exactly(bool, record["take_turns"]),
        penalty=_exactly(bool, record["penalty"]),
    )


def _event(record: Any, seats: int) -> Event:
    roll = _exactly(str, record["roll"])
    match record["kind"]:
        case "round":
            shouts = tuple(_shout(shout, seats) for shout in record["shouts"])
            return Round(roll, _outcome(record["outcome"]), shouts)
        case "shouted":
            return Shouted(roll, _shout(record["shout"], seats))
        case "corrected":
            return Corrected(roll, _outcome(record["outcome"]))
        case "repeated":
            return Repeated(roll)
    raise ValueError(record["kind"])


def _outcome(record: Any) -> Outcome:
    if _exactly(int, record["basket"]) < 0:
        raise ValueError(record["basket"])
    return Outcome(_call(record["call"]), record["basket"])


def _shout(record: Any, seats: int) -> Shout:
    if _exactly(int, record["player"]) not in range(seats):
        raise ValueError(record["player"])
    said = None if record["said"] is None else _call(record["said"])
    return Shout(record["player"], said, tuple(_call(call) for call in record["not_said"]))


def _call(value: Any) -> Call:
    return GRANNY_APPLES if value == GRANNY_APPLES else _exactly(int, value)


def _exactly(kind: type[T], value: Any) -> T:
    if type(value) is not kind:
        raise TypeError(value)
    return value
