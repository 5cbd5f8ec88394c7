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
    """A piece that may pass for a token shows no thickness and no shadow. That is for want of light."""
    seen, now = roll.versions[0].reading, roll.now.reading
    places = {(piece.x, piece.y) for piece in now.pieces}
    in_doubt = [one for one in (*seen.pieces, *seen.spares) if one.doubt and (one.x, one.y) in places]
    if len(seen.pieces) > seen.expected or any((p.x, p.y) not in places for p in seen.pieces if p.doubt):
        return [Doubt.TOKEN.value]
    if len(seen.pieces) < seen.expected and not any(one in seen.spares for one in in_doubt):
        return [MISSING]
    return list(dict.fromkeys(str(Doubt.DARK if one.doubt is Doubt.TOKEN else one.doubt) for one in in_doubt))
