"""Whatever Settings and set-up change is only tried out, until Done keeps it or Cancel drops it."""

from __future__ import annotations

from typing import Protocol

from granny_cv.storage.folder import all_or_nothing


class Drafted(Protocol):
    """Something that holds its changes back while a draft is open."""

    def keep_draft(self) -> None: ...

    def drop_draft(self) -> None: ...


class Draft:
    def __init__(self, *parts: Drafted) -> None:
        self.is_open = False
        self._parts = list(parts)

    def include(self, part: Drafted) -> None:
        self._parts.append(part)

    def open(self) -> None:
        self.is_open = True

    def close(self, *, keep: bool) -> None:
        self.is_open = False
        with all_or_nothing():
            for part in self._parts:
                part.keep_draft() if keep else part.drop_draft()
