from __future__ import annotations

import os
import sys
from dataclasses import replace
from typing import Annotated, Any

import typer

from granny_cv.cli import options
from granny_cv.cli.output import show_json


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
    json: Annotated[bool, typer.Option("--json", help="Print each event as a line of JSON.")] = False,
) -> None:
    """Open the referee's page: set-up, totals and the whole game."""
    rules = options.chosen_rules(rule, house_rules) if rule or house_rules else None
    language = options.chosen_language(language) if language else None

    from granny_cv.capture.cameras import ask_permission
    from granny_cv.session.options import Options
    from granny_cv.web.http.server import serve

    ask_permission()  # the page opens cameras from other threads
    wanted = Options(source, profile, rules, language, port, home_network, mute, house_rules)
    if json:
        wanted = replace(wanted, on_event=_print_event)
    serve(wanted, open_browser=not no_browser, out=sys.stderr if json else sys.stdout)


def _print_event(event: dict[str, Any]) -> None:
    try:
        show_json(event)
    except OSError:  # the program that was reading has gone, and the game goes on
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
