"""Reads the stored formats that have a version, and holds each to its shape with msgspec."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, Generic, TypeVar

import msgspec

from granny_cv.errors import GrannyError

T = TypeVar("T")
Record = dict[str, Any]


class NewerFormat(GrannyError):
    """A later release wrote it, so it must be neither read nor overwritten."""


class Misfit(ValueError):
    """A value of the wrong shape. Each format words this for its own users.

    `place` leads to it, as ("images", 0, "file"). The value itself is left out: it may hold a password.
    """

    def __init__(self, *place: str | int) -> None:
        self.place = place


@dataclass(frozen=True)
class Format(Generic[T]):
    """`prepare` brings a record of the given version up to date, and tidies what people type.

    A format that is not `strict` takes numbers in quotes too.
    """

    shape: type[T]
    version: int
    prepare: Callable[[Record, int], Record] = lambda record, _: record
    strict: bool = True

    def read(self, record: object, what: object) -> T:
        """`record` is parsed JSON or TOML, and `what` names it. It raises GrannyError or Misfit."""
        if not isinstance(record, dict):
            raise Misfit
        fields = dict(record)
        version = check_version(fields.pop("version", self.version), self.version, what)
        return fitted(self.prepare(fields, version), self.shape, self.strict)

    def record(self, value: object) -> Record:
        # The hook is for numpy's numbers.
        return {"version": self.version, **msgspec.to_builtins(value, enc_hook=float)}


def fitted(value: object, shape: type[T], strict: bool = True) -> T:
    try:
        return msgspec.convert(value, shape, strict=strict)
    except UnicodeEncodeError:  # JSON can spell half a character
        raise Misfit from None
    except msgspec.ValidationError as error:
        # msgspec tells the place only in words: "Object missing required field `x` - at `$.pieces[1]`".
        told = re.fullmatch(
            r"(?:Object missing required field `(\w+)`|.*?)(?: - at `\$(\S*)`)?", str(error), re.S
        )
        steps = re.findall(r"\w+", f"{told[2] or ''} {told[1] or ''}") if told else []
        raise Misfit(*(int(step) if step.isdigit() else step for step in steps)) from None


def check_version(found: object, newest: int, what: object) -> int:
    try:
        version: int = msgspec.convert(found, Annotated[int, msgspec.Meta(ge=1)], strict=False)
    except msgspec.ValidationError:
        raise GrannyError("version-invalid", what=what, newest=newest) from None
    if version > newest:
        raise NewerFormat("version-newer", what=what, found=version)
    return version
