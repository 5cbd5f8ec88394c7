"""What the page can ask for, by name. Each request is a JSON object, checked here."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import asdict, replace
from functools import partial
from typing import Any, TypeVar

from granny_cv.camera_settings import with_camera
from granny_cv.capture.addresses import is_address
from granny_cv.capture.cameras import list_cameras
from granny_cv.game.faces import PICTURES, PIECE_COUNT
from granny_cv.game.rounds import APPLE, Setup
from granny_cv.reading import EDGE
from granny_cv.voice.phrases import phrase
from granny_cv.web.first_run import ENTRIES, FirstRun
from granny_cv.web.refusal import Refusal, refused_as
from granny_cv.web.roll import Roll, Version, laid_out
from granny_cv.web.table import Table

T = TypeVar("T")
Handler = Callable[["Order"], None]
_PAGE_SETTINGS = {"mode", "delay", "rules", "language", "mirror", "area"}
_MOST_PIECES = 64
_HANDLERS: dict[str, tuple[Handler, bool]] = {}  # each with whether it is slow


class Order:
    """One request's values."""

    def __init__(self, table: Table, values: object) -> None:
        if not isinstance(values, dict):
            raise Refusal("bad-request")
        self.table = table
        self.referee = table.referee
        self.values: dict[str, Any] = values

    def get(self, name: str, kind: type[T], check: Callable[[T], object] = lambda _: True) -> T:
        value = self.values.get(name)
        if kind is float and type(value) is int and abs(value) < 1e9:
            value = float(value)
        if type(value) is not kind or not check(value):
            raise Refusal("bad-request", f'"{name}" is missing or wrong.')
        return value

    def roll(self) -> Roll:
        roll = self.referee.find(self.get("roll", str))
        if not roll or self.values.get("revision", roll.revision) != roll.revision:
            raise Refusal("stale")
        return roll

    def piece(self, roll: Roll) -> int:
        return self.get("piece", int, lambda index: 0 <= index < len(roll.now.reading.pieces))

    def is_face(self, label: object) -> bool:
        return label in self.table.known_faces

    def first_run(self, *steps: str) -> FirstRun:
        if not self.table.first_run or self.table.first_run.step not in steps:
            raise Refusal("stale")
        return self.table.first_run

    def change(self, roll: Roll, version: Version) -> None:
        self.referee.change(roll, partial(roll.change, version))


def perform(table: Table, name: str, values: object) -> None:
    if name not in _HANDLERS:
        raise Refusal("bad-request")
    handler, is_slow = _HANDLERS[name]
    if is_slow:
        handler(Order(table, values))
    else:
        with table.changes.making():
            handler(Order(table, values))


def _action(name: str, *, slow: bool = False) -> Callable[[Handler], Handler]:
    """A slow action takes the lock itself, and only for a moment, so that the page stays alive."""

    def register(handler: Handler) -> Handler:
        _HANDLERS[name] = handler, slow
        return handler

    return register


@_action("reveal")
def _reveal(order: Order) -> None:
    order.referee.reveal(order.roll())


@_action("rename")
def _rename(order: Order) -> None:
    roll, label = order.roll(), order.get("label", str, lambda label: label == EDGE or order.is_face(label))
    order.change(roll, roll.now.renamed(order.piece(roll), label))


@_action("remove")
def _remove(order: Order) -> None:
    roll = order.roll()
    order.change(roll, roll.now.without(order.piece(roll)))


@_action("add")
def _add(order: Order) -> None:
    roll, at = order.roll(), None
    reading = roll.now.reading
    if len(reading.pieces) >= _MOST_PIECES:
        raise Refusal("bad-request")
    if "x" in order.values:
        x = order.get("x", float, lambda x: -1 <= x <= reading.width + 1)
        at = x, order.get("y", float, lambda y: -1 <= y <= reading.height + 1)
    order.change(roll, roll.now.adding(order.get("label", str, order.is_face), at))


@_action("repeat")
def _repeat(order: Order) -> None:
    roll = order.roll()
    if not roll.now.repeated:
        order.change(roll, replace(roll.now, repeated=True))


@_action("undo-change")
def _undo_change(order: Order) -> None:
    roll = order.roll()
    order.referee.change(roll, roll.undo)


