"""When doubts keep coming, the one cause that is most worth mending."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from granny_cv.game.rolls import Roll
from granny_cv.reading import Doubt

_DOUBTS, _AMONG = 3, 5
MISSING = "missing"


def commonest_cause(rolls: Sequence[Roll]) -> str | None:
    """A Doubt's value, or MISSING. `rolls` has the newest first."""
    causes = [_causes(roll) for roll in rolls[:_AMONG]]
    if sum(map(bool, causes)) < _DOUBTS:
        return None
    return Counter(cause for some in causes for cause in some).most_common(1)[0][0]


def _causes(roll: Roll) -> list[str]:
    reading = roll.versions[0].reading
    if len(reading.pieces) != reading.expected:
        return [MISSING if len(reading.pieces) < reading.expected else Doubt.TOKEN.value]
    return list(dict.fromkeys(piece.doubt.value for piece in reading.pieces if piece.doubt))
