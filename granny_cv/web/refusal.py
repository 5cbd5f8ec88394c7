"""Faults that the page can put into the user's language."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from granny_cv.errors import GrannyError


class Refusal(GrannyError):
    """`code` picks the page's own words (`error.<code>`). The text, if any, adds detail in English."""

    def __init__(self, code: str, detail: str = "", **blanks: object) -> None:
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
        raise Refusal(code, str(error)) from None
