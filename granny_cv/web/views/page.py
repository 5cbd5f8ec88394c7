"""The whole state as the page gets it."""

from __future__ import annotations

from dataclasses import asdict
from typing import Literal

from granny_cv.capture.held_photo import Photo
from granny_cv.errors import Message
from granny_cv.game.faces import INVENTORY
from granny_cv.game.practice import keypad
from granny_cv.game.rounds import MASCOTS
from granny_cv.language.phrases import face_name, remedy
from granny_cv.referee.lasting_fix import commonest_cause
from granny_cv.session.play import Session
from granny_cv.session.samples import is_laid_out, photo_of
from granny_cv.session.set_up_steps import with_those_found
from granny_cv.storage.players import Players
from granny_cv.web.views.game import GameView, NewGameView, game_view, new_game_view
from granny_cv.web.views.parts import FaceView, Part, face_view
from granny_cv.web.views.practice import KeypadView
from granny_cv.web.views.prompt import PromptView, prompt_view
from granny_cv.web.views.rolls import RollView, roll_view
from granny_cv.web.views.set_up import SetUpView, set_up_view
from granny_cv.web.views.settings import DraftView, SettingsView, draft_view, settings_view


class CameraView(Part, frozen=True):
    status: Literal["off", "opening", "live", "trouble"]
    name: str | None
    pushed: str | None
    advice: list[str] | None
    demo: bool
    paused: bool
    ended: bool


class VoiceView(Part, frozen=True):
    status: Literal["on", "muted", "broken"]
    problem: str | None


class SpokenPart(Part, frozen=True):
    text: str
    call: str | None  # if the family has recorded it


class SpokenView(Part, frozen=True):
    text: str
    count: int
    roll: str | None
    language: str
    parts: list[SpokenPart]
    cues: tuple[str, ...]


class ReplyView(Part, frozen=True):
    text: str
    count: int


class WarningView(Part, frozen=True):
    code: str
    detail: str
    cause: str | None = None
    lasting: bool = False


class View(Part, frozen=True):
    language: str
    settings: SettingsView
    draft: DraftView | None
    faces: list[FaceView]
    piece_count: int
    camera: CameraView
    set_up: SetUpView | None
    rolls: list[RollView]
    on_show: str | None
    picked: bool  # the roll on show is an earlier one
    game: GameView | None
    prompt: PromptView | None
    keypad: KeypadView
    new_game: NewGameView
    game_revision: int
    ended_game: bool
    swap: list[str] | None
    voice: VoiceView
    spoken: SpokenView
    reply: ReplyView
    waiting: bool
    rested_at: float | None
    players: Players
    mascots: tuple[str, ...]
    warnings: list[WarningView]


def page_view(session: Session) -> View:
    state, profile = session.state, session.profile
    language, ledger, inventory = state.language, state.ledger, profile.inventory or {}
    return View(
        language=language,
        settings=settings_view(session),
        draft=draft_view(session) if session.draft.is_open else None,
        faces=[face_view(label, state.rules, inventory, language) for label in session.faces],
        piece_count=profile.piece_count,
        camera=_camera(session),
        set_up=set_up_view(session, session.set_up) if session.set_up and not session.learners.demo else None,
        rolls=[roll_view(state, roll) for roll in ledger.rolls],
        on_show=state.on_show.id if state.on_show else None,
        picked=state.picked is not None,
        game=game_view(state, ledger.game.match) if ledger.game else None,
        prompt=prompt_view(state),
        keypad=KeypadView(**asdict(keypad("pictures", profile.inventory or INVENTORY, state.rules))),
        new_game=new_game_view(state),
        game_revision=ledger.revision,
        ended_game=ledger.ended is not None,
        swap=[face_name(label, language) for label in state.swap.names] if state.swap else None,
        voice=_voice(session),
        spoken=_spoken(session),
        reply=ReplyView(session.reply, session.replies),
        waiting=state.press is not None,
        rested_at=session.rested_at,
        players=session.players,
        mascots=MASCOTS,
        warnings=_warnings(session),
    )


def photos_in_view(session: Session) -> dict[str, Photo]:
    """By URL."""
    versions = (version for roll in session.state.ledger.rolls for version in (roll.now, roll.rival))
    photos = [version.photo for version in versions if version]
    if set_up := session.set_up:
        photos += [set_up.photo, set_up.mending and set_up.mending.photo]
    if session.draft.is_open:
        photos += map(photo_of, session.learners.latest.reader.profile.samples)
    return {photo.url: photo for photo in photos if photo}


def _voice(session: Session) -> VoiceView:
    if not (speaker := session.voice.speaker):
        return VoiceView("muted", None)
    problem = speaker.problem
    return (
        VoiceView("broken", problem.in_language(session.state.language)) if problem else VoiceView("on", None)
    )


def _spoken(session: Session) -> SpokenView:
    said = session.voice.last
    parts = zip(said.sentences or [said.text], session.voice.recorded, strict=False)
    return SpokenView(
        text=said.text,
        count=session.voice.count,
        roll=said.roll.id if said.roll else None,
        language=said.language or session.state.language,
        parts=[SpokenPart(text, call) for text, call in parts] if said.aloud else [],
        cues=said.cues,
    )


def _camera(session: Session) -> CameraView:
    feed, advice, is_demo = session.camera.feed, session.camera.advice, bool(session.learners.demo)
    return CameraView(
        status=feed.status if feed else "off",
        name=feed.name if feed and not is_demo else None,
        pushed=feed.name if feed and feed.pushed else None,
        advice=None if advice is None else [remedy(doubt, session.state.language) for doubt in advice],
        demo=is_demo,
        paused=bool(feed and feed.paused),
        ended=bool(feed and feed.ended),
    )


def _warnings(session: Session) -> list[WarningView]:
    state, feed = session.state, session.camera.feed
    ongoing: dict[str, Message] = {
        "game-unsaved" if name == "game" else "settings-unsaved": fault.message
        for name, fault in session.unsaved.faults.items()
    }
    if fault := session.learners.own.learner.fault:
        ongoing["profile-unsaved"] = fault.message
    if problem := session.voice.speaker and session.voice.speaker.problem:
        ongoing["voice"] = problem
    cause = None
    if state.parked is None and not session.set_up:
        if with_those_found(session):
            ongoing["found-piece"] = Message("")
        elif not is_laid_out(session.profile):
            if not state.ledger.game and any(
                roll.revealed and roll.now.lessons for roll in state.ledger.rolls
            ):
                ongoing["lay-out"] = Message("")
        elif cause := commonest_cause(state.ledger.rolls):
            ongoing["doubts"] = Message("")
    warnings = [
        WarningView(code, detail.in_language(state.language), cause if code == "doubts" else None)
        for code, detail in session.notices.shown(ongoing).items()
    ]
    if feed and feed.trouble:
        warnings.append(WarningView("camera", feed.trouble.in_language(state.language), lasting=True))
    return warnings
