"""The `granny-cv` command. Each command imports OpenCV and onnxruntime only when it runs."""

from __future__ import annotations

import codecs
import io
import os
import signal
import sys
import threading
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Annotated, NoReturn

import typer

from granny_cv import __version__
from granny_cv.cli import calibrate, cameras, correct, doctor, evaluate, play, profiles, read, score, watch
from granny_cv.cli.help_pages import Command, Group
from granny_cv.cli.output import library_fault, note, use_language
from granny_cv.errors import GrannyError
from granny_cv.files import file_error
from granny_cv.language.program import program
from granny_cv.storage.folder import recover
from granny_cv.storage.log import logging_to_file
from granny_cv.storage.settings import load_settings

INTERRUPTED = 130

app = typer.Typer(
    cls=Group,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for _command in (
    *(play.play, watch.demo, calibrate.calibrate, watch.watch, read.read, score.score, correct.correct),
    *(profiles.profiles, cameras.cameras, doctor.doctor, evaluate.evaluate),
):
    app.command(cls=Command)(_command)


@app.callback(invoke_without_command=True)
def _root(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Show the version.")] = False,
) -> None:
    """A camera referee for Granny Apples. With no command, it opens the referee's page."""
    if version:
        print(f"granny-cv {__version__}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        play.play()


def run(arguments: Sequence[str] | None = None) -> int:
    """Run one command and give its exit status. Every expected fault becomes one line."""
    use_language("en")
    try:
        recover()
        with suppress(GrannyError):  # a command that needs the settings will say what is wrong with them
            use_language(load_settings().spoken_language)
        with logging_to_file():
            return int(app(arguments, prog_name=program(), standalone_mode=False) or 0)
    except GrannyError as error:
        note(error)
    except typer.TyperException as error:
        command = getattr(getattr(error, "ctx", None), "command_path", program())
        note(f"{error.format_message()} (See: {command} --help)")
        return error.exit_code
    except ImportError as error:
        note(library_fault(error))
    except OSError as error:  # such as output sent to a full disk
        note(file_error("use", Path(error.filename or "stdout"), error))
    except (KeyboardInterrupt, typer.Abort):
        return INTERRUPTED
    return 1


def _spelled_plainly(error: UnicodeError) -> tuple[str, int]:
    """Old consoles lack ½, ¡ and accents, and a total must not read "2?"."""
    assert isinstance(error, UnicodeEncodeError)
    letter = error.object[error.start]
    unaccented = unicodedata.normalize("NFD", letter).encode("ascii", "ignore").decode()
    return {"½": ".5", "¡": "", "¿": ""}.get(letter, unaccented or "?"), error.start + 1


def main() -> NoReturn:
    codecs.register_error("plainly", _spelled_plainly)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="plainly", line_buffering=True)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # tidy up as for Ctrl-C
    status = run()
    if any(thread.daemon for thread in threading.enumerate()):
        # A thread stuck in a camera's driver would abort Python's own shutdown. Every line is flushed.
        os._exit(status)
    sys.exit(status)
