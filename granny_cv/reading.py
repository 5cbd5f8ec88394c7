"""What the camera saw on the table, before any rule is applied."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import StrEnum

EDGE = "edge"
UNCLEAR = "unclear"
IGNORE = "ignore"  # how people mark a thing that is no piece
NOT_FACES = (EDGE, UNCLEAR, IGNORE)  # so no face may take one of these names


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
    `flaw` is what spoils the view of it. It is `copied` if tokens are known to look like it.
    """

    chances: tuple[tuple[str, float], ...]
    look: int = 0
    flaw: Doubt | None = None
    copied: bool = False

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

    def named(self, label: str) -> Piece:
        return Piece(self.x, self.y, self.radius, label)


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
