"""What one page is told of the server, of its own way in, and of the ways in for others."""

from __future__ import annotations

from granny_cv.storage.pairing import Role
from granny_cv.web.views.page import View
from granny_cv.web.views.parts import Part


class DeviceView(Part, frozen=True):
    id: str
    role: Role
    kind: str
    paired_at: int


class PhonesView(Part, frozen=True):
    is_on: bool
    origin: str | None  # None while the ports are shut, as they are on a network that it does not know
    links: dict[str, str]  # by role
    other_addresses: list[str]
    devices: list[DeviceView]


class ScriptKey(Part, frozen=True):
    id: str
    key: str


class JoinView(Part, frozen=True):
    """Anyone on the network may see this."""

    language: str
    encrypted_origin: str


class PageState(View, frozen=True):
    run: str  # tells a page that the server was restarted
    version: int
    largest_photo: int
    largest_set: int
    on_phone: bool
    phones: PhonesView
