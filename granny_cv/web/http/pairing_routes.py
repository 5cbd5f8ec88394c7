"""Letting phones and scripts in, and shutting them out."""

from __future__ import annotations

import io

import msgspec
import segno
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import Route

from granny_cv.session.refusal import Refusal, refused_as
from granny_cv.storage.pairing import hashed
from granny_cv.web.http.guard import JOIN_PAGE, give_key, key_in, may_travel
from granny_cv.web.http.site import Site, decode, in_background, json_response
from granny_cv.web.views.connection import JoinView, ScriptKey

_KINDS = ("iPhone", "iPad", "Android", "Windows", "Mac", "Linux")  # as browsers name them


class _Switch(msgspec.Struct):
    on: bool
    address: str | None = None


class _Join(msgspec.Struct):
    code: str


class _Removal(msgspec.Struct):
    id: str


def pairing_routes(site: Site) -> list[Route]:
    home = site.home

    async def body(request: Request) -> bytes:
        return await site.uploads.body(request, "application/json")

    def qr_code(request: Request) -> Response:
        if not (link := home.view.links.get(request.query_params.get("role", ""))):
            raise HTTPException(404)
        drawing = io.BytesIO()
        segno.make_qr(link).save(drawing, kind="svg", light="white", omitsize=True)
        return Response(drawing.getvalue(), media_type="image/svg+xml")

    async def join(request: Request) -> Response:
        if request.method != "POST":
            return json_response(JoinView(site.language, home.encrypted_origin))
        role = home.codes.spend(decode(await body(request), _Join).code)
        if not role or not may_travel(request, role):  # one that came in clear is spent all the same
            raise Refusal("code-spent")
        kind = next((one for one in _KINDS if one in request.headers.get("user-agent", "")), "")
        response = Response(status_code=204)
        give_key(response, role, await in_background(home.pair, role, kind, key_in(request, role)))
        return response

    async def switch(request: Request) -> Response:
        wish = decode(await body(request), _Switch)
        with refused_as("home-network"):
            await (in_background(home.switch_on, wish.address) if wish.on else in_background(home.switch_off))
        return site.state(request)

    async def script_key(request: Request) -> Response:
        await body(request)
        key = await in_background(home.pair, "script")
        return json_response(ScriptKey(hashed(key), key))

    async def remove(request: Request) -> Response:
        await in_background(home.remove, decode(await body(request), _Removal).id)
        return site.state(request)

    return [
        Route("/phone.svg", qr_code),
        Route("/join", lambda _: FileResponse(JOIN_PAGE, media_type="text/html")),
        Route("/api/join", join, methods=["GET", "POST"], max_body_size=1000),
        Route("/api/home-network", switch, methods=["POST"], max_body_size=1000),
        Route("/api/script-key", script_key, methods=["POST"], max_body_size=1000),
        Route("/api/remove-device", remove, methods=["POST"], max_body_size=1000),
    ]
