"""What lets a phone come back on another evening: `pairing.json` in the data folder."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Literal

import msgspec

from granny_cv.errors import GrannyError
from granny_cv.files import delete_file, read_bytes, write_atomic
from granny_cv.storage.folder import changing, data_dir

Port = Annotated[int, msgspec.Meta(ge=0, le=65535)]


class Pairing(msgspec.Struct, frozen=True):
    token: Annotated[str, msgspec.Meta(pattern=r"^[\w-]{22,}$")]
    address: str
    ports: tuple[Port, Port]  # plain, and encrypted
    opens_at_start: bool
    version: Literal[1] = 1


def load_pairing() -> Pairing | None:
    """One that cannot be read is none: the phone is paired again with one scan."""
    try:
        return msgspec.json.decode(read_bytes(_path(), 10_000), type=Pairing)
    except (GrannyError, msgspec.MsgspecError, UnicodeError):
        return None


def save_pairing(pairing: Pairing | None) -> None:
    with changing():
        write_atomic(_path(), msgspec.json.encode(pairing)) if pairing else delete_file(_path())


def _path() -> Path:
    return data_dir() / "pairing.json"
