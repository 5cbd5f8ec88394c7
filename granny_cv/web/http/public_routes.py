"""The routes that other programs may rely on. docs/events.md describes them."""

from __future__ import annotations

import time
from functools import partial
from typing import Annotated

import msgspec
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from granny_cv.game.buzzes import Buzz
from granny_cv.referee.events import Ask, Event, Score
from granny_cv.session.refusal import Refusal
from granny_cv.web.http.guard import is_allowed
from granny_cv.web.http.publisher import LONGEST_WAIT
from granny_cv.web.http.site import Site, decode, in_background

_UNKNOWN_DELAY = 0.05  # seconds either way, for a buzzer that does not share our clock
Player = Annotated[int, msgspec.Meta(ge=1, le=6)]


class _Press(msgspec.Struct, forbid_unknown_fields=True):
    player: Player | None = None


class _Buzz(msgspec.Struct, forbid_unknown_fields=True):
    player: Player


def public_routes(site: Site) -> list[Route]:
    session, publisher, uploads = site.session, site.publisher, site.uploads

    async def events(request: Request) -> Response:
        given = request.query_params.get("after")
        if given is not None and not (given.isdecimal() and len(given) < 10):
            raise Refusal("bad-request")
        is_ours = given is not None and request.query_params.get("run", publisher.run) == publisher.run
        after, until = int(given or 0) if is_ours else 0, time.monotonic() + LONGEST_WAIT * is_ours
        while True:
            snapshot = publisher.snapshot
            last = snapshot.events[-1]["id"] if snapshot.events else 0
            is_over = publisher.closing or time.monotonic() >= until or not is_allowed(request)
            if last != after or is_over:
                new = [one for one in snapshot.events if one["id"] > after or after > last]
                return JSONResponse({"run": publisher.run, "last": last, "events": new})
            await publisher.wait(snapshot.version, until - time.monotonic())

    async def press(request: Request) -> Response:
        player = decode(await uploads.body(request, "application/json") or b"{}", _Press).player
        return await send(Score(player - 1) if player else Ask())

    async def buzz(request: Request) -> Response:
        at, player = time.monotonic(), decode(await uploads.body(request, "application/json"), _Buzz).player
        return await send(Buzz(player - 1, at, _UNKNOWN_DELAY, f"buzzer-{player}"))

    async def send(event: Event) -> Response:
        await in_background(session.loop.call, partial(session.press, event))
        return Response(status_code=204)

    return [
        Route("/v1/events", events),
        Route("/v1/press", press, methods=["POST"], max_body_size=1000),
        Route("/v1/buzz", buzz, methods=["POST"], max_body_size=1000),
    ]
