"""Keeps the computer from sleeping in the middle of a game."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable

from wakepy import keep

from granny_cv.capture import macos

_AFTER_LAST_MOVE = 30 * 60  # seconds; a game that was left must not drain the battery all night


def stay_awake_during_play(moves: Callable[[], object]) -> None:
    """Runs on the main thread until Ctrl-C. `moves` gives something else after each roll or shout."""
    idle = macos.idle if sys.platform == "darwin" else time.sleep
    known = moves()
    while True:
        while moves() == known:
            idle(1)
        with keep.presenting(on_fail="pass"):
            quiet = 0
            while quiet < _AFTER_LAST_MOVE:
                quiet, known = quiet + 1 if moves() == known else 0, moves()
                idle(1)
