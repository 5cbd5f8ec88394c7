"""Starts the page's server, and stops it cleanly."""

from __future__ import annotations

import io
import sys
import threading
import time
import webbrowser
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import segno

from granny_cv.voice.phrases import phrase
from granny_cv.web.listeners import Listeners
from granny_cv.web.options import Options
from granny_cv.web.routes import make_app
from granny_cv.web.table import Table


@contextmanager
def running(options: Options) -> Iterator[tuple[Table, Listeners]]:
    table = Table(options)
    listeners = Listeners(options.port)
    try:
        with table.changes.making():
            table.open()
        listeners.start(make_app(table, listeners), options.home_network)
        yield table, listeners
    finally:
        listeners.stop()
        table.changes.close()
        table.close()
        listeners.close()


def serve(options: Options, *, open_browser: bool) -> None:
    """Serve the page until Ctrl-C."""
    with suppress(KeyboardInterrupt), running(options) as (table, listeners):
        language = table.preferences.language
        print(phrase("page-link", language, link=listeners.local_link))
        if listeners.phone_link:
            print(phrase("phone-link", language, link=listeners.phone_link))
            _print_qr_code(listeners.phone_link)
        print(phrase("how-to-stop", language), flush=True)
        if open_browser:  # in a thread, since some browsers do not return until they are closed
            threading.Thread(target=webbrowser.open, args=[listeners.local_link], daemon=True).start()
        while True:
            time.sleep(3600)


def _print_qr_code(link: str) -> None:
    drawing = io.StringIO()
    segno.make_qr(link).terminal(drawing, compact=True)
    with suppress(UnicodeEncodeError):  # an old Windows console; the page shows the code too
        sys.stdout.write(drawing.getvalue())
