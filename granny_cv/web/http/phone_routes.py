"""What a phone sends as a camera or a buzzer, and the little that each is told."""

from __future__ import annotations

import time

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from granny_cv.capture.frames import decode_frame
from granny_cv.capture.pushed import BROWSER, PHONE
from granny_cv.session.refusal import Refusal
from granny_cv.web.http.actions import perform
from granny_cv.web.http.guard import is_from_phone
from granny_cv.web.http.pairing_routes import pairing_routes
from granny_cv.web.http.senders import LARGEST_FRAME, MOST_FRAME_PIXELS, Senders
from granny_cv.web.http.site import Site, in_background, json_response
from granny_cv.web.http.table_actions import actions
from granny_cv.web.views.phones import buzzer_state, camera_state


def phone_routes(site: Site) -> list[Route]:
    senders, publisher = Senders(), site.publisher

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

    async def for_camera(request: Request) -> Response:
        await site.wait_for_news(request)
        snapshot = publisher.snapshot
        return json_response(camera_state(snapshot.view, publisher.run, snapshot.version))

    async def for_buzzer(request: Request) -> Response:
        await site.wait_for_news(request)
        snapshot = publisher.snapshot
        return json_response(buzzer_state(snapshot.view, publisher.run, snapshot.version))

    async def buzz(request: Request) -> Response:
        body = await site.uploads.body(request, "application/json")
        await in_background(perform, site.session, actions["buzz"], body, is_from_phone(request))
        return Response(status_code=204)

    async def clock(_: Request) -> Response:
        return json_response(time.monotonic())

    return [
        *pairing_routes(site),
        Route("/api/camera/state", for_camera),
        Route("/api/frame", frame, methods=["POST"], max_body_size=LARGEST_FRAME),
        Route("/api/buzzer/state", for_buzzer),
        Route("/api/buzzer/buzz", buzz, methods=["POST"], max_body_size=1000),
        Route("/api/clock", clock),
    ]
