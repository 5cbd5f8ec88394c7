"""What a report holds, shown before it is saved."""

from __future__ import annotations

from granny_cv.web.views.parts import Part


class ReportFile(Part, frozen=True):
    name: str
    size: int  # in bytes
    url: str


class ReportView(Part, frozen=True):
    files: list[ReportFile]
    zip: str
