"""Writes that wait for room on the disk, so that a full one never stops the game."""

from __future__ import annotations

from collections.abc import Callable

from granny_cv.errors import GrannyError
from granny_cv.storage.folder import changing


class Unsaved:
    def __init__(self) -> None:
        self.faults: dict[str, GrannyError] = {}  # by name, for each write that still waits
        self._writes: dict[str, Callable[[], object]] = {}

    def save(self, name: str, write: Callable[[], object]) -> None:
        """It takes the place of any that waits under the same name."""
        self._writes[name] = write
        self.retry()

    def retry(self) -> None:
        for name, write in list(self._writes.items()):
            try:
                with changing():
                    write()
            except GrannyError as error:
                self.faults[name] = error
            else:
                del self._writes[name]
                self.faults.pop(name, None)
