"""What is said of a roll, and when. This is the only place that reveals a total."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from granny_cv.game.faces import PICTURES
from granny_cv.game.questions import Question
from granny_cv.game.rolls import Roll
from granny_cv.game.rounds import GRANNY_APPLES
from granny_cv.game.scoring import Score
from granny_cv.game.verdict import Status
from granny_cv.language.catalogue import phrase
from granny_cv.language.game_lines import call_in_words
from granny_cv.language.phrases import (
    announce,
    announce_count,
    place,
    question_words,
    remedy,
    total_sentences,
)
from granny_cv.reading import Doubt, Reading
from granny_cv.referee.effects import Effect, Later, Report, Say, Step
from granny_cv.referee.events import TimeUp
from granny_cv.referee.state import OLD_PLACES, State


def message(state: State, roll: Roll) -> str:
    """For voice and screen alike. A call to mend a roll gives way to what has happened since."""
    status, where = roll.verdict.status, state.place(roll)
    if where == "gone" and status in (Status.REROLL, Status.INCOMPLETE) and not state.open_question(roll):
        return phrase("scooped-up", state.language)
    if where == "table" and status is Status.REROLL and state.in_view is not None:
        return announce_count(state.in_view, roll.now.reading.expected, state.language)
    if question := state.open_question(roll):
        return " ".join(_asking(question, roll.now.reading, state.language))
    return announce(roll.verdict, state.language)


def call(state: State, roll: Roll) -> Step:
    """Say as much of a new or changed roll as may be said yet. Only a total spoils the race."""
    if state.shows_recap:
        return state, []
    state, timer = restart_countdown(state, roll)
    status = roll.verdict.status
    if roll.now.repeated:
        return state, [Say(phrase("repeat", state.language))]
    is_due = (
        roll.revealed if status is Status.TOTAL else status is Status.REROLL or state.policy.speaks_doubts
    )
    if is_due or (timer and not timer.seconds):
        return tell(state, roll)
    is_ready = state.is_ready(roll)
    words = phrase("ready", state.language) if is_ready else message(state, roll)
    return state, [Say(words, aloud=False, cues=("ready",) if is_ready else ()), *filter(None, [timer])]


def restart_countdown(state: State, roll: Roll) -> tuple[State, Later | None]:
    if state.place(roll) == "earlier":
        return state, None
    state, seconds = replace(state, countdown=state.countdown + 1), state.policy.reveal_after
    is_over = roll.revealed or roll.now.repeated or roll.verdict.status is Status.REROLL
    return state, None if seconds is None or is_over else Later(seconds, TimeUp(state.countdown))


def tell(state: State, roll: Roll) -> Step:
    """Show and say it, or say it again. Telling why there is no total leaves the race still to come."""
    if roll.now.repeated:
        return state, []
    score, where = roll.verdict.score, state.place(roll)
    cues = _cues(score) if score and not roll.revealed else ()
    roll, words = replace(roll, revealed=roll.revealed or bool(score)), message(state, roll)
    is_old = where in OLD_PLACES and (words == announce(roll.verdict, state.language) or state.question(roll))
    before = phrase(where, state.language) if is_old else ""
    call = total_sentences(score, state.language) if score else [words]
    sentences = tuple(filter(None, (before, *call, _nudge(state, roll))))
    effects: list[Effect] = [
        Say(" ".join(sentences), roll=roll, sentences=sentences, cues=cues),
        Report(roll, roll.now),
    ]
    if roll.nudged:
        effects.append(Report(roll, roll.nudged))
    return state.updating(roll).showing(roll), effects


def tell_of_nudge(state: State, roll: Roll) -> list[Effect]:
    return (
        [Say(_nudge(state, roll), aloud=state.policy.speaks_doubts)] if roll.nudged and roll.revealed else []
    )


def _asking(question: Question, reading: Reading, language: str) -> Iterator[str]:
    if len(reading.pieces) < reading.expected:
        yield announce_count(len(reading.pieces), reading.expected, language)
    if question.piece.doubt is Doubt.MIRRORED:
        yield remedy(Doubt.MIRRORED, language)
    yield phrase("look-at", language, place=place(question.piece, reading, language))
    yield question_words(question, language)


def _cues(score: Score) -> tuple[str, ...]:
    return (
        (GRANNY_APPLES,)
        if score.granny_apples
        else tuple(s.label for s in score.steps if s.label in PICTURES)
    )


def _nudge(state: State, roll: Roll) -> str:
    if not (roll.nudged and (before := roll.outcome())):
        return ""
    if not (after := roll.outcome(roll.nudged)):
        return phrase("nudged-unclear", state.language)
    first, second = (call_in_words(outcome.call, state.language) for outcome in (before, after))
    return phrase("nudged", state.language, before=first, after=second)
