"""Every route, and the page's own files."""

from __future__ import annotations

import mimetypes
from pathlib import Path

from starlette.applications import Starlette
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

from granny_cv.errors import GrannyError
from granny_cv.web.http.phone_routes import phone_routes
from granny_cv.web.http.practice_routes import practice_routes
from granny_cv.web.http.public_routes import public_routes
from granny_cv.web.http.site import Site
from granny_cv.web.http.table_routes import table_routes

_PAGES = {
    "/": "index.html",
    "/camera": "camera.html",
    "/tv": "tv.html",
    "/buzzer": "buzzer.html",
    "/practice": "practice.html",
    "/practice/sheet": "practice-sheet.html",
}
# Windows' registry may call a script plain text, which blanks the page.
_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml", ".woff2": "font/woff2"}


class _Files(StaticFiles):
    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        if path.endswith((".svg", ".woff2")):  # or every redrawn icon would fetch the drawings again
            response.headers["Cache-Control"] = "private, max-age=600"
        return response


def make_app(site: Site) -> Starlette:
    for suffix, kind in _TYPES.items():
        mimetypes.add_type(kind, suffix)
    files = _Files(directory=Path(__file__).parents[1] / "static")

    async def page(request: Request) -> Response:
        return await files.get_response(_PAGES[request.url.path], request.scope)

    routes = [
        *(Route(path, page) for path in _PAGES),
        Mount("/static", files),
        *public_routes(site),
        *phone_routes(site),
        *table_routes(site),
        *practice_routes(site),
    ]
    return Starlette(
        routes=routes, exception_handlers={GrannyError: site.refuse, ClientDisconnect: site.refuse}
    )
