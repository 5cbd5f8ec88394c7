"""Who may ask for what. It stands before every route, and a route that it does not name is for pages only."""

from __future__ import annotations

import secrets
from collections.abc import Callable, Collection
from pathlib import Path

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from granny_cv.storage.pairing import Device, Role, hashed

Devices = Callable[[], Collection[Device]]
JOIN_PAGE = Path(__file__).parents[1] / "static" / "join.html"

_FOR_ANYONE = ("/join", "/api/join", "/api/words")  # and the program's own files, under /static/
_FOR_ROLE: dict[Role, tuple[str, ...]] = {
    "buzzer": ("/buzzer", "/api/buzzer/state", "/api/buzzer/buzz", "/api/clock"),
    "camera": ("/camera", "/api/camera/state", "/api/frame"),
    "script": ("/v1/events", "/v1/press", "/v1/buzz"),
}
_ONLY_ENCRYPTED: tuple[Role, ...] = ("page", "camera")
_YEAR = 365 * 24 * 3600
_GUARD = "granny_cv.guard"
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


class Guard:
    """`devices` gives those that are paired now. This computer's own page has None, and needs no key."""

    def __init__(self, app: ASGIApp, hosts: Collection[str], devices: Devices | None) -> None:
        self.devices = devices
        self.is_shut = False
        self._app = app
        self._hosts = hosts

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return
        scope[_GUARD] = self
        request, is_cut_off = Request(scope), False

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        async def send_if_still_allowed(message: Message) -> None:
            """A device may be removed while its request waits for news."""
            nonlocal is_cut_off
            if message["type"] == "http.response.start" and not self.allows(request):
                is_cut_off = True
                await _scan_again(request)(scope, receive, send_with_headers)
            if not is_cut_off:
                await send_with_headers(message)

        async def receive_if_still_allowed() -> Message:
            message = await receive()
            return message if self.allows(request) else {"type": "http.disconnect"}

        if refusal := self._refusal(request):
            await refusal(scope, receive, send_with_headers)
        else:
            await self._app(scope, receive_if_still_allowed, send_if_still_allowed)

    def allows(self, request: Request) -> bool:
        if self.devices is None:
            return True
        if self.is_shut:
            return False
        path = request.scope["path"]
        if path in _FOR_ANYONE or path.startswith("/static/"):
            return True
        return any(
            (device.role == "page" or path in _FOR_ROLE[device.role])
            and may_travel(request, device.role)
            and secrets.compare_digest(
                hashed(key_in(request, device.role)).encode(), device.key_hash.encode()
            )
            for device in self.devices()
        )

    def _refusal(self, request: Request) -> Response | None:
        host = request.headers.get("host", "").lower()
        origin = f"{request.scope['scheme']}://{host}"
        if host not in self._hosts:  # another site's name pointed at this computer
            return PlainTextResponse("Use the address that granny-cv printed.\n", 400)
        if request.headers.get("origin", origin) != origin:
            return PlainTextResponse("Other sites may not use this page.\n", 403)
        return None if self.allows(request) else _scan_again(request)


def is_from_phone(request: Request) -> bool:
    return request.scope[_GUARD].devices is not None


def is_allowed(request: Request) -> bool:
    return bool(request.scope[_GUARD].allows(request))


def may_travel(request: Request, role: Role) -> bool:
    """Whether that role's code or key may use this connection."""
    return role not in _ONLY_ENCRYPTED or request.scope["scheme"] == "https"


def key_in(request: Request, role: Role) -> str:
    if role == "script":
        return request.query_params.get("token", "")
    return request.cookies.get(f"granny-cv-{role}", "")


def give_key(response: Response, role: Role, key: str) -> None:
    # Cookies ignore ports, so only Secure keeps a key off the plain one. A QR reader counts as another site.
    response.set_cookie(
        f"granny-cv-{role}", key, _YEAR, secure=role in _ONLY_ENCRYPTED, httponly=True, samesite="lax"
    )


def _scan_again(request: Request) -> Response:
    if "text/html" in request.headers.get("accept", ""):
        return FileResponse(JOIN_PAGE, 403, media_type="text/html")
    remedy = "Scan a new code, or make a key for a script, in Settings on the computer that runs granny-cv."
    return JSONResponse({"code": "locked", "remedy": remedy}, 403)
