"""The state as the page gets it."""

from __future__ import annotations

from dataclasses import asdict

import msgspec

from granny_cv.capture.held_photo import Photo
from granny_cv.errors import Message, in_language
from granny_cv.language.phrases import face_name, remedy
from granny_cv.language.recordable import recordable_calls
from granny_cv.referee.lasting_fix import commonest_cause
from granny_cv.session.first_run import FirstRun
from granny_cv.session.main_loop import Snapshot
from granny_cv.session.mending import Mending
from granny_cv.session.play import App
from granny_cv.storage.recordings import recordings
from granny_cv.web.views.table import Json, game_view, piece_view, roll_view, worth


def snapshot(app: App) -> Snapshot:
    versions = [version for roll in app.state.ledger.rolls for version in (roll.now, roll.rival) if version]
    run = app.first_run
    mending = run.mending if run else None
    photos = [run and run.photo, mending and mending.photo, *(version.photo for version in versions)]
    return Snapshot(_view(app), {photo.url: photo for photo in photos if photo}, tuple(app.happenings))


def _view(app: App) -> Json:
    state, preferences, speaker = app.state, app.preferences, app.voice.speaker
    recorded = recordings(state.language)
    language, ledger, inventory = state.language, state.ledger, state.inventory or {}
    settings = asdict(preferences.settings)
    del settings["camera"], settings["profile"]  # a stream's address may hold a password
    house = {"houseRules": preferences.house_text, "houseAdvanced": sorted(preferences.house.advanced)}
    problem = in_language(speaker and speaker.problem, language)
    faces = [{"label": label, "name": face_name(label, language)} for label in app.faces]
    return {
        "language": language,
        "settings": settings | house,
        "faces": [
            face | {"worth": worth(face["label"], preferences.rules), "most": inventory.get(face["label"])}
            for face in faces
        ],
        "pieceCount": app.profile.piece_count,
        "camera": _camera(app),
        "firstRun": _first_run(app, app.first_run) if app.first_run and not app.demo_tutor else None,
        "rolls": [roll_view(state, roll) for roll in ledger.rolls],
        "game": ledger.game and game_view(ledger.game.match, language),
        "gameRevision": ledger.revision,
        "endedGame": ledger.ended is not None,
        "swap": state.swap and [face_name(label, language) for label in state.swap.names],
        "voice": {"status": "broken" if problem else "on" if speaker else "muted", "problem": problem},
        "spoken": _spoken(app),
        "waiting": bool(state.press and not state.press.roll),
        "restedAt": app.rested_at,
        "values": [
            {"label": label, "name": face_name(label, language), "halves": preferences.rules.value(label)}
            for label in dict.fromkeys((*app.faces, *app.profile.labels))
        ],
        "players": msgspec.to_builtins(app.players),
        "calls": [
            {"call": call, "text": text, "recorded": call in recorded}
            for call, text in recordable_calls(language).items()
        ],
        "warnings": _warnings(app),
    }


def _spoken(app: App) -> Json:
    said = app.voice.last
    parts = zip(said.sentences or [said.text], app.voice.recorded, strict=False)
    return {
        "text": said.text,
        "count": app.voice.count,
        "roll": said.roll and said.roll.id,
        "language": said.language or app.state.language,
        "parts": [{"text": text, "call": call} for text, call in parts] if said.aloud else [],
        "cues": said.cues,
    }


def _camera(app: App) -> Json:
    feed, advice = app.camera.feed, app.camera.advice
    return {
        "status": feed.status if feed else "off",
        "name": feed.name if feed and not app.demo_tutor else None,
        "pushed": feed.name if feed and feed.pushed else None,
        "advice": None if advice is None else [remedy(doubt, app.state.language) for doubt in advice],
        "demo": bool(app.demo_tutor),
        "paused": bool(feed and feed.paused),
        "ended": bool(feed and feed.ended),
    }


def _warnings(app: App) -> list[Json]:
    ongoing: dict[str, Message] = {
        "game-unsaved" if name == "game" else "settings-unsaved": fault.message
        for name, fault in app.unsaved.faults.items()
    }
    if fault := app.own_tutor.learner.fault:
        ongoing["profile-unsaved"] = fault.message
    if problem := app.voice.speaker and app.voice.speaker.problem:
        ongoing["voice"] = problem
    if cause := None if app.state.parked is not None else commonest_cause(app.state.ledger.rolls):
        ongoing["doubts"] = Message("")
    language, shown = app.state.language, app.notices.shown(ongoing)
    warnings: list[Json] = [{"code": code, "detail": shown[code].in_language(language)} for code in shown]
    for warning in warnings:
        if warning["code"] == "doubts":
            warning["cause"] = cause
    if trouble := app.camera.feed and app.camera.feed.trouble:
        warnings.append({"code": "camera", "detail": trouble.in_language(language), "lasting": True})
    return warnings


def _first_run(app: App, run: FirstRun) -> Json:
    return {
        "step": run.step,
        "onlyThis": run.began_at == run.step,
        "known": app.own_tutor.learner.knows_the_set,
        "draft": app.preferences.is_draft,
        "count": run.count,
        "asking": run.asking,
        "answered": len(run.answers),
        "mayLack": run.may_lack,
        "shot": run.photo and _shot(run.photo),
        "pieces": [
            piece_view(piece, run.label(at), app.state.language) for at, piece in enumerate(run.pieces)
        ],
        "mending": run.mending and _mending(run.mending, app.state.language),
    }


def _mending(mending: Mending, language: str) -> Json:
    return {
        "shot": _shot(mending.photo),
        "pieces": [piece_view(one, None, language) for one in mending.pieces],
    }


def _shot(photo: Photo) -> Json:
    return {"photo": photo.url, "width": photo.width, "height": photo.height}
