"""How the pieces got from one rest to the next, by the looks in between."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from granny_cv.reading import Reading
from granny_cv.tracking import hands
from granny_cv.tracking.layouts import is_empty, is_huddled, moved
from granny_cv.tracking.observations import Passage

# Seconds with no piece in view. A moving table gets longer, since a hand may be the colour of the table.
_BARE_AND_STILL, _BARE, _HIDDEN = 0.3, 0.8, 1.0
_LONGEST_PAUSE = 3.0  # seconds, of a hand that holds the pieces
_ANOTHER_VIEW = 0.35  # of the picture: more has changed than a hand and arm explain
_IN_FLIGHT = 4  # sightings of a piece on the move; fewer may be the reader's flicker


@dataclass(frozen=True, eq=False)
class Look:
    """It lasts for `seconds`, until the picture changes.

    `changed` is since the last rest. Its `passing` part is gone again by the next, as a hand is.
    """

    reading: Reading
    changed: np.ndarray
    passing: np.ndarray
    seconds: float

    @property
    def is_empty(self) -> bool:
        """Things that cannot be named are tokens if they lie still, and else may be pieces on the move."""
        reading = self.reading
        return is_empty(reading) and (
            self.seconds >= _BARE_AND_STILL or 4 * len(reading.pieces) <= reading.expected
        )


def passage_of(before: Reading, looks: Sequence[Look], now: Reading, was_touched: bool) -> Passage:
    """Of pieces that were lost from view on the way, or jumped."""
    empty = [at for at, look in enumerate(looks) if look.is_empty]
    if not empty:
        is_gathered = is_huddled(now) and not is_huddled(before)  # a throw scatters
        has_flown = _flying(before, looks, now) >= 2 * _IN_FLIGHT
        return "handled" if (was_touched or is_gathered) and not has_flown else "uncertain"
    if gone := _without_pieces(before, [looks[at] for at in empty], now):
        return gone
    last, *later = looks[empty[-1] :]
    if _flying(before, later, now) >= _IN_FLIGHT:
        return "thrown"
    is_uncovered = hands.covering(last.changed, now) or any(
        len(look.reading.pieces) < len(now.pieces) and _has_hand(look, now) for look in later
    )
    lay_still = sum(_on_the_move(before, look, now) for look in later) < _IN_FLIGHT
    is_brief = all(looks[at].seconds < _LONGEST_PAUSE for at in empty)
    return "handled" if is_uncovered and lay_still and is_brief else "uncertain"


def _without_pieces(before: Reading, looks: Sequence[Look], now: Reading) -> Passage | None:
    bare, hidden = list[float](), 0.0
    for look in looks:
        if look.changed.mean() > _ANOTHER_VIEW:
            hidden += look.seconds
        elif not _has_hand(look, before, now):
            bare.append(look.seconds)
        elif look.seconds >= _HIDDEN and not any(hands.covering(look.passing, one) for one in (before, now)):
            hidden += look.seconds  # a hand that lies still, and has no pieces under it
    if sum(bare) >= _BARE or max(bare, default=0) >= _BARE_AND_STILL:
        return "bare"
    return "lost" if hidden >= _HIDDEN else None


def _flying(before: Reading, looks: Sequence[Look], now: Reading) -> int:
    """How often a piece was seen on the move, with no hand at the pieces."""
    counts = [(look, count) for look in looks if (count := _on_the_move(before, look, now))]
    free = [count for look, count in counts if not _has_hand(look, look.reading, now)]
    return sum(free) if len(free) > 1 else 0


def _on_the_move(before: Reading, look: Look, now: Reading) -> int:
    return len(moved(look.reading.pieces, (*before.pieces, *now.pieces, *now.spares)))


def _has_hand(look: Look, *at: Reading) -> bool:
    places = [piece for reading in at for piece in reading.pieces]
    return hands.resting_at(look.passing, replace(look.reading, width=at[-1].width), places)
