"""The page's files, state, pictures and actions over HTTP."""

from __future__ import annotations

import io
import json
import logging
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import msgspec
import segno
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route

from granny_cv.capture.cameras import NoCameraError, list_cameras
from granny_cv.capture.frames import decode_frame
from granny_cv.capture.held_photo import to_jpeg
from granny_cv.capture.photos import decode_photo
from granny_cv.capture.pushed import BROWSER, PHONE
from granny_cv.errors import GrannyError, Message, in_language
from granny_cv.language.catalogue import LANGUAGES, catalogue
from granny_cv.language.recordable import recordable_calls
from granny_cv.referee.state import Stale
from granny_cv.session.main_loop import LONGEST_WAIT
from granny_cv.session.play import App
from granny_cv.session.refusal import Refusal, refused_as
from granny_cv.session.set_up import take_picture
from granny_cv.storage.log import log_path
from granny_cv.storage.recordings import delete_recording, recordings, save_recording
from granny_cv.web.http.actions import decode, perform
from granny_cv.web.http.guard import is_from_phone
from granny_cv.web.http.listeners import Listeners
from granny_cv.web.http.public_routes import public_routes
from granny_cv.web.http.senders import LARGEST_FRAME, MOST_FRAME_PIXELS, Senders
from granny_cv.web.http.uploads import LARGEST_PHOTO, LONGEST_SIDE, Uploads

_LARGEST_ACTION = 64_000
_LARGEST_RECORDING = 1_200_000
_STATUS = {"stale": 409, "timed-out": 408, "not-the-camera": 409, "another-sender": 409, "too-frequent": 429}
_STATIC = Path(__file__).parents[1] / "static"
# Set here, since Windows may call a script plain text, which blanks the page.
_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
    ".woff2": "font/woff2",
}


class _Switch(msgspec.Struct):
    on: bool


def make_site(app: App, listeners: Listeners) -> Starlette:
    site = _Site(app, listeners)
    routes = [
        Route("/", site.file),
        Route("/camera", partial(site.file, name="camera.html")),
        Route("/tv", partial(site.file, name="tv.html")),
        Route("/buzzer", partial(site.file, name="buzzer.html")),
        *public_routes(app, site.uploads),
        Route(
            "/voice/{call}",
            site.recording,
            methods=["GET", "POST", "DELETE"],
            max_body_size=_LARGEST_RECORDING,
        ),
        Route("/api/clock", _clock),
        Route("/static/{name:path}", site.file),
        Route("/live.jpg", site.live),
        Route("/photos/{name}", site.photo),
        Route("/phone.svg", site.qr_code),
        Route("/api/state", site.next_state),
        Route("/api/words", site.words),
        Route("/api/cameras", site.cameras),
        Route("/api/photo", site.upload, methods=["POST"], max_body_size=LARGEST_PHOTO),
        Route("/api/frame", site.frame, methods=["POST"], max_body_size=LARGEST_FRAME),
        Route("/api/{action}", site.action, methods=["POST"], max_body_size=_LARGEST_ACTION),
    ]
    return Starlette(
        routes=routes, exception_handlers={GrannyError: site.refuse, ClientDisconnect: site.refuse}
    )


