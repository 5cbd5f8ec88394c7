"""The log of faults: `granny-cv.log` in the data folder. It holds no picture and no password."""

from __future__ import annotations

import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path

from granny_cv.capture.addresses import hide_passwords
from granny_cv.storage.folder import data_dir


class _LogFile(RotatingFileHandler):
    def format(self, record: logging.LogRecord) -> str:
        return hide_passwords(super().format(record))

    def emit(self, record: logging.LogRecord) -> None:
        with suppress(OSError):
            data_dir().mkdir(parents=True, exist_ok=True)
        super().emit(record)

    def handleError(self, record: logging.LogRecord) -> None:
        """A full disk is reported where it matters. Here it would only print a traceback."""


def log_path() -> Path:
    return data_dir() / "granny-cv.log"


@contextmanager
def logging_to_file() -> Iterator[None]:
    file = _LogFile(log_path(), maxBytes=500_000, backupCount=1, encoding="utf-8", delay=True)
    file.setFormatter(logging.Formatter("%(asctime)s %(threadName)s %(message)s"))
    logging.root.addHandler(file)
    try:
        yield
    finally:
        logging.root.removeHandler(file)
        with suppress(OSError):
            file.close()