@_action("nudge")
def _nudge(order: Order) -> None:
    roll, keep = order.roll(), order.get("keep", str, lambda keep: keep in ("before", "after", "both"))
    order.referee.settle_nudge(roll, keep)


@_action("enter")
def _enter(order: Order) -> None:
    count = order.table.learner.reader.profile.piece_count
    labels = order.get(
        "labels", list, lambda labels: len(labels) == count and all(map(order.is_face, labels))
    )
    order.referee.new_roll("hand", Version(laid_out(labels, count)), reveal=True)


@_action("new-game")
def _new_game(order: Order) -> None:
    names = order.get("players", list, lambda names: all(isinstance(name, str) for name in names))
    goal, turns, penalty = order.get("goal", int), order.get("take_turns", bool), order.get("penalty", bool)
    with refused_as("players"):
        setup = Setup(tuple(name.strip() for name in names), goal * APPLE, turns, penalty)
    order.referee.new_game(setup)


@_action("shout")
def _shout(order: Order) -> None:
    order.referee.shout(order.get("roll", str), order.get("player", int), order.get("right", bool))


@_action("nobody")
def _nobody(order: Order) -> None:
    order.referee.nobody(order.get("roll", str))


@_action("undo")
def _undo(order: Order) -> None:
    # Two people who tap Undo at once mean one step.
    if order.get("steps", int) == len(order.referee.scores.playing.events):
        order.referee.undo()


@_action("end-game")
def _end_game(order: Order) -> None:
    order.referee.scores.keep(None)


@_action("settings")
def _settings(order: Order) -> None:
    order.table.change_settings(order.get("changes", dict, lambda changes: changes.keys() <= _PAGE_SETTINGS))


@_action("house-rules")
def _house_rules(order: Order) -> None:
    order.table.preferences.set_house_rules(order.get("text", str))
    order.referee.follow_settings()


@_action("sound-test")
def _sound_test(order: Order) -> None:
    order.table.voice.say(phrase("sound-test", order.table.preferences.language))


@_action("dismiss")
def _dismiss(order: Order) -> None:
    order.table.changes.clear(order.get("code", str))


@_action("camera", slow=True)
def _camera(order: Order) -> None:
    """A listed camera, a stream, or "" for none. Never a file: a phone could then browse this computer."""
    source = order.get("source", str, str.isprintable).strip()
    is_stream = is_address(source) and source.lower().startswith(("http", "rtsp"))
    with refused_as("camera"):
        if source and not is_stream and source not in [camera.source for camera in list_cameras()]:
            raise Refusal("address")
    chosen = asdict(with_camera(order.table.preferences.settings, source))
    with order.table.changes.making():
        order.table.change_settings({name: chosen[name] for name in ("camera", "mirror", "area")})


@_action("demo", slow=True)
def _demo(order: Order) -> None:
    order.table.set_demo(order.get("on", bool))


@_action("demo-next")
def _demo_next(order: Order) -> None:
    if order.table.lookout.feed:
        order.table.lookout.feed.resume()


@_action("forget-play")
def _forget_play(order: Order) -> None:
    order.table.learner.forget_play()


@_action("set-up")
def _set_up(order: Order) -> None:
    order.table.go_to(order.get("step", str, lambda step: step in ENTRIES))


@_action("finish-set-up")
def _finish_set_up(order: Order) -> None:
    order.table.set_first_run(None)
    order.table.preferences.mark_set_up()


@_action("piece-count")
def _piece_count(order: Order) -> None:
    count = order.get("count", int, lambda count: len(PICTURES) <= count <= PIECE_COUNT)
    order.table.set_first_run(replace(order.first_run("faces"), count=count))


@_action("snap", slow=True)
def _snap(order: Order) -> None:
    feed = order.table.lookout.feed
    if not feed or feed.trouble or feed.image is None:
        raise Refusal("camera")
    order.table.take_picture(feed.image, uploaded=False)


@_action("name")
def _name(order: Order) -> None:
    run = order.first_run("names", "domes")
    if order.get("label", str) == run.asking:  # else it is a double tap
        order.table.set_first_run(run.answering(order.get("piece", int)))


@_action("lost")
def _lost(order: Order) -> None:
    order.table.set_first_run(order.first_run("names").answering(None))


@_action("unname")
def _unname(order: Order) -> None:
    order.table.set_first_run(order.first_run("names", "domes").unanswering())