class _Site:
    def __init__(self, app: App, listeners: Listeners) -> None:
        self._app, self._owner = app, app.owner
        self.uploads = Uploads(lambda: app.owner.closing)
        self._listeners, self._senders = listeners, Senders()
        files = (path for path in _STATIC.rglob("*") if path.suffix in _TYPES)
        self._files = {path.relative_to(_STATIC).as_posix(): path for path in files}

    def file(self, request: Request, name: str = "index.html") -> Response:
        path = self._files.get(request.path_params.get("name", name))
        if not path:
            raise HTTPException(404)
        # Without a short life in the cache, every redrawn icon would fetch the drawings again.
        headers = {"Cache-Control": "private, max-age=600"} if path.suffix in (".svg", ".woff2") else None
        return Response(path.read_bytes(), media_type=_TYPES[path.suffix], headers=headers)

    def live(self, request: Request) -> Response:
        feed = self._app.camera.feed
        if not feed or feed.image is None:
            return Response(status_code=204)
        width = {"320": 320, "640": 640}.get(request.query_params.get("width", ""), 960)
        return Response(to_jpeg(feed.image, quality=80, width=width), media_type="image/jpeg")

    def photo(self, request: Request) -> Response:
        if not (photo := self._owner.snapshot.photos.get(request.url.path)):
            raise HTTPException(404)
        return Response(photo.jpeg, media_type="image/jpeg")

    def words(self, _: Request) -> Response:
        return _json({language: catalogue(language)["page"] for language in LANGUAGES})

    def qr_code(self, request: Request) -> Response:
        path = next((f"/{name}" for name in ("camera", "buzzer") if name in request.query_params), "/")
        if not (link := self._listeners.home_link(path)):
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
        version, seen = self._owner.snapshot.version, request.query_params
        if (seen.get("run"), seen.get("after")) == (self._owner.run, str(version)):
            await self._owner.wait(version, LONGEST_WAIT)
        return self._state(request)

    async def upload(self, request: Request) -> Response:
        async with self.uploads.held(request) as data:
            await _in_background(lambda: self.uploads.decoder.submit(self._read_photo, data).result())
        return self._state(request)

    async def frame(self, request: Request) -> Response:
        """A JPEG, or nothing to say that the last one still holds. The answer may ask for a new one."""
        feed = self._app.camera.feed
        if not (feed and feed.pushed and feed.name == (PHONE if is_from_phone(request) else BROWSER)):
            raise Refusal("not-the-camera")
        jpeg = await self.uploads.body(request, "image/jpeg")
        self._senders.admit(request.query_params.get("sender", ""))
        image = await run_in_threadpool(decode_frame, jpeg, MOST_FRAME_PIXELS) if jpeg else None
        if jpeg and image is None:
            raise Refusal("bad-request")
        return _json({"wantsPicture": not feed.pushed.push(image)})

    async def action(self, request: Request) -> Response:
        await _in_background(self._perform, request, await self.uploads.body(request, "application/json"))
        return self._state(request)

    async def recording(self, request: Request) -> Response:
        call, language = request.path_params["call"], self._owner.snapshot.view["language"]
        if call not in recordable_calls(language):
            raise HTTPException(404)
        if request.method == "DELETE":
            await _in_background(delete_recording, call, language)
        elif request.method == "POST":
            sound = await self.uploads.body(request, "audio/wav")
            await _in_background(save_recording, call, language, sound)
        elif path := recordings(language).get(call):
            return Response(path.read_bytes(), media_type="audio/wav")
        else:
            raise HTTPException(404)
        await run_in_threadpool(self._owner.ask, lambda: None)
        return self._state(request)

    def refuse(self, _: Request, error: Exception) -> Response:
        if not isinstance(error, Refusal):
            detail = error.message if isinstance(error, GrannyError) else ""
            error = Refusal("stale" if isinstance(error, Stale) else "failed", detail)
        words = in_language(error, self._owner.snapshot.view["language"])
        response = _json({"code": error.code, "detail": words, **error.blanks}, _STATUS.get(error.code, 400))
        if error.code == "timed-out":
            response.headers["Connection"] = "close"
        return response

    def _read_photo(self, data: bytes) -> None:
        with refused_as("photo"):
            image = decode_photo(data, longest=LONGEST_SIDE)
        take_picture(self._app, image, uploaded=True)

    def _perform(self, request: Request, body: bytes) -> None:
        if (action := request.path_params["action"]) != "home-network":
            perform(self._app, action, body, from_phone=is_from_phone(request))
            return
        with refused_as("home-network"):
            self._listeners.set_home_network(decode(body, _Switch).on)
        self._owner.refresh()

    def _state(self, request: Request) -> Response:
        snapshot = self._owner.snapshot
        server = {"run": self._owner.run, "version": snapshot.version, "largestPhoto": LARGEST_PHOTO}
        phone = {"phone": self._listeners.phone_link, "onPhone": is_from_phone(request)}
        phone["phoneCamera"] = self._listeners.home_link("/camera", encrypted=True)
        return _json({**snapshot.view, **server, **phone})


async def _clock(_: Request) -> Response:
    return _json(time.monotonic())


async def _in_background(job: Callable[..., None], *arguments: object) -> None:
    try:
        await run_in_threadpool(job, *arguments)
    except GrannyError:
        raise
    except Exception:
        logging.exception("A request failed")
        raise Refusal("failed", Message("see-the-log", path=log_path())) from None


def _json(content: Any, status: int = 200) -> Response:
    return Response(json.dumps(content), status, media_type="application/json")
