"""What the camera saw on the table, before any rule is applied."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from enum import StrEnum
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

EDGE = "edge"
UNCLEAR = "unclear"
IGNORE = "ignore"  # how people mark a thing that is no piece
NOT_FACES = (EDGE, UNCLEAR, IGNORE)  # so no face may take one of these names

Outline = tuple[tuple[float, float], ...]  # a polygon's corners
_CIRCLE_CORNERS = 24


class Doubt(StrEnum):
    """Why a piece is unclear. Each cause has its own remedy."""

    DARK = "dark"
    GLARE = "glare"
    BLUR = "blur"
    SMALL = "small"
    LOW_CAMERA = "low-camera"
    CROWDED = "crowded"  # a neighbour hides part of it
    COVERED = "covered"  # a hand, a cup or the picture's border hides part of it
    LEANING = "leaning"
    NEW_PICTURE = "new-picture"  # like nothing in the profile
    LOOKALIKE = "lookalike"  # like more than one face
    MIRRORED = "mirrored"  # like a face in the profile, but only in a mirror
    TOKEN = "token"  # it may be a token, or a print on the cloth


@dataclass(frozen=True)
class Evidence:
    """What the picture says of one thing, before the pieces are counted.

    Among its `chances`, `unclear` is a face that cannot be named. Things of one `look` are much alike.
    `flaw` is what spoils the view of it.
    """

    chances: tuple[tuple[str, float], ...]
    look: int = 0
    flaw: Doubt | None = None

    def chance(self, label: str) -> float:
        return dict(self.chances).get(label, 0.0)


@dataclass(frozen=True)
class Piece:
    """One piece, in pixels of the upright picture. `doubt` is set when the label is `unclear`.

    One that is worth a question has `guesses`, the likeliest first, and `worth` is how much an answer would
    settle. One that the players have named has no `evidence`.
    """

    x: float
    y: float
    radius: float
    label: str
    confidence: float = 1.0
    doubt: Doubt | None = None
    guesses: tuple[str, ...] = ()
    worth: float = 0.0
    evidence: Evidence | None = field(default=None, repr=False)
    outline: Outline = field(default=(), repr=False)  # of the part that shows; empty if nobody saw one

    def named(self, label: str) -> Piece:
        return Piece(self.x, self.y, self.radius, label, outline=self.outline)

    @property
    def chances(self) -> dict[str, float]:
        """Its own chance of each label, by its looks alone. `ignore` is the chance that it is no piece."""
        return dict(self.evidence.chances) if self.evidence else {self.label: 1.0}

    @property
    def polygon(self) -> Outline:
        """Its outline or, if it has none, its circle."""
        turns = (step * math.tau / _CIRCLE_CORNERS for step in range(_CIRCLE_CORNERS))
        circle = ((self.x + self.radius * math.cos(at), self.y + self.radius * math.sin(at)) for at in turns)
        return self.outline or tuple(circle)

    @property
    def box(self) -> tuple[float, float, float, float]:
        """Left, top, right and bottom."""
        across, down = zip(*self.polygon, strict=True)
        return min(across), min(down), max(across), max(down)

    def mask(self, width: int, height: int) -> NDArray[np.bool_]:
        """Which pixels of a picture of that size show it."""
        import cv2  # the game needs this module, and must load without OpenCV
        import numpy as np

        corners = np.round(self.polygon).astype(np.int32)
        return np.asarray(cv2.fillPoly(np.zeros((height, width), np.uint8), [corners], 1), bool)


@dataclass(frozen=True)
class Reading:
    """Every piece found in one picture, and how many the set has.

    `spares` are things that were left out, and could yet be pieces. `inventory` counts the set's flat faces,
    if it is known.
    """

    pieces: tuple[Piece, ...]
    expected: int
    width: int
    height: int
    spares: tuple[Piece, ...] = ()
    inventory: tuple[tuple[str, int], ...] = ()


@dataclass(frozen=True)
class Area:
    """The play area, as shares (0 to 1) of the picture's width and height."""

    left: float = 0.0
    top: float = 0.0
    right: float = 1.0
    bottom: float = 1.0
