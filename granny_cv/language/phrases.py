"""Puts verdicts and sums into words."""

from __future__ import annotations

from collections import Counter

from granny_cv.game.questions import Question
from granny_cv.game.scoring import Score, Step
from granny_cv.game.verdict import Verdict
from granny_cv.language.catalogue import catalogue, phrase
from granny_cv.language.numbers import apples_in_figures, apples_in_words, number_words
from granny_cv.reading import UNCLEAR, Doubt, Piece, Reading

# These have a cure that keeps the roll as it fell.
_NO_REROLL = (
    Doubt.MIRRORED,
    Doubt.CROWDED,
    Doubt.COVERED,
    Doubt.NEW_PICTURE,
    Doubt.DARK,
    Doubt.BLUR,
    Doubt.TOKEN,
)


def announce(verdict: Verdict, language: str = "en") -> str:
    """What the referee says about a roll."""
    if verdict.score:
        return " ".join(total_sentences(verdict.score, language))
    if verdict.status == "incomplete":
        return announce_count(len(verdict.reading.pieces), verdict.reading.expected, language)
    if verdict.status == "reroll":
        count = len(verdict.culprits)
        return phrase("edge" if count == 1 else "edges", language, count=number_words(count, language))
    return _announce_doubt(verdict, language)


def announce_count(seen: int, expected: int, language: str) -> str:
    key = "none-seen" if not seen else "too-few" if seen < expected else "too-many"
    return phrase(
        key, language, count=number_words(seen, language), expected=number_words(expected, language)
    )


def explain(score: Score, language: str = "en") -> list[str]:
    """The sum: a line for each step that tells, then the total and the basket."""
    steps = score.telling_steps
    lines = [f"{step_title(step, language)}: {apples_in_figures(step.halves, True)}" for step in steps]
    lines.append(phrase("sum", language, total=apples_in_figures(score.halves)))
    if score.granny_apples:
        lines.append(phrase("sum-all-up", language))
    if score.basket:
        lines.append(phrase("sum-basket", language, count=score.basket))
    return lines


def step_title(step: Step, language: str) -> str:
    """What a line of the sum is about, without its amount."""
    words = catalogue(language)["say"]
    what = face_name(step.label, language)
    if several := words.get(f"faces:{step.label}"):
        what = f"{step.count} {what if step.count == 1 else several}"
    elif step.count > 1:
        what = f"{step.count} × {what}"
    if step.by:
        why = words.get(f"{step.by}-cancels-{step.label}") if step.effect == "cancelled" else None
        what += f", {why or phrase(step.effect, language, name=face_name(step.by, language))}"
    return capital(what)


def face_name(label: str, language: str) -> str:
    """A face's everyday name. A taught name stays as it was taught."""
    return catalogue(language)["say"].get(f"face:{label}", label)


def the_face(label: str, language: str) -> str:
    """With its article, as a sentence needs it."""
    return catalogue(language)["say"].get(f"the:{label}", label)


def question_words(question: Question, language: str) -> str:
    """Every answer names a thing, so no question asks for yes or no."""
    if len(question.guesses) < 2:
        return phrase("ask-what", language)
    one, other = (face_name(label, language) for label in question.guesses)
    return capital(phrase("ask-two", language, one=capital(one), other=other))


def remedy(doubt: Doubt, language: str = "en") -> str:
    return phrase(doubt.value, language)


def piece_in_question(verdict: Verdict) -> Piece | None:
    """What `announce` asks about: one of several new pictures, or of the commonest cause."""
    unclear = _several_new_pictures(verdict) or [p for p in verdict.culprits if p.label == UNCLEAR]
    causes = Counter(piece.doubt for piece in unclear)
    mirrored = [piece for piece in verdict.culprits if piece.doubt is Doubt.MIRRORED]  # it explains the rest
    return max(mirrored or unclear, key=lambda piece: causes[piece.doubt], default=None)


def place(piece: Piece, reading: Reading, language: str = "en") -> str:
    """Where a piece lies among the others, as the camera's picture shows it."""

    def side(value: float, among: list[float], low: str, high: str) -> str:
        offset = value - (min(among) + max(among)) / 2
        if abs(offset) <= max((max(among) - min(among)) / 5, piece.radius):
            return ""
        return low if offset < 0 else high

    sides = (
        side(piece.y, [other.y for other in reading.pieces], "top", "bottom"),
        side(piece.x, [other.x for other in reading.pieces], "left", "right"),
    )
    return phrase("-".join(filter(None, sides)) or "middle", language)


def total_sentences(score: Score, language: str) -> list[str]:
    call = (
        phrase("granny-apples", language) if score.granny_apples else total_sentence(score.halves, language)
    )
    return [call, basket_sentence(score.basket, language)] if score.basket else [call]


def total_sentence(halves: int, language: str) -> str:
    return capital(apples_in_words(halves, language)) + "."


def basket_sentence(apples: int, language: str) -> str:
    return capital(phrase("basket", language, count=number_words(apples, language)))


def _announce_doubt(verdict: Verdict, language: str) -> str:
    piece = piece_in_question(verdict)
    if piece is None:
        return phrase("no-value", language, name=verdict.culprits[0].label)
    doubt, count = piece.doubt, sum(other.label == UNCLEAR for other in verdict.culprits)
    if not piece.radius:
        return phrase("unclear-typed", language)
    key = "unclear-several" if count > 1 else "unclear" if doubt in _NO_REROLL else "unclear-reroll"
    where = place(piece, verdict.reading, language)
    call = phrase(key, language, place=where, count=number_words(count, language))
    if doubt is Doubt.NEW_PICTURE and _several_new_pictures(verdict):
        return f"{call} {phrase('new-pictures', language)}"
    return f"{call} {remedy(doubt, language)}" if doubt else call


def _several_new_pictures(verdict: Verdict) -> list[Piece]:
    """One new picture is worth naming. Two or more suggest that the profile is not of this set."""
    new = [piece for piece in verdict.culprits if piece.doubt is Doubt.NEW_PICTURE]
    return new if len(new) > 1 else []


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]
