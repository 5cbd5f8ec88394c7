"""Names that people type: of faces, rules and settings."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable
from difflib import get_close_matches

from granny_cv.errors import Message

_LONGEST_NAME = 40


def plain_name(text: str) -> str:
    """A face's or rule's name in the one spelling that we compare: `Worm ` is `worm`."""
    return " ".join(unicodedata.normalize("NFC", text).lower().split())


def is_name(text: object) -> bool:
    """Whether this can name a face: short, and safe to print."""
    return isinstance(text, str) and 0 < len(text) <= _LONGEST_NAME and text.isprintable()


def suggestion(word: str, known: Iterable[str]) -> Message:
    """What to do about a word that is none of `known`, as a sentence."""
    known = list(known)
    close = get_close_matches(word, known, n=1, cutoff=0.7)
    return (
        Message("did-you-mean", name=close[0]) if close else Message("choose-from", choices=", ".join(known))
    )
