"""The referee's page. `serve` is the whole public surface; the routes are the page's own business."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from granny_cv.game.scoring import Rules


def serve(
    *,
    source: str | None = None,
    profile: str | None = None,
    rules: Rules | None = None,
    language: str | None = None,
    port: int | None = None,
    home_network: bool = False,
    open_browser: bool = True,
    mute: bool = False,
) -> None:
    """Serve the page until Ctrl-C, printing its address. Call it from the main thread.

    `source`, `profile`, `rules` and `language` stand in for the saved settings for this run; None keeps
    the saved one. With no `port` it takes its usual one, or any free one. With no camera the page offers
    photos and the demo. Raises GrannyError if it cannot start. On a Mac, call `ask_permission` first.
    """
    # Late, so that `--help` loads no OpenCV.
    from granny_cv.web.options import Options
    from granny_cv.web.server import run

    run(Options(source, profile, rules, language, port, home_network, mute), open_browser)
