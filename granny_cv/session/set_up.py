"""Moves through setting up, and takes in pictures. The slow steps wait outside the owner's thread."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from granny_cv.bundled import demo_dir
from granny_cv.capture.held_photo import Image, Photo
from granny_cv.capture.photos import load_photo
from granny_cv.game.faces import PICTURES, PIECE_COUNT
from granny_cv.game.rolls import Version
from granny_cv.reading import Reading
from granny_cv.referee.events import LaidOut, Seen
from granny_cv.referee.state import Stale
from granny_cv.referee.table_watch import new_id
from granny_cv.session.first_run import FirstRun, Mendable
from granny_cv.session.play import App
from granny_cv.session.refusal import Refusal, refused_as
from granny_cv.storage.learner import saving_name
from granny_cv.vision.calibration import Marks, cautions, from_photos


def where_to_start(app: App) -> FirstRun | None:
    """A set-up that was left half done goes on from the pieces."""
    has_camera = app.preferences.settings.camera
    if app.preferences.is_set_up or (has_camera and app.own_tutor.learner.knows_the_set):
        return None
    return FirstRun("faces" if has_camera and not app.options.source else "camera", began_at="camera")


def go_to(app: App, step: str) -> None:
    run, count = app.first_run, app.own_tutor.learner.reader.profile.piece_count
    if run and run.step == step and not app.demo_tutor:
        return
    count = count if len(PICTURES) <= count <= PIECE_COUNT else PIECE_COUNT
    _keep_view(app)
    if not run and step in ("camera", "area"):
        app.preferences.begin_draft()
    app.first_run = run.at(step) if run else FirstRun(step, step, count)
    app.set_demo(None)


def finish(app: App) -> None:
    _keep_view(app)
    app.preferences.mark_set_up()
    app.go_on_with(None)


def cancel(app: App) -> None:
    app.preferences.drop_draft()
    finish(app)


def set_demo(app: App, on: bool) -> None:
    if on == bool(app.demo_tutor):
        return
    with refused_as("demo"):
        photos = (load_photo(demo_dir() / name) for name in ("faces.jpg", "domes.jpg"))
        profile = from_photos(next(photos), next(photos)) if on else None
    app.owner.ask(partial(app.set_demo, profile))


def take_picture(app: App, image: Image, *, uploaded: bool) -> None:
    """Use a picture for whatever the page is at: one of the two that teach, or a roll."""
    run, tutor = app.owner.ask(lambda: (app.first_run, app.tutor))
    step = run.step if run and tutor is app.own_tutor else None
    if run and step in ("faces", "domes"):
        try:
            _teach_from(app, run, image)
        except Refusal as refusal:
            mending = refusal.mending if isinstance(refusal, Mendable) else None
            if mending or run.mending:
                app.owner.ask(partial(_amend, app, run, replace(run, mending=mending)))
            raise
    elif uploaded and step in (None, "test"):
        # The play area is the camera's, and means nothing in a photo taken from elsewhere.
        reader = tutor.ask(lambda learner: learner.reader)  # with every correction so far
        seen = Seen(new_id(), Version(reader.read(image), "photo", photo=Photo(image)))

        def count_it() -> None:
            _require_same(app, run, app.tutor is tutor)
            app.send(seen)

        app.owner.ask(count_it)
    else:
        raise Stale


def mark(app: App, marks: Marks) -> None:
    run = _run_on_show(app)
    app.owner.ask(partial(_amend, app, run, run.marking(marks)))


def use_marks(app: App) -> None:
    run = _run_on_show(app)
    if not run.mending or len(run.mending.pieces) != run.count:
        raise Stale
    _teach_from(app, run, run.mending.image, Marks(approved=run.mending.pieces))


def _run_on_show(app: App) -> FirstRun:
    run = app.owner.ask(lambda: None if app.demo_tutor else app.first_run)
    if not run:
        raise Stale
    return run


def _teach_from(app: App, run: FirstRun, image: Image, marks: Marks | None = None) -> None:
    if run.step == "domes":
        _learn_the_set(app, run, image, marks)
        return
    following = run.with_faces(image, marks)
    laid_out = Reading(following.pieces, run.count, *image.shape[1::-1])
    app.owner.ask(partial(_advance, app, run, following, laid_out))


def _amend(app: App, run: FirstRun, amended: FirstRun) -> None:
    _require_same(app, run)
    app.go_on_with(amended)


def _learn_the_set(app: App, run: FirstRun, domes: Image, marks: Marks | None) -> None:
    profile, tutor = run.profile(domes, marks), app.own_tutor
    faint = cautions(profile)
    laid_out = tutor.learner.reader.with_profile(profile).read(domes)
    name = tutor.learner.name or saving_name(app.options.profile)

    def take_it() -> None:
        _require_same(app, run)  # or Cancel was pressed meanwhile
        tutor.tell(lambda learner: learner.start_over(profile, name))
        for code in ("profile-unread", "flipped", "picture-washed-out", "picture-faint"):
            app.notices.dismiss(code)
        for caution in faint:
            app.notices.add(f"picture-{caution.fault}")
        app.preferences.mark_set_up()
        _advance(app, run, FirstRun("area" if app.camera.feed else "test", run.began_at, run.count), laid_out)

    app.owner.ask(take_it)
    tutor.ask(lambda _: None)
    app.owner.refresh()


def _advance(app: App, run: FirstRun, following: FirstRun, laid_out: Reading) -> None:
    _require_same(app, run)
    app.send(LaidOut(laid_out))
    app.go_on_with(following)


def _require_same(app: App, run: FirstRun | None, and_so: bool = True) -> None:
    if app.first_run is not run or not and_so:
        raise Stale


def _keep_view(app: App) -> None:
    before, now = app.preferences.keep_draft(), app.preferences.settings
    is_flipped = before and before.camera == now.camera and before.mirror != now.mirror
    if is_flipped and app.own_tutor.learner.knows_the_set:
        app.notices.add("flipped")
