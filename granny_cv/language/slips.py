"""Tells a child where a count went wrong."""

from __future__ import annotations

from granny_cv.game.rounds import Call
from granny_cv.game.slips import Slip, slip_behind
from granny_cv.game.verdict import Verdict
from granny_cv.language.catalogue import catalogue, phrase
from granny_cv.language.narration import Line, narrate, remark
from granny_cv.language.numbers import amount_in_words, apples_in_words
from granny_cv.language.phrases import capital, the_face


def explain_count(said: Call | None, verdict: Verdict, language: str) -> list[Line]:
    """One line that names the slip behind `said` and points at its pieces, or else the whole count aloud."""
    labels = [piece.label for piece in verdict.reading.pieces]
    if said is None or not verdict.score or not (slip := slip_behind(said, labels, verdict.rules)):
        return narrate(verdict, language)
    score = verdict.score
    words = phrase(
        _key(slip, language),
        language,
        said=amount_in_words(said, language) if isinstance(said, int) else "",
        name=the_face(slip.face, language),
        by=the_face(slip.by or "", language),
        apples=apples_in_words(abs(verdict.rules.value(slip.face) or 0), language),
    )
    total = apples_in_words(score.halves, language)
    ending = phrase("count.all-up" if score.granny_apples else "slip.total", language, apples=total)
    return [remark(f"{capital(words)} {ending}", score.halves, slip.pieces)]


def _key(slip: Slip, language: str) -> str:
    """The printed faces have sentences of their own."""
    own = "slip." + "-".join(filter(None, (slip.by, slip.kind, slip.face)))
    return own if own in catalogue(language)["say"] else f"slip.{slip.kind}"
