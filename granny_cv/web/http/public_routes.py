"""The routes that other programs may rely on. docs/events.md describes them."""

from __future__ import annotations

import time
from functools import partial
from typing import Annotated

import msgspec
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from granny_cv.game.buzzes import Buzz
from granny_cv.referee.events import Ask, Event
from granny_cv.session.main_loop import LONGEST_WAIT
from granny_cv.session.play import App
from granny_cv.session.refusal import Refusal
from granny_cv.web.http.actions import decode
from granny_cv.web.http.uploads import Uploads

_UNKNOWN_DELAY = 0.05  # seconds either way, for a buzzer that does not share our clock
Player = Annotated[int, msgspec.Meta(ge=1, le=6)]


class _Press(msgspec.Struct, forbid_unknown_fields=True):
    player: Player | None = None


class _Buzz(msgspec.Struct, forbid_unknown_fields=True):
    player: Player


def public_routes(app: App, uploads: Uploads) -> list[Route]:
    async def events(request: Request) -> Response:
        owner, given = app.owner, request.query_params.get("after")
        if given is not None and not (given.isdecimal() and len(given) < 10):
            raise Refusal("bad-request")
        is_ours = given is not None and request.query_params.get("run", owner.run) == owner.run
        after, until = int(given or 0) if is_ours else 0, time.monotonic() + LONGEST_WAIT * is_ours
        while True:
            snapshot = owner.snapshot
            last = snapshot.happenings[-1]["id"] if snapshot.happenings else 0
            if last != after or owner.closing or time.monotonic() >= until:
                new = [one for one in snapshot.happenings if one["id"] > after or after > last]
                return JSONResponse({"run": owner.run, "last": last, "events": new})
            await owner.wait(snapshot.version, until - time.monotonic())

    async def press(request: Request) -> Response:
        player = decode(await uploads.body(request, "application/json") or b"{}", _Press).player
        return await send(Ask(player and player - 1))

    async def buzz(request: Request) -> Response:
        at, player = time.monotonic(), decode(await uploads.body(request, "application/json"), _Buzz).player
        return await send(Buzz(player - 1, at, _UNKNOWN_DELAY, f"buzzer-{player}"))

    async def send(event: Event) -> Response:
        await run_in_threadpool(app.owner.ask, partial(app.send, event))
        return Response(status_code=204)

    return [
        Route("/v1/events", events),
        Route("/v1/press", press, methods=["POST"], max_body_size=1000),
        Route("/v1/buzz", buzz, methods=["POST"], max_body_size=1000),
    ]
