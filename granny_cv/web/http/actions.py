"""What the page can ask for, by name. Each request is a JSON object, checked against its handler's type."""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Annotated, Any, Literal, TypeVar, get_type_hints

import msgspec
from msgspec import Meta, defstruct

from granny_cv.capture.addresses import is_address
from granny_cv.capture.cameras import list_cameras
from granny_cv.capture.pushed import PUSHED
from granny_cv.game.buzzes import Buzz
from granny_cv.game.faces import PICTURES, PIECE_COUNT
from granny_cv.game.rolls import Version, entered_reading
from granny_cv.game.rounds import APPLE, Seat, Setup, as_it_looks
from granny_cv.language.catalogue import phrase
from granny_cv.reading import EDGE
from granny_cv.referee import events
from granny_cv.referee.state import Stale
from granny_cv.referee.table_watch import new_id
from granny_cv.session import set_up
from granny_cv.session.first_run import FirstRun
from granny_cv.session.play import App
from granny_cv.session.refusal import Refusal, refused_as
from granny_cv.session.spoken_steps import refusal_words
from granny_cv.storage.camera_settings import with_camera
from granny_cv.storage.house_rules import with_value
from granny_cv.vision.calibration import Marks

T = TypeVar("T")
Handler = Callable[..., None]
PageSetting = Literal["mode", "delay", "rules", "language", "mirror", "area", "chime", "show", "buzzers"]

_OLDEST_BUZZ = 5.0  # seconds

# These requests are the referee's own events.
_EVENTS: dict[str, type[events.Event]] = {
    "reveal": events.Reveal,
    "ask": events.Ask,
    "answer": events.Answer,
    "count-aloud": events.CountAloud,
    "recount": events.Recount,
    "rename": events.Rename,
    "remove": events.Remove,
    "add": events.Add,
    "repeat": events.Repeat,
    "undo-change": events.UndoChange,
    "nudge": events.Choose,
    "swap": events.AnswerSwap,
    "shout": events.Mark,
    "unmark": events.Unmark,
    "nobody": events.Nobody,
    "undo": events.Undo,
    "end-game": events.EndGame,
}
_HANDLERS: dict[str, tuple[Handler, type[msgspec.Struct], bool]] = {}  # with its values, and if it is slow


def perform(app: App, name: str, body: bytes, *, from_phone: bool) -> None:
    if name in _EVENTS:
        app.owner.ask(partial(_send, app, decode(body, _EVENTS[name])))
    elif name in _HANDLERS:
        handler, kind, is_slow = _HANDLERS[name]
        values = msgspec.structs.asdict(decode(body, kind))
        if from_phone and name == "camera" and is_address(values["source"].strip()):
            raise Refusal("address-on-phone")  # it could make this computer fetch anything
        job = partial(handler, app, **values)
        job() if is_slow else app.owner.ask(job)
    else:
        raise Refusal("bad-request")


def decode(body: bytes, kind: type[T]) -> T:
    try:
        return msgspec.json.decode(body, type=kind)
    except (ValueError, RecursionError, msgspec.MsgspecError) as error:
        raise Refusal("bad-request", str(error)) from None


def _action(name: str, *, slow: bool = False) -> Callable[[Handler], Handler]:
    """The handler's keyword arguments are the request's values. A slow one runs outside the owner."""

    def register(handler: Handler) -> Handler:
        hints, defaults = get_type_hints(handler, include_extras=True), handler.__kwdefaults__ or {}
        keys = [key for key in hints if key not in ("app", "return")]
        fields = [(key, hints[key], defaults.get(key, msgspec.NODEFAULT)) for key in keys]
        _HANDLERS[name] = handler, defstruct(handler.__name__, fields, kw_only=True), slow
        return handler

    return register


def _send(app: App, event: events.Event) -> None:
    if isinstance(event, events.Rename | events.Add):
        _require(event.label in app.faces or (event.label == EDGE and isinstance(event, events.Rename)))
    app.send(event)


def _require(condition: bool) -> None:
    if not condition:
        raise Refusal("bad-request")


def _first_run(app: App, *steps: str) -> FirstRun:
    if not app.first_run or app.first_run.step not in steps:
        raise Stale
    return app.first_run


@_action("enter")
def _enter(app: App, *, labels: list[str], id: Annotated[str, Meta(pattern="^[0-9a-z]{0,32}$")] = "") -> None:
    """With the same `id`, a second request adds nothing."""
    count = app.profile.piece_count
    _require(len(labels) == count and set(labels) <= set(app.faces))
    app.send(events.Seen(id or new_id(), Version(entered_reading(labels, count), "hand")))


