"""What `granny-cv play` was asked for."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from granny_cv.game.scoring import Rules


@dataclass(frozen=True)
class Options:
    """`source`, `profile`, `rules` and `language` stand in for the saved ones, for this run only."""

    source: str | None = None
    profile: str | None = None
    rules: Rules | None = None
    language: str | None = None
    port: int | None = None  # None takes the usual one, or any that is free
    home_network: bool = False
    mute: bool = False
    house_file: Path | None = None  # where `rules` came from, for the editor to show
    on_event: Callable[[dict[str, Any]], object] = lambda _: None
