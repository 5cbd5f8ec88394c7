"""What the tracker can say of the table, apart from the pieces themselves. It loads no OpenCV or numpy."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    import numpy as np

# Of the last sighting's pieces: in place, or covered for a moment. Once they have gone: cleared, then bare if
# that lasts, or partial if a few pieces stay in view, and landing while most of a set has yet to rest.
TableState = Literal["in-place", "covered", "cleared", "bare", "partial", "landing"]

# in-view: at every look, most lay where the look before had them.
# handled: they were out of view only under a hand.
# uncertain: they lay elsewhere, and neither a hand that moved them nor a table without them was plainly seen.
# thrown: they left the view, and were then seen to fly, with no hand at them.
# lost: for a while no piece was in view, but the view was not the same, or not sharp.
# bare: the table was seen without them.
Passage = Literal["unwatched", "in-view", "handled", "uncertain", "thrown", "lost", "bare"]


@dataclass(frozen=True, eq=False)
class Between:
    """From one rest to the next. `camera` maps pixels of the first picture to those of the second."""

    passage: Passage = "unwatched"
    camera: np.ndarray | None = None
