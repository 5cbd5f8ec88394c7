"""Makes a report, shows what is in it, and hands it over as a file. Only the latest is held."""

from __future__ import annotations

import mimetypes
import secrets

import msgspec
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from granny_cv.evaluation.reporting import make_report
from granny_cv.session.play import Session
from granny_cv.session.refusal import refused_as
from granny_cv.storage.reports import Report
from granny_cv.web.http.site import Site, decode, download, in_background, json_response
from granny_cv.web.views.report import ReportFile, ReportView

_ZIP = "granny-cv-report.zip"


class _Wanted(msgspec.Struct):
    roll: str | None  # None for the whole evening


def report_routes(site: Site) -> list[Route]:
    held: dict[str, Report] = {}

    async def make(request: Request) -> Response:
        wanted = decode(await site.uploads.body(request, "application/json"), _Wanted)
        with refused_as("report"):
            report = await in_background(_report_of, site.session, wanted.roll)
        held.clear()
        held[key := secrets.token_hex(8)] = report
        files = [ReportFile(name, size, f"/reports/{key}/{name}") for name, size in report.sizes.items()]
        return json_response(ReportView(files, f"/reports/{key}/{_ZIP}"))

    def file(request: Request) -> Response:
        report, name = held.get(request.path_params["key"]), request.path_params["name"]
        if not report or name not in (_ZIP, *report.files):
            raise HTTPException(404)
        if name == _ZIP:
            return download(report.as_zip(), name)
        return Response(report.files[name], media_type=mimetypes.guess_type(name)[0] or "text/plain")

    return [
        Route("/api/report", make, methods=["POST"], max_body_size=1000),
        Route("/reports/{key}/{name}", file),
    ]


def _report_of(session: Session, wanted: str | None) -> Report:
    """A total that is still kept back stays out of it."""
    state, evening = session.loop.call(lambda: (session.state, session.evening.rolls))
    told = (roll for roll in evening if state.was_asked(roll) or not state.is_ready(roll))
    rolls = [roll for roll in told if wanted in (None, roll.id)]
    lessons = {lesson.id for roll in rolls for lesson in roll.now.lessons}
    reader = session.learners.own.call(lambda learner: learner.reader.uncached())
    area = (
        session.preferences.kept.settings.area if all(one.now.origin == "camera" for one in rolls) else None
    )
    return make_report(rolls, reader, state.rules, lessons, area)
