"""The small parts that several views share. Every `Part` becomes a type of the page's, in `view.d.ts`."""

from __future__ import annotations

from collections.abc import Mapping

import msgspec

from granny_cv.capture.held_photo import Photo
from granny_cv.game.scoring import Rules, Score
from granny_cv.language.numbers import apples_in_figures
from granny_cv.language.phrases import face_name
from granny_cv.reading import Piece


class Part(msgspec.Struct, frozen=True, rename="camel"):
    pass


class Named(Part, frozen=True):
    label: str
    name: str


class FaceView(Named, frozen=True):
    worth: str | None
    most: int | None


class Ring(Part, frozen=True):
    x: float
    y: float
    radius: float


class Outlined(Ring, frozen=True):
    outline: list[tuple[float, float]]  # empty if it is not known


class PieceView(Outlined, frozen=True):
    label: str | None
    name: str | None
    worth: str | None = None
    trouble: bool = False


class Shot(Part, frozen=True):
    photo: str | None
    width: int
    height: int


def face_view(label: str, rules: Rules, inventory: Mapping[str, int], language: str) -> FaceView:
    return FaceView(label, face_name(label, language), worth(label, rules), inventory.get(label))


def ring(piece: Piece) -> Ring:
    return Ring(float(piece.x), float(piece.y), float(piece.radius))


def outlined(piece: Piece) -> Outlined:
    at = ring(piece)
    return Outlined(
        at.x, at.y, at.radius, [(round(float(x), 1), round(float(y), 1)) for x, y in piece.outline]
    )


def piece_view(piece: Piece, label: str | None, language: str) -> PieceView:
    at = outlined(piece)
    return PieceView(at.x, at.y, at.radius, at.outline, label, label and face_name(label, language))


def shot(photo: Photo) -> Shot:
    return Shot(photo.url, photo.width, photo.height)


def in_figures(halves: int, signed: bool = False) -> str:
    return apples_in_figures(halves, signed).replace("-", "−")


def worths_in(score: Score) -> dict[str, str]:
    """What one piece of each face is worth in this roll, where another may cancel or help it."""
    return {step.label: in_figures(step.halves // step.count) for step in score.steps}


def worth(label: str, rules: Rules) -> str | None:
    halves = rules.value(label)
    return None if halves is None else in_figures(halves)
