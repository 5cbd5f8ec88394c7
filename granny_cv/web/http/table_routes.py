"""The page's state, pictures and actions."""

from __future__ import annotations

from functools import partial

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from granny_cv.capture.cameras import NoCameraError, list_cameras
from granny_cv.capture.held_photo import to_jpeg
from granny_cv.capture.photos import decode_photo
from granny_cv.language.catalogue import LANGUAGES, catalogue
from granny_cv.session.refusal import refused_as
from granny_cv.session.set_up_steps import take_picture
from granny_cv.web.http import settings_actions, table_actions
from granny_cv.web.http.actions import perform
from granny_cv.web.http.guard import is_from_phone
from granny_cv.web.http.report_routes import report_routes
from granny_cv.web.http.settings_routes import settings_routes
from granny_cv.web.http.site import Site, in_background, json_response
from granny_cv.web.http.uploads import LARGEST_PHOTO, LONGEST_SIDE

_LARGEST_ACTION = 64_000
_ACTIONS = table_actions.actions | settings_actions.actions


def table_routes(site: Site) -> list[Route]:
    session, publisher, uploads = site.session, site.publisher, site.uploads

    async def next_state(request: Request) -> Response:
        await site.wait_for_news(request)
        return site.state(request)

    def live(request: Request) -> Response:
        feed = session.camera.feed
        if not feed or feed.image is None:
            return Response(status_code=204)
        width = {"320": 320, "640": 640}.get(request.query_params.get("width", ""), 960)
        return Response(to_jpeg(feed.image, quality=80, width=width), media_type="image/jpeg")

    def photo(request: Request) -> Response:
        if not (held := publisher.snapshot.photos.get(request.url.path)):
            raise HTTPException(404)
        return Response(held.jpeg, media_type="image/jpeg")

    async def upload(request: Request) -> Response:
        def read(data: bytes) -> None:
            with refused_as("photo"):
                image = decode_photo(data, longest=LONGEST_SIDE)
            take_picture(session, image, uploaded=True)

        async with uploads.held(request) as data:
            await in_background(lambda: uploads.decoder.submit(read, data).result())
        return site.state(request)

    async def action(request: Request) -> Response:
        name, body = request.path_params["action"], await uploads.body(request, "application/json")
        await in_background(partial(perform, session, _ACTIONS.get(name), body, is_from_phone(request)))
        return site.state(request)

    return [
        *settings_routes(site),
        *report_routes(site),
        Route("/live.jpg", live),
        Route("/photos/{name}", photo),
        Route("/api/state", next_state),
        Route("/api/words", _words),
        Route("/api/cameras", _cameras),
        Route("/api/photo", upload, methods=["POST"], max_body_size=LARGEST_PHOTO),
        Route("/api/{action}", action, methods=["POST"], max_body_size=_LARGEST_ACTION),
    ]


def _words(_: Request) -> Response:
    return json_response({language: catalogue(language)["page"] for language in LANGUAGES})


def _cameras(_: Request) -> Response:
    try:
        return json_response([{"name": camera.name, "source": camera.source} for camera in list_cameras()])
    except NoCameraError:
        return json_response([])
