"""What the tracker can say of the table, apart from the pieces themselves. It loads no OpenCV or numpy."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    import numpy as np

# Of the last sighting's pieces: in place, or covered for a moment. Once they have gone: cleared, then bare if
# that lasts, and landing while others are in view that have yet to rest.
TableState = Literal["in-place", "covered", "cleared", "bare", "landing"]

# in-view: at every look, most lay where the look before had them.
# handled: a hand came to them, and then they lay elsewhere.
# scooped: for a moment their places were empty, and hardly a piece was in sight.
# flew: they lay elsewhere from one look to the next, with no hand.
# bare: the table was seen without them.
Passage = Literal["unwatched", "in-view", "handled", "scooped", "flew", "bare"]


@dataclass(frozen=True, eq=False)
class Between:
    """From one rest to the next. `camera` maps pixels of the first picture to those of the second."""

    passage: Passage = "unwatched"
    camera: np.ndarray | None = None
