"""All that a buzzer or a camera is told."""

from __future__ import annotations

from granny_cv.capture.pushed import PHONE
from granny_cv.game.buzzes import Placing
from granny_cv.web.views.page import ReplyView, View
from granny_cv.web.views.parts import Part


class PhoneState(Part, frozen=True):
    run: str
    version: int
    language: str


class CameraState(PhoneState, frozen=True):
    is_chosen: bool
    advice: list[str] | None


class BuzzerPlayer(Part, frozen=True):
    name: str
    mascot: str
    rolls: bool  # and so does not shout


class BuzzerState(PhoneState, frozen=True):
    is_on: bool
    players: list[BuzzerPlayer]
    buzzes: list[Placing]
    reply: ReplyView


def camera_state(view: View, run: str, version: int) -> CameraState:
    is_chosen = view.camera.pushed == PHONE
    return CameraState(run, version, view.language, is_chosen, view.camera.advice if is_chosen else None)


def buzzer_state(view: View, run: str, version: int) -> BuzzerState:
    game = view.game
    roller = game.keeper if game and not game.take_turns else None
    players = [
        BuzzerPlayer(player.name, player.mascot, seat == roller)
        for seat, player in enumerate(game.players if game else [])
    ]
    buzzes = view.rolls[0].buzzes if view.rolls and view.rolls[0].place != "gone" else []
    return BuzzerState(run, version, view.language, view.settings.buzzers, players, buzzes, view.reply)