@_action("new-game")
def _new_game(
    app: App,
    *,
    players: list[str],
    goal: int,
    take_turns: bool,
    penalty: bool,
    revision: int | None = None,
    seats: tuple[Seat, ...] = (),
) -> None:
    with refused_as("players"):
        setup = Setup(
            tuple(map(as_it_looks, players)), goal * APPLE, take_turns, penalty, seats[: len(players)]
        )
    app.send(events.NewGame(setup, revision))
    app.remember_players(setup)


@_action("buzz")
def _buzz(app: App, *, player: int, at: float, slack: float, device: str) -> None:
    """`at` is the page's reckoning of our clock."""
    now = time.monotonic()
    if not now - _OLDEST_BUZZ <= at <= now + slack:
        raise Stale
    app.send(Buzz(player, at, max(slack, 0), device))


@_action("face-value")
def _face_value(app: App, *, label: str, halves: Annotated[int, Meta(ge=-160, le=160)]) -> None:
    _require(label in (*app.faces, *app.profile.labels))
    with refused_as("house-rules"):
        text = with_value(app.preferences.house_text, label, halves)
    _house_rules(app, text=text)


@_action("settings")
def _settings(app: App, *, changes: dict[PageSetting, Any]) -> None:
    app.preferences.change({str(name): value for name, value in changes.items()})
    app.arrange()


@_action("house-rules")
def _house_rules(app: App, *, text: str) -> None:
    app.preferences.set_house_rules(text)
    app.arrange()


@_action("sound-test")
def _sound_test(app: App) -> None:
    app.say(phrase("sound-test", app.state.language))


@_action("dismiss")
def _dismiss(app: App, *, code: str) -> None:
    app.notices.dismiss(code)


@_action("camera", slow=True)
def _camera(app: App, *, source: str) -> None:
    """A camera, a stream, or "" for none. Never a file: a page could then browse this computer."""
    _require(source.isprintable())
    source = source.strip()
    is_stream = is_address(source) and source.lower().startswith(("http", "rtsp"))
    with refused_as("camera"):
        if (
            source
            and not is_stream
            and source not in PUSHED
            and source not in [camera.source for camera in list_cameras()]
        ):
            raise Refusal("address")
    chosen = msgspec.to_builtins(with_camera(app.preferences.kept_settings, source))
    changes = {name: chosen[name] for name in ("camera", "mirror", "area")}
    app.owner.ask(partial(_settings, app, changes=changes))


@_action("demo", slow=True)
def _demo(app: App, *, on: bool) -> None:
    set_up.set_demo(app, on)


@_action("demo-next")
def _demo_next(app: App) -> None:
    if app.camera.feed:
        app.camera.feed.resume()


@_action("set-up")
def _set_up(app: App, *, step: Literal["camera", "faces", "area", "test"]) -> None:
    """These steps need nothing from an earlier one."""
    set_up.go_to(app, step)


@_action("finish-set-up")
def _finish_set_up(app: App) -> None:
    set_up.finish(app)


@_action("cancel-set-up")
def _cancel_set_up(app: App) -> None:
    set_up.cancel(app)


@_action("piece-count")
def _piece_count(app: App, *, count: int) -> None:
    _require(len(PICTURES) <= count <= PIECE_COUNT)
    app.go_on_with(replace(_first_run(app, "faces"), count=count))


@_action("snap", slow=True)
def _snap(app: App) -> None:
    feed = app.camera.feed
    if not feed or feed.trouble or feed.image is None:
        raise Refusal("camera")
    try:
        set_up.take_picture(app, feed.image, uploaded=False)
    except Refusal as refusal:
        count = app.first_run.count if app.first_run else PIECE_COUNT
        app.owner.tell(
            partial(app.say, refusal_words(refusal.code, app.state.language, count=count, **refusal.blanks))
        )
        raise


@_action("mark-piece", slow=True)
def _mark_piece(app: App, *, x: float, y: float) -> None:
    set_up.mark(app, Marks(missed=((x, y),)))


@_action("unmark-piece", slow=True)
def _unmark_piece(app: App, *, x: float, y: float) -> None:
    set_up.mark(app, Marks(mistaken=((x, y),)))


@_action("use-marks", slow=True)
def _use_marks(app: App) -> None:
    set_up.use_marks(app)


@_action("drop-marks")
def _drop_marks(app: App) -> None:
    app.go_on_with(replace(_first_run(app, "faces", "domes"), mending=None))


@_action("name")
def _name(app: App, *, label: str, piece: int) -> None:
    run = _first_run(app, "names", "domes")
    if label == run.asking:  # else it was sent twice
        app.go_on_with(run.answering(piece))


@_action("lost")
def _lost(app: App, *, label: str | None = None) -> None:
    run = _first_run(app, "names", "domes")
    if label in (None, run.asking):
        app.go_on_with(run.answering(None))


@_action("unname")
def _unname(app: App, *, answered: int | None = None) -> None:
    run = _first_run(app, "faces", "names", "domes")
    if run.step != "faces" and answered in (None, len(run.answers)):
        app.go_on_with(run.unanswering())
