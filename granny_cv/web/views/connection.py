"""What one page is told of the server and of its own way in."""

from __future__ import annotations

from granny_cv.web.views.page import View


class PageState(View, frozen=True):
    run: str  # tells a page that the server was restarted
    version: int
    largest_photo: int
    on_phone: bool
    phone: str | None
    phone_camera: str | None
