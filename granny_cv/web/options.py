"""What `serve` was asked for."""

from __future__ import annotations

from dataclasses import dataclass

from granny_cv.game.scoring import Rules


@dataclass(frozen=True)
class Options:
    source: str | None = None
    profile: str | None = None
    rules: Rules | None = None
    language: str | None = None
    port: int | None = None
    home_network: bool = False
    mute: bool = False
