"""Faults that the page can put into the user's language."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from granny_cv.errors import GrannyError, Message


class Refusal(GrannyError):
    """`code` picks the page's own words (`error.<code>`). The message, if any, adds detail."""

    def __init__(self, code: str, detail: str | Message = "", **blanks: object) -> None:
        super().__init__(detail)
        self.code = code
        self.blanks = blanks


@contextmanager
def refused_as(code: str) -> Iterator[None]:
    try:
        yield
    except Refusal:
        raise
    except GrannyError as error:
        raise Refusal(code, error.message) from None
