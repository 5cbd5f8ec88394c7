"""The page's files, state, pictures and actions over HTTP."""

from __future__ import annotations

import io
import json
from pathlib import Path
from typing import Any

import segno
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route

from granny_cv.capture.cameras import NoCameraError, list_cameras
from granny_cv.capture.photos import decode_photo
from granny_cv.errors import GrannyError
from granny_cv.web.actions import Order, perform
from granny_cv.web.guard import cookie
from granny_cv.web.listeners import Listeners
from granny_cv.web.photo import Photo, to_jpeg
from granny_cv.web.refusal import Refusal, refused_as
from granny_cv.web.table import Table
from granny_cv.web.view import view

LARGEST_PHOTO = 40_000_000
_LARGEST_ACTION = 64_000
_LONGEST_WAIT = 20  # seconds
_STATIC = Path(__file__).parent / "static"
# Set here, since Windows may call a script plain text, which blanks the page.
_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
    ".woff2": "font/woff2",
}


def make_app(table: Table, listeners: Listeners) -> Starlette:
    site = _Site(table, listeners)
    routes = [
        Route("/", site.file),
        Route("/static/{name:path}", site.file),
        Route("/live.jpg", site.live),
        Route("/photos/{name}", site.photo),
        Route("/phone.svg", site.qr_code),
        Route("/api/state", site.next_state),
        Route("/api/cameras", site.cameras),
        Route("/api/photo", site.upload, methods=["POST"], max_body_size=LARGEST_PHOTO),
        Route("/api/{action}", site.action, methods=["POST"], max_body_size=_LARGEST_ACTION),
    ]
    return Starlette(routes=routes, exception_handlers={GrannyError: _refuse, ClientDisconnect: _refuse})


class _Site:
    def __init__(self, table: Table, listeners: Listeners) -> None:
        self._table = table
        self._listeners = listeners
        files = (path for path in _STATIC.rglob("*") if path.suffix in _TYPES)
        self._files = {path.relative_to(_STATIC).as_posix(): path for path in files}

    def file(self, request: Request) -> Response:
        path = self._files.get(request.path_params.get("name", "index.html"))
        if not path:
            raise HTTPException(404)
        # Without a short life in the cache, every redrawn icon would fetch the drawings again.
        headers = {"Cache-Control": "private, max-age=600"} if path.suffix in (".svg", ".woff2") else None
        return Response(path.read_bytes(), media_type=_TYPES[path.suffix], headers=headers)

    def live(self, request: Request) -> Response:
        feed = self._table.lookout.feed
        if not feed or feed.image is None:
            return Response(status_code=204)
        width = 320 if request.query_params.get("width") == "320" else 960
        return Response(to_jpeg(feed.image, quality=80, width=width), media_type="image/jpeg")

    def photo(self, request: Request) -> Response:
        with self._table.changes.lock:
            rolls, run = self._table.referee.rolls, self._table.first_run
            photos: list[Photo | None] = [run.photo if run else None]
            photos += [version.photo for roll in rolls for version in (roll.now, roll.nudged) if version]
        for photo in photos:
            if photo and photo.url == request.url.path:
                return Response(photo.jpeg, media_type="image/jpeg")
        raise HTTPException(404)

    def qr_code(self, _: Request) -> Response:
        if not (link := self._listeners.phone_link):
            raise HTTPException(404)
        drawing = io.BytesIO()
        segno.make_qr(link).save(drawing, kind="svg", light="white", omitsize=True)
        return Response(drawing.getvalue(), media_type="image/svg+xml")

    def cameras(self, _: Request) -> Response:
        try:
            return _json([{"name": camera.name, "source": camera.source} for camera in list_cameras()])
        except NoCameraError:
            return _json([])

    async def next_state(self, request: Request) -> Response:
        """At once, unless the page already has this version: then when it changes."""
        changes, seen = self._table.changes, request.query_params
        version = changes.version
        if (seen.get("run"), seen.get("after")) == (changes.run, str(version)):
            await changes.wait(version, _LONGEST_WAIT)
        return await run_in_threadpool(self._state)

    async def upload(self, request: Request) -> Response:
        return await run_in_threadpool(self._read_photo, await request.body())

    async def action(self, request: Request) -> Response:
        # A form on another site cannot send this type, whatever its browser does about Origin.
        if not request.headers.get("content-type", "").startswith("application/json"):
            raise Refusal("bad-request")
        try:
            values = json.loads(await request.body())
        except (ValueError, RecursionError):
            raise Refusal("bad-request") from None
        return await run_in_threadpool(self._perform, request.path_params["action"], values)

    def _read_photo(self, data: bytes) -> Response:
        with refused_as("photo"):
            image = decode_photo(data)
        self._table.take_picture(image, uploaded=True)
        return self._state()

    def _perform(self, action: str, values: object) -> Response:
        if action != "home-network":
            perform(self._table, action, values)
            return self._state()
        with refused_as("home-network"):
            self._listeners.set_home_network(Order(self._table, values).get("on", bool))
        self._table.changes.made()
        response = self._state()
        if token := self._listeners.token:  # the page that switched it on needs the token too
            response.headers.append("Set-Cookie", cookie(token))
        return response

    def _state(self) -> Response:
        with self._table.changes.lock:
            state = view(self._table)
        return _json(state | {"phone": self._listeners.phone_link, "largestPhoto": LARGEST_PHOTO})


def _refuse(_: Request, error: Exception) -> Response:
    refusal = error if isinstance(error, Refusal) else Refusal("failed", str(error))
    status = 409 if refusal.code == "stale" else 400
    return _json({"code": refusal.code, "detail": str(refusal), **refusal.blanks}, status)


def _json(content: Any, status: int = 200) -> Response:
    return Response(json.dumps(content), status, media_type="application/json")
