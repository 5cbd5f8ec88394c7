"""Letting phones in, and what they send."""

from __future__ import annotations

import io
import time

import msgspec
import segno
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from granny_cv.capture.frames import decode_frame
from granny_cv.capture.pushed import BROWSER, PHONE
from granny_cv.session.refusal import Refusal, refused_as
from granny_cv.web.http.guard import is_from_phone
from granny_cv.web.http.senders import LARGEST_FRAME, MOST_FRAME_PIXELS, Senders
from granny_cv.web.http.site import Site, decode, in_background, json_response


class _Switch(msgspec.Struct):
    on: bool


def phone_routes(site: Site) -> list[Route]:
    senders = Senders()

    def qr_code(request: Request) -> Response:
        path = next((f"/{name}" for name in ("camera", "buzzer") if name in request.query_params), "/")
        if not (link := site.listeners.home_link(path)):
            raise HTTPException(404)
        drawing = io.BytesIO()
        segno.make_qr(link).save(drawing, kind="svg", light="white", omitsize=True)
        return Response(drawing.getvalue(), media_type="image/svg+xml")

    async def frame(request: Request) -> Response:
        """A JPEG, or nothing to say that the last one still holds. The answer may ask for a new one."""
        feed = site.session.camera.feed
        if not (feed and feed.pushed and feed.name == (PHONE if is_from_phone(request) else BROWSER)):
            raise Refusal("not-the-camera")
        jpeg = await site.uploads.body(request, "image/jpeg")
        senders.admit(request.query_params.get("sender", ""))
        image = await run_in_threadpool(decode_frame, jpeg, MOST_FRAME_PIXELS) if jpeg else None
        if jpeg and image is None:
            raise Refusal("bad-request")
        return json_response({"wantsPicture": not feed.pushed.push(image)})

    async def home_network(request: Request) -> Response:
        switch = decode(await site.uploads.body(request, "application/json"), _Switch)
        with refused_as("home-network"):
            await in_background(site.listeners.set_home_network, switch.on)
        await in_background(site.publisher.refresh)
        return site.state(request)

    async def clock(_: Request) -> Response:
        return json_response(time.monotonic())

    return [
        Route("/phone.svg", qr_code),
        Route("/api/clock", clock),
        Route("/api/frame", frame, methods=["POST"], max_body_size=LARGEST_FRAME),
        Route("/api/home-network", home_network, methods=["POST"], max_body_size=1000),
    ]
