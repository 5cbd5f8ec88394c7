"""An undo journal, by which several files change as one.

Before a file changes, what it held goes into `.undo-N` in the data folder. Deleting `.undo-0` commits the
change. So where `.undo-0` is found, a kill came first, and every file is put back.
Hold `changing` throughout.
"""

from __future__ import annotations

import os
from pathlib import Path

import msgspec

from granny_cv.files import delete_file, read_bytes, write_atomic

_MOST_BYTES = 200_000_000


class _Entry(msgspec.Struct):
    path: bytes  # from the data folder, if it lies there, since that may be moved
    before: bytes | None  # None if there was no such file


class Journal:
    def __init__(self, folder: Path) -> None:
        self._folder = folder.absolute()
        self._noted: set[Path] = set()

    @property
    def is_open(self) -> bool:
        return os.path.exists(self._entry(0))

    def note(self, path: Path) -> None:
        if (path := path.absolute()) not in self._noted:
            name = path.relative_to(self._folder) if path.is_relative_to(self._folder) else path
            entry = _Entry(os.fsencode(name), read_bytes(path, _MOST_BYTES) if path.exists() else None)
            write_atomic(self._entry(len(self._noted)), msgspec.msgpack.encode(entry))
            self._noted.add(path)

    def commit(self) -> None:
        for entry in self._entries():
            delete_file(entry)

    def roll_back(self) -> None:
        """It is harmless to do this again, if it is itself cut short."""
        for file in self._entries() if self.is_open else ():
            entry = msgspec.msgpack.decode(read_bytes(file, _MOST_BYTES), type=_Entry)
            path = self._folder / os.fsdecode(entry.path)
            delete_file(path) if entry.before is None else write_atomic(path, entry.before)
        self.commit()

    def _entry(self, number: int) -> Path:
        return self._folder / f".undo-{number}"

    def _entries(self) -> list[Path]:
        """`.undo-0` comes first."""
        return sorted(self._folder.glob(".undo-*"))
