"""Starts the page's server, and stops it cleanly."""

from __future__ import annotations

import io
import threading
import webbrowser
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from typing import TextIO

import segno

from granny_cv.language.catalogue import phrase
from granny_cv.session.awake import stay_awake_during_play
from granny_cv.session.options import Options
from granny_cv.session.play import Session
from granny_cv.storage.folder import AlreadyRunning, leave_address, owning
from granny_cv.storage.settings import load_settings
from granny_cv.web.http.listeners import Listeners
from granny_cv.web.http.routes import make_app
from granny_cv.web.http.site import Site


@contextmanager
def running(options: Options) -> Iterator[Site]:
    """Raises AlreadyRunning if another has the data folder."""
    with owning(), ExitStack() as stack:
        listeners = stack.enter_context(closing(Listeners(options.port)))
        session = stack.enter_context(closing(Session(options)))
        session.start()
        site = Site(session, listeners)
        stack.callback(listeners.stop)
        stack.callback(site.publisher.let_pages_go)
        listeners.start(make_app(site))
        stack.enter_context(closing(site.home)).start()
        leave_address(listeners.local_link)
        yield site


def serve(options: Options, *, open_browser: bool, out: TextIO) -> None:
    """Serve the page until Ctrl-C, or open the one that is already served."""
    try:
        _serve(options, open_browser, out)
    except AlreadyRunning as other:
        language = options.language or load_settings().spoken_language
        print(phrase("already-running", language), phrase("page-link", language, link=other.link), file=out)
        if open_browser:
            webbrowser.open(other.link)


def _serve(options: Options, open_browser: bool, out: TextIO) -> None:
    with suppress(KeyboardInterrupt), running(options) as site:
        session, listeners = site.session, site.listeners
        language = session.preferences.language
        print(phrase("page-link", language, link=listeners.local_link), file=out)
        if options.home_network:
            _keep_a_code_printed(site, out)
        print(phrase("how-to-stop", language), file=out, flush=True)
        if open_browser:  # in a thread, since some browsers do not return until they are closed
            threading.Thread(target=webbrowser.open, args=[listeners.local_link], daemon=True).start()
        stay_awake_during_play(lambda: (session.state.ledger.count, session.state.ledger.revision))


def _keep_a_code_printed(site: Site, out: TextIO) -> None:
    """A computer with no browser has nowhere else to show the next one."""
    printed = None

    def print_if_new() -> None:
        nonlocal printed
        if (link := site.home.view.links.get("page")) and link != printed:
            printed = link
            print(phrase("phone-link", site.language, link=link), file=out)
            _print_qr_code(link, out)
            out.flush()

    print_if_new()
    site.home.followers.append(print_if_new)


def _print_qr_code(link: str, out: TextIO) -> None:
    drawing = io.StringIO()
    segno.make_qr(link).terminal(drawing, compact=True)
    with suppress(UnicodeEncodeError):  # an old Windows console; the page shows the code too
        out.write(drawing.getvalue())
