from __future__ import annotations

from typing import Annotated

import typer

from granny_cv.cli import options


def play(
    source: options.SourceOption = None,
    profile: options.ProfileOption = None,
    rule: options.RuleOption = None,
    house_rules: options.HouseRulesOption = None,
    home_network: Annotated[
        bool, typer.Option("--home-network", help="Let a phone on your network join, by a QR code.")
    ] = False,
    port: Annotated[int | None, typer.Option(min=0, max=65535, metavar="N", help="The page's port.")] = None,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Only print the page's address.")] = False,
    mute: options.MuteOption = False,
    language: options.LanguageOption = None,
) -> None:
    """Open the referee's page: set-up, totals and the whole game."""
    rules = options.chosen_rules(rule, house_rules) if rule or house_rules else None
    language = options.chosen_language(language) if language else None

    from granny_cv.capture.cameras import ask_permission
    from granny_cv.web.options import Options
    from granny_cv.web.server import serve

    ask_permission()  # the page opens cameras from other threads
    wanted = Options(source, profile, rules, language, port, home_network, mute, house_rules)
    serve(wanted, open_browser=not no_browser)
