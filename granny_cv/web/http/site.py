"""What every route needs: the session, its snapshots, and the two kinds of answer."""

from __future__ import annotations

import logging
from collections.abc import Callable
from typing import TypeVar

import msgspec
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response

from granny_cv.errors import GrannyError, Message
from granny_cv.referee.state import Stale
from granny_cv.session.play import Session
from granny_cv.session.refusal import Refusal
from granny_cv.storage.log import log_path
from granny_cv.storage.profile_format import MOST_BYTES
from granny_cv.web.http.guard import is_from_phone
from granny_cv.web.http.home_network import HomeNetwork
from granny_cv.web.http.listeners import Listeners
from granny_cv.web.http.publisher import LONGEST_WAIT, Publisher
from granny_cv.web.http.uploads import LARGEST_PHOTO, Uploads
from granny_cv.web.views.connection import PageState

T = TypeVar("T")
_STATUS = {"stale": 409, "timed-out": 408, "not-the-camera": 409, "another-sender": 409, "too-frequent": 429}


class Site:
    def __init__(self, session: Session, listeners: Listeners) -> None:
        self.session, self.listeners = session, listeners
        self.publisher = Publisher(session)
        self.home = HomeNetwork(session, listeners)
        self.home.followers.append(self.publisher.refresh)
        self.uploads = Uploads(lambda: self.publisher.closing)

    @property
    def language(self) -> str:
        return self.publisher.snapshot.view.language

    async def wait_for_news(self, request: Request) -> None:
        """Not at all, unless the page says that it already has this version."""
        version, seen = self.publisher.snapshot.version, request.query_params
        if (seen.get("run"), seen.get("after")) == (self.publisher.run, str(version)):
            await self.publisher.wait(version, LONGEST_WAIT)

    def state(self, request: Request) -> Response:
        snapshot = self.publisher.snapshot
        state = PageState(
            **msgspec.structs.asdict(snapshot.view),
            run=self.publisher.run,
            version=snapshot.version,
            largest_photo=LARGEST_PHOTO,
            largest_set=MOST_BYTES,
            on_phone=is_from_phone(request),
            phones=self.home.view,
        )
        return json_response(state)

    def refuse(self, _: Request, error: Exception) -> Response:
        if not isinstance(error, Refusal):
            detail = error.message if isinstance(error, GrannyError) else ""
            error = Refusal("stale" if isinstance(error, Stale) else "failed", detail)
        words = {"code": error.code, "detail": error.message.in_language(self.language), **error.blanks}
        response = json_response(words, _STATUS.get(error.code, 400))
        if error.code == "timed-out":
            response.headers["Connection"] = "close"
        return response


async def in_background(job: Callable[..., T], *arguments: object) -> T:
    try:
        return await run_in_threadpool(job, *arguments)
    except GrannyError:
        raise
    except Exception:
        logging.exception("A request failed")
        raise Refusal("failed", Message("see-the-log", path=log_path())) from None


def decode(body: bytes, kind: type[T]) -> T:
    try:
        return msgspec.json.decode(body, type=kind)
    except (ValueError, RecursionError, msgspec.MsgspecError) as error:
        raise Refusal("bad-request", str(error)) from None


def download(data: bytes, name: str) -> Response:
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return Response(data, media_type="application/octet-stream", headers=headers)


def json_response(content: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(content), status, media_type="application/json")
