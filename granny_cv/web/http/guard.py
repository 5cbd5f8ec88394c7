"""Who may talk to the server. It stands before every route, pictures and static files included."""

from __future__ import annotations

import secrets
from collections.abc import Callable, Collection

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

COOKIE = "granny-cv-token"
_FROM_PHONE = "granny_cv.from_phone"
_POLICY = (
    "default-src 'self'; img-src 'self' blob:; media-src 'self' blob:; "
    "frame-ancestors 'none'; base-uri 'none'"
)
_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",  # or the browser would keep pictures of the home on disk
}
_NO_TOKEN = (
    "This page is private. Scan the QR code under Settings on the computer that runs granny-cv.\n"
    "Esta página es privada. Escanea el código QR de Ajustes en el ordenador que ejecuta granny-cv.\n"
)


class Guard:
    """`token` gives the token that is needed now, or None for this computer's own page."""

    def __init__(self, app: ASGIApp, hosts: Collection[str], token: Callable[[], str | None]) -> None:
        self._app = app
        self._hosts = hosts
        self._token = token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return
        request, token = Request(scope), self._token()
        in_link = token is not None and _same(request.query_params.get("token"), token)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
                if token and in_link:
                    headers.append("Set-Cookie", _cookie(token))
            await send(message)

        scope[_FROM_PHONE] = token is not None
        host = request.headers.get("host", "").lower()
        app, origin = self._app, f"{scope['scheme']}://{host}"
        if host not in self._hosts:  # another site's name pointed at this computer
            app = PlainTextResponse("Use the address that granny-cv printed.\n", 400)
        elif request.headers.get("origin", origin) != origin:
            app = PlainTextResponse("Other sites may not use this page.\n", 403)
        elif token and not in_link and not _same(request.cookies.get(COOKIE), token):
            app = PlainTextResponse(_NO_TOKEN, 403)
        await app(scope, receive, send_with_headers)


def is_from_phone(request: Request) -> bool:
    return bool(request.scope[_FROM_PHONE])


def _cookie(token: str) -> str:
    # Lax, since a phone's QR reader counts as another site.
    return f"{COOKIE}={token}; Path=/; Max-Age=31536000; HttpOnly; SameSite=Lax"


def _same(given: str | None, token: str) -> bool:
    return secrets.compare_digest((given or "").encode(errors="replace"), token.encode())
