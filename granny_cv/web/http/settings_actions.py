"""What the page can ask for in Settings and in setting up. All of it goes into the draft."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Annotated, Any, Literal

from msgspec import Meta

from granny_cv.capture.addresses import is_address
from granny_cv.capture.cameras import list_cameras
from granny_cv.capture.pushed import PUSHED
from granny_cv.capture.sources import open_source
from granny_cv.game.faces import PICTURES, PIECE_COUNT
from granny_cv.language.catalogue import phrase
from granny_cv.reading import IGNORE
from granny_cv.referee.state import Stale
from granny_cv.session import set_up_steps
from granny_cv.session.background_learner import BackgroundLearner
from granny_cv.session.play import Session
from granny_cv.session.refusal import Refusal, refused_as
from granny_cv.session.samples import photo_of
from granny_cv.session.set_up import Screen, SetUp
from granny_cv.session.spoken_steps import refusal_words
from granny_cv.storage.camera_settings import is_same_camera
from granny_cv.storage.house_rules import with_value
from granny_cv.storage.learner import Learner
from granny_cv.storage.profiles import load_profile, profile_path
from granny_cv.storage.replaced import replaced_path
from granny_cv.vision.calibration import Marks
from granny_cv.web.http.actions import Actions, require

PageSetting = Literal["mode", "delay", "rules", "language", "mirror", "area", "chime", "show", "buzzers"]
actions = Actions()


def edit_the_set(session: Session, edit: Callable[[Learner], object]) -> None:
    """It is slow."""

    def draft() -> BackgroundLearner:
        session.draft.open()
        session.learners.draft.change(edit)
        return session.learners.draft

    session.loop.call(draft).wait()
    session.loop.call(lambda: None)


@actions.handler("open-settings")
def _open_settings(session: Session) -> None:
    session.draft.open()


@actions.handler("done")
def _done(session: Session) -> None:
    if session.draft.is_open:
        session.close_draft(keep=True)


@actions.handler("cancel")
def _cancel(session: Session) -> None:
    session.close_draft(keep=False)


@actions.handler("settings")
def _settings(session: Session, *, changes: dict[PageSetting, Any]) -> None:
    session.preferences.change({str(name): value for name, value in changes.items()})
    _try_out(session)


@actions.handler("language")
def _language(session: Session, *, language: str) -> None:
    """The first screen's choice. It has no Done to wait for."""
    session.preferences.keep_language(language)
    session.arrange()


@actions.handler("house-rules")
def _house_rules(session: Session, *, text: str) -> None:
    session.preferences.set_house_rules(text)
    _try_out(session)


@actions.handler("face-value")
def _face_value(session: Session, *, label: str, by: Annotated[int, Meta(ge=-1, le=1)]) -> None:
    choices, taught = session.preferences.now, session.learners.latest.reader.profile.labels
    require(label in (*choices.rules.faces(taught), *taught))
    with refused_as("house-rules"):
        text = with_value(choices.house_text, label, (choices.rules.value(label) or 0) + by)
    _house_rules(session, text=text)


@actions.handler("sound-test")
def _sound_test(session: Session) -> None:
    session.say(phrase("sound-test", session.state.language))


@actions.handler("camera", slow=True)
def _camera(session: Session, *, source: str, from_phone: bool) -> None:
    """A camera, a stream, or "" for none. Never a file: a page could then browse this computer.

    One that gives no picture is refused.
    """
    require(source.isprintable())
    source = source.strip()
    if from_phone and is_address(source):
        raise Refusal("address-on-phone")  # it could make this computer fetch anything
    is_stream = is_address(source) and source.lower().startswith(("http", "rtsp"))
    set_up, in_use = session.set_up, session.preferences.now.settings.camera
    with refused_as("camera"):
        if not (is_stream or source in ("", *PUSHED) or source in [one.source for one in list_cameras()]):
            raise Refusal("address")
        if source not in ("", *PUSHED) and not (in_use and is_same_camera(source, in_use)):
            with open_source(source):
                pass

    def choose() -> None:
        if session.set_up is not set_up:  # Cancel got there first
            raise Stale
        session.preferences.choose_camera(source)
        _try_out(session)

    session.loop.call(choose)


@actions.handler("rename-sample", slow=True)
def _rename_sample(session: Session, *, photo: str, label: str | None) -> None:
    """With no label, it is removed."""

    def rename(learner: Learner) -> None:
        profile = learner.profile
        require(
            label in (None, IGNORE, *session.preferences.now.rules.faces(profile.labels), *profile.labels)
        )
        if not (sample := next((one for one in profile.samples if photo_of(one).url == photo), None)):
            raise Stale
        learner.rename_sample(sample, label)

    edit_the_set(session, rename)


@actions.handler("undo-set", slow=True)
def _undo_set(session: Session) -> None:
    edit_the_set(session, Learner.undo)


@actions.handler("earlier-set", slow=True)
def _earlier_set(session: Session) -> None:
    if not (name := session.learners.own.learner.name):
        raise Stale
    with refused_as("set-file"):
        profile = load_profile(replaced_path(profile_path(name)))
    edit_the_set(session, lambda learner: learner.start_over(profile))


@actions.handler("set-up")
def _set_up(session: Session, *, screen: Screen) -> None:
    set_up_steps.go_to(session, screen)


@actions.handler("count-this-roll")
def _count_this_roll(session: Session) -> None:
    set_up_steps.count_what_lies_there(session)


@actions.handler("piece-count")
def _piece_count(session: Session, *, count: Annotated[int, Meta(ge=len(PICTURES), le=PIECE_COUNT)]) -> None:
    set_up = _at(session, "faces")
    session.go_on_with(replace(set_up, calibration=replace(set_up.calibration, count=count)))


@actions.handler("snap", slow=True)
def _snap(session: Session) -> None:
    feed = session.camera.feed
    if not feed or feed.trouble or feed.image is None:
        raise Refusal("camera")
    try:
        set_up_steps.take_picture(session, feed.image, uploaded=False)
    except Refusal as refusal:
        count = session.set_up.calibration.count if session.set_up else PIECE_COUNT
        words = refusal_words(refusal.code, session.state.language, count=count, **refusal.blanks)
        session.loop.call_soon(lambda: session.say(words))
        raise


@actions.handler("mark-piece", slow=True)
def _mark_piece(session: Session, *, x: float, y: float) -> None:
    set_up_steps.mark(session, Marks(missed=((x, y),)))


@actions.handler("unmark-piece", slow=True)
def _unmark_piece(session: Session, *, x: float, y: float) -> None:
    set_up_steps.mark(session, Marks(mistaken=((x, y),)))


@actions.handler("use-marks", slow=True)
def _use_marks(session: Session) -> None:
    set_up_steps.use_marks(session)


@actions.handler("drop-marks")
def _drop_marks(session: Session) -> None:
    session.go_on_with(replace(_at(session, "faces", "domes"), mending=None))


@actions.handler("name", slow=True)
def _name(session: Session, *, label: str, piece: int | None) -> None:
    set_up_steps.name(session, label, piece)


@actions.handler("unname")
def _unname(session: Session, *, answered: int) -> None:
    set_up = _at(session, "faces", "names", "domes")
    if set_up.step != "faces" and answered == len(set_up.calibration.answers):  # else it was sent twice
        session.go_on_with(set_up.calibrating(set_up.calibration.back()))


def _try_out(session: Session) -> None:
    session.draft.open()
    session.arrange()


def _at(session: Session, *steps: str) -> SetUp:
    if not session.set_up or session.set_up.step not in steps:
        raise Stale
    return session.set_up
