"""What the page can ask for during play."""

from __future__ import annotations

import time
from dataclasses import replace
from typing import Annotated

from msgspec import Meta

from granny_cv.game.buzzes import Buzz
from granny_cv.game.practice import Guess
from granny_cv.game.rolls import Version, entered_reading
from granny_cv.game.rounds import APPLE, FEWEST_TO_RACE, Seat, Setup, as_it_looks
from granny_cv.reading import EDGE
from granny_cv.referee import events
from granny_cv.referee.state import Stale
from granny_cv.session import set_up_steps
from granny_cv.session.play import Session
from granny_cv.session.refusal import refused_as
from granny_cv.web.http.actions import Actions, require

_OLDEST_PRESS = 5.0  # seconds
_LARGEST_COUNT = 999
Seconds = Annotated[float, Meta(ge=0, le=_OLDEST_PRESS)]

actions = Actions()
actions.event("show", events.Show)
actions.event("reveal", events.Reveal)
actions.event("answer", events.Answer)
actions.event("count-aloud", events.CountAloud)
actions.event("count-step", events.CountStep)
actions.event("recount", events.Recount)
actions.event("remove", events.Remove)
actions.event("repeat", events.Repeat)
actions.event("undo-change", events.UndoChange)
actions.event("nudge", events.Choose)
actions.event("swap", events.AnswerSwap)
actions.event("shout", events.Mark)
actions.event("decide", events.Decide)
actions.event("judge", events.Judge)
actions.event("recap", events.ShowRecap)
actions.event("unmark", events.Unmark)
actions.event("nobody", events.Nobody)
actions.event("undo", events.Undo)
actions.event("end-game", events.EndGame)
actions.event("bring-back", events.BringBack)


@actions.handler("key")
def _key(
    session: Session,
    *,
    key: Annotated[str, Meta(min_length=1, max_length=20)],
    ago: Seconds,
    device: str,
    clock: tuple[float, Seconds] | None,
    seen: str | None = None,
) -> None:
    """`clock` is the page's reckoning of our clock at the press, and its slack, if it keeps time."""
    at, slack = clock or (time.monotonic() - ago, 0.0)
    session.press(events.Key(key, at, slack, device, seen))


@actions.handler("counted")
def _counted(session: Session, *, roll: str, revision: int, guess: Guess) -> None:
    require(0 <= guess.wholes <= _LARGEST_COUNT)
    session.send(events.Counted(roll, revision, guess.call))


@actions.handler("buzz")
def _buzz(
    session: Session, *, player: Annotated[int, Meta(ge=0)], at: float, slack: Seconds, device: str
) -> None:
    now = time.monotonic()
    if not now - _OLDEST_PRESS <= at <= now + slack:
        raise Stale
    session.press(Buzz(player, at, slack, device))


@actions.handler("rename")
def _rename(session: Session, *, roll: str, revision: int, piece: int, label: str) -> None:
    require(label in (*session.faces, EDGE))
    session.send(events.Rename(roll, revision, piece, label))


@actions.handler("add")
def _add(session: Session, *, roll: str, revision: int, label: str, at: tuple[float, float] | None) -> None:
    require(label in session.faces)
    session.send(events.Add(roll, revision, label, at))


@actions.handler("enter")
def _enter(
    session: Session, *, id: Annotated[str, Meta(pattern="^[0-9a-z]{1,32}$")], labels: list[str]
) -> None:
    """With the same `id`, a second request adds nothing."""
    count = session.profile.piece_count
    require(len(labels) == count and set(labels) <= set(session.faces))
    set_up_steps.leave_the_first_screen(session)
    reading = replace(
        entered_reading(labels, count), inventory=tuple((session.profile.inventory or {}).items())
    )
    session.send(events.Seen(id, Version(reading, "hand")))


@actions.handler("new-game")
def _new_game(
    session: Session,
    *,
    players: list[str],
    seats: tuple[Seat, ...],
    goal: int,
    take_turns: bool,
    penalty: bool,
    revision: int,
) -> None:
    with refused_as("players"):
        names = tuple(map(as_it_looks, players))
        take_turns = take_turns or len(names) < FEWEST_TO_RACE
        setup = Setup(names, goal * APPLE, take_turns, penalty or not take_turns, seats[: len(players)])
    session.send(events.NewGame(setup, revision))
    session.remember_players(setup)


@actions.handler("play-again")
def _play_again(session: Session, *, revision: int) -> None:
    if game := session.state.ledger.game:
        session.send(events.NewGame(game.match.setup, revision))


@actions.handler("dismiss")
def _dismiss(session: Session, *, code: str) -> None:
    session.notices.dismiss(code)


@actions.handler("demo", slow=True)
def _demo(session: Session, *, on: bool) -> None:
    set_up_steps.set_demo(session, on)


@actions.handler("demo-next")
def _demo_next(session: Session) -> None:
    if session.camera.feed:
        session.camera.feed.resume()
