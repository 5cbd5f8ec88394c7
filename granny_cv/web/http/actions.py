"""What the page can ask for, by name. Each request is a JSON object, checked against its handler's type."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import get_type_hints

import msgspec

from granny_cv.referee.events import Event
from granny_cv.session.play import Session
from granny_cv.session.refusal import Refusal
from granny_cv.web.http.site import decode

Handler = Callable[..., None]


@dataclass(frozen=True)
class Action:
    """A slow one runs outside the main loop."""

    run: Callable[[Session, bytes, bool], None]
    is_slow: bool = False


class Actions(dict[str, Action]):
    def event(self, name: str, kind: type[Event]) -> None:
        """The request is the referee's own event."""
        self[name] = Action(lambda session, body, _: session.send(decode(body, kind)))

    def handler(self, name: str, *, slow: bool = False) -> Callable[[Handler], Handler]:
        """Its keyword arguments are the request's values, apart from `from_phone`."""

        def register(handler: Handler) -> Handler:
            hints, defaults = get_type_hints(handler, include_extras=True), handler.__kwdefaults__ or {}
            keys = [key for key in hints if key not in ("session", "from_phone", "return")]
            fields = [(key, hints[key], defaults.get(key, msgspec.NODEFAULT)) for key in keys]
            kind = msgspec.defstruct(handler.__name__, fields, kw_only=True)

            def run(session: Session, body: bytes, from_phone: bool) -> None:
                origin = {"from_phone": from_phone} if "from_phone" in hints else {}
                handler(session, **msgspec.structs.asdict(decode(body, kind)), **origin)

            self[name] = Action(run, slow)
            return handler

        return register


def perform(session: Session, action: Action | None, body: bytes, from_phone: bool) -> None:
    if not action:
        raise Refusal("bad-request")
    job = partial(action.run, session, body, from_phone)
    job() if action.is_slow else session.loop.call(job)


def require(condition: object) -> None:
    if not condition:
        raise Refusal("bad-request")
