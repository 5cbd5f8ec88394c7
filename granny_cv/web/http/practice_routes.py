"""Practice. Each request names its own roll, so nothing is kept, and the session is only read."""

from __future__ import annotations

import asyncio
import time
from random import Random
from typing import Annotated, TypeVar

import msgspec
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from granny_cv.game.faces import INVENTORY, piece_count
from granny_cv.game.practice import Guess, Level, faces_at, scattered, throw
from granny_cv.language.narration import seconds_to_read
from granny_cv.session.play import Session
from granny_cv.session.refusal import Refusal
from granny_cv.web.http.site import Site, decode, in_background, json_response
from granny_cv.web.views.practice import InForce, answer_view, question_view, sheet_view, words_about

T = TypeVar("T")
_ON_A_SHEET = 12
_BETWEEN_LISTENS = 0.05  # seconds
generator = Random()


class _Wanted(msgspec.Struct):
    level: Level
    pieces: Annotated[int, msgspec.Meta(ge=1)] | None = None  # at most
    labels: list[str] | None = None  # entered by hand


class _Answered(msgspec.Struct):
    labels: list[str]
    guess: Guess | None


class _Speech(msgspec.Struct):
    labels: list[str]
    text: str
    guess: Guess | None = None


def practice_routes(site: Site) -> list[Route]:
    async def read(request: Request, kind: type[T]) -> tuple[T, InForce]:
        body = decode(await site.uploads.body(request, "application/json"), kind)
        return body, await in_background(site.session.loop.call, lambda: _in_force(site.session))

    async def question(request: Request) -> Response:
        wanted, table = await read(request, _Wanted)
        if wanted.labels is None:
            level, labels = wanted.level, _thrown(wanted, table)
        else:
            level, labels = "pictures", _checked(wanted.labels, table)
        return json_response(question_view(scattered(labels, generator), level, wanted.pieces, table))

    async def answer(request: Request) -> Response:
        answered, table = await read(request, _Answered)
        return json_response(answer_view(_checked(answered.labels, table), answered.guess, table))

    async def sheet(request: Request) -> Response:
        wanted, table = await read(request, _Wanted)
        rolls = [scattered(_thrown(wanted, table), generator) for _ in range(_ON_A_SHEET)]
        return json_response(sheet_view(rolls, wanted.level, wanted.pieces, table))

    async def say(request: Request) -> Response:
        """Answers when the words have been heard or read, which sets the pace of counting."""
        speech, table = await read(request, _Speech)
        if speech.text not in words_about(_checked(speech.labels, table), speech.guess, table):
            raise Refusal("stale")
        voice, read_by = site.session.voice, time.monotonic() + seconds_to_read(speech.text)
        if voice.speaker:  # `session.say` would also show the words on the real table's screens
            voice.speaker.say(speech.text, table.language)
        while (voice.busy or time.monotonic() < read_by) and not site.publisher.closing:
            if await request.is_disconnected():
                break
            await asyncio.sleep(_BETWEEN_LISTENS)
        return json_response({})

    return [
        Route(f"/api/practice/{one.__name__}", one, methods=["POST"], max_body_size=10_000)
        for one in (question, answer, sheet, say)
    ]


def _in_force(session: Session) -> InForce:
    return InForce(session.state.rules, session.state.language, session.profile.inventory or INVENTORY)


def _thrown(wanted: _Wanted, table: InForce) -> list[str]:
    return throw(wanted.level, table.inventory, table.rules, generator, wanted.pieces)


def _checked(labels: list[str], table: InForce) -> list[str]:
    faces = faces_at("pictures", table.inventory, table.rules)
    if not 0 < len(labels) <= piece_count(table.inventory) or not set(labels) <= set(faces):
        raise Refusal("practice-roll")
    return labels
