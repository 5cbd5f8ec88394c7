"""Moves through setting up, and takes in pictures. Those that run a model wait outside the main loop."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

from granny_cv.bundled import demo_dir
from granny_cv.capture.held_photo import Image, Photo
from granny_cv.capture.photos import load_photo
from granny_cv.game.faces import PICTURES, PIECE_COUNT
from granny_cv.game.rolls import Version
from granny_cv.reading import Reading
from granny_cv.referee.events import Ask, LaidOut, Seen
from granny_cv.referee.state import Stale
from granny_cv.referee.table_watch import new_id
from granny_cv.session.calibration import Calibration
from granny_cv.session.play import Session
from granny_cv.session.refusal import Refusal, refused_as
from granny_cv.session.set_up import Mending, Screen, SetUp
from granny_cv.vision.calibration import CalibrationError, Marks, from_photos

_FOR_A_CAMERA_TO_OPEN = 20.0  # seconds


def go_to(session: Session, screen: Screen) -> None:
    set_up, count = session.set_up, with_those_found(session) or session.learners.latest.profile.piece_count
    if set_up and set_up.screen == screen and not session.learners.demo:
        return
    calibration = Calibration(count if len(PICTURES) <= count <= PIECE_COUNT else PIECE_COUNT)
    session.set_up = set_up.at(screen) if set_up else SetUp(screen, calibration=calibration)
    session.draft.open()
    session.set_demo(None)


def with_those_found(session: Session) -> int | None:
    """How many pieces there are, if the newest roll shows more than a set that had lost some."""
    taught, rolls = session.learners.latest.profile.piece_count, session.state.ledger.rolls
    seen = min(PIECE_COUNT, len(rolls[0].now.reading.pieces)) if rolls else 0
    return seen if seen > taught and not session.learners.has_new_set else None


def count_what_lies_there(session: Session) -> None:
    """The first thing that a family wants. The camera that was chosen is kept."""
    if leave_the_first_screen(session):  # else it was sent twice
        session.camera.after_a_look(partial(session.send, Ask()), _FOR_A_CAMERA_TO_OPEN)


def set_demo(session: Session, on: bool) -> None:
    if on == bool(session.learners.demo):
        return
    with refused_as("demo"):
        photos = (load_photo(demo_dir() / name) for name in ("faces.jpg", "domes.jpg"))
        profile = from_photos(next(photos), next(photos)) if on else None
    session.loop.call(partial(session.set_demo, profile))


def take_picture(session: Session, image: Image, *, uploaded: bool) -> None:
    """Use a picture for whatever the page is at: one of the two that teach, or a roll."""
    set_up, learner = session.loop.call(lambda: (_on_show(session), session.learner))
    if set_up and set_up.step in ("faces", "domes"):
        _teach_from(session, set_up, image)
    elif uploaded and (not set_up or set_up.step == "test" or set_up.is_first_screen):
        # The play area is the camera's, and means nothing in a photo taken from elsewhere.
        reader = learner.call(lambda learner: learner.reader)  # with every correction so far
        seen = Seen(new_id(), Version(reader.read(image), "photo", photo=Photo(image)))

        def count_it() -> None:
            if _on_show(session) is not set_up or session.learner is not learner:
                raise Stale
            is_first = leave_the_first_screen(session)
            session.send(seen)
            if is_first:
                session.send(Ask())

        session.loop.call(count_it)
    else:
        raise Stale


def leave_the_first_screen(session: Session) -> bool:
    """A roll that is given there is counted with no set-up."""
    set_up = _on_show(session)
    if is_there := bool(set_up and set_up.is_first_screen):
        session.close_draft(keep=True)
    return is_there


def name(session: Session, label: str, piece: int | None) -> None:
    """With no piece, that picture is lost."""
    set_up = _calibrating(session)
    calibration = set_up.calibration
    if label != calibration.asking:  # it was sent twice
        return
    if not (calibration.may_lack if piece is None else piece in calibration.unnamed):
        raise Stale
    try:
        following = calibration.answering(piece)
    except CalibrationError as error:
        raise Refusal("calibration-alike" if error.reason == "alike" else "calibration-names") from None
    _amend(session, set_up, set_up.calibrating(following))


def mark(session: Session, marks: Marks) -> None:
    set_up = _calibrating(session)
    if not set_up.mending:
        raise Stale
    try:
        _amend(session, set_up, replace(set_up, mending=set_up.mending.marking(marks)))
    except CalibrationError as error:
        raise Refusal(error.message.key) from None  # the page has its own words, with no pixels in them


def use_marks(session: Session) -> None:
    set_up = _calibrating(session)
    if not set_up.mending or len(set_up.mending.pieces) != set_up.calibration.count:
        raise Stale
    _teach_from(session, set_up, set_up.mending.image, Marks(approved=set_up.mending.pieces))


def _teach_from(session: Session, set_up: SetUp, image: Image, marks: Marks | None = None) -> None:
    if set_up.step == "faces":
        with _offering_marks(session, set_up, image):
            following = set_up.calibration.with_faces(image, marks)
        laid_out = Reading(following.pieces, following.count, *image.shape[1::-1])
        _amend(session, set_up, set_up.calibrating(following), laid_out)
        return
    with _offering_marks(session, set_up, image):
        profile = set_up.calibration.profile(image, marks)
    laid_out = session.learners.latest.reader.uncached().with_profile(profile).read(image)

    def take_it() -> None:
        _require(session, set_up)
        session.learners.draft.change(lambda learner: learner.start_over(profile))
        session.learners.draft.wait()
        session.send(LaidOut(laid_out))
        session.go_on_with(set_up.at("test"))

    session.loop.call(take_it)


@contextmanager
def _offering_marks(session: Session, set_up: SetUp, image: Image) -> Iterator[None]:
    """A photo with the wrong number of pieces is kept, so that the user can tap them in it."""
    with refused_as("calibration"):
        try:
            yield
        except CalibrationError as error:
            mending = Mending(error.side, image, Photo(image), error.pieces) if error.marks_may_mend else None
            _amend(session, set_up, replace(set_up, mending=mending))
            raise Refusal(f"calibration-{error.reason}", found=error.found) from None


def _amend(session: Session, set_up: SetUp, following: SetUp, laid_out: Reading | None = None) -> None:
    def go_on() -> None:
        _require(session, set_up)
        if laid_out:
            session.send(LaidOut(laid_out))
        session.go_on_with(following)

    session.loop.call(go_on)


def _on_show(session: Session) -> SetUp | None:
    return None if session.learners.demo else session.set_up


def _calibrating(session: Session) -> SetUp:
    set_up = session.loop.call(partial(_on_show, session))
    if not set_up or set_up.screen != "pieces":
        raise Stale
    return set_up


def _require(session: Session, set_up: SetUp) -> None:
    if session.set_up is not set_up:  # Cancel, or another screen, got there first
        raise Stale
