"""The screens of setting up, as the page gets them."""

from __future__ import annotations

from granny_cv.game.faces import HALF, PICTURES, WHOLE
from granny_cv.session.play import Session
from granny_cv.session.set_up import SetUp, Step
from granny_cv.web.views.parts import Part, PieceView, Ring, Shot, piece_view, ring, shot


class MendingView(Part, frozen=True):
    shot: Shot
    pieces: list[Ring]


class SetUpView(Part, frozen=True):
    step: Step
    is_first: bool
    count: int
    rows: list[list[str]]  # how to lay the pieces out
    asking: str | None
    answered: int
    may_lack: bool
    shot: Shot | None
    pieces: list[PieceView]
    mending: MendingView | None


def set_up_view(session: Session, set_up: SetUp) -> SetUpView:
    calibration, mending, language = set_up.calibration, set_up.mending, session.state.language
    return SetUpView(
        step=set_up.step,
        is_first=set_up.is_first,
        count=calibration.count,
        rows=_rows(session, set_up),
        asking=calibration.asking,
        answered=len(calibration.answers),
        may_lack=calibration.may_lack,
        shot=shot(set_up.photo) if set_up.photo else None,
        pieces=[
            piece_view(one, calibration.label(at), language) for at, one in enumerate(calibration.pieces)
        ],
        mending=MendingView(shot(mending.photo), list(map(ring, mending.pieces))) if mending else None,
    )


def _rows(session: Session, set_up: SetUp) -> list[list[str]]:
    """Without the pictures that are known to be lost: from the answers, or else from the set before."""
    calibration, known = set_up.calibration, session.profile
    if set_up.step == "domes":
        pictures = len(calibration.answers) - calibration.answers.count(None)
        return [[WHOLE] * pictures, [WHOLE] * (calibration.count - pictures)]
    is_same_set = known.inventory and known.piece_count == calibration.count
    top = [picture for picture in PICTURES if not is_same_set or picture in (known.inventory or ())]
    return [top, [HALF] * (calibration.count - len(top))]
