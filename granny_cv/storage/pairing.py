"""What lets a phone come back on another evening: `pairing.json` and `certificate.pem` in the data folder."""

from __future__ import annotations

import hashlib
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from granny_cv.errors import GrannyError
from granny_cv.files import delete_file, read_bytes, write_atomic
from granny_cv.storage.folder import changing, data_dir
from granny_cv.storage.text_files import encode_json, read_json, replace_json
from granny_cv.versions import Format, Misfit, NewerFormat

Port = Annotated[int, msgspec.Meta(ge=0, le=65535)]
Role = Literal["page", "camera", "buzzer", "script"]


class Device(msgspec.Struct, frozen=True):
    key_hash: str
    role: Role
    kind: str  # such as "iPhone", or empty
    paired_at: int  # seconds since 1970


class Pairing(msgspec.Struct, frozen=True):
    address: str
    ports: tuple[Port, Port]  # plain, and encrypted
    opens_at_start: bool
    router_hash: str = ""  # tells this network from another with the same numbers; empty if unknown
    devices: tuple[Device, ...] = ()


_FORMAT = Format(Pairing, 2)  # format 1 had one token for everybody, which now opens nothing


def hashed(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def load_pairing() -> Pairing | None:
    """A damaged one is none, since one scan pairs a phone again. It raises NewerFormat."""
    try:
        return _FORMAT.read(read_json(_path()), _path())
    except NewerFormat:
        raise
    except (GrannyError, Misfit):
        return None


def save_pairing(pairing: Pairing | None) -> None:
    """If it cannot be written, the old one is deleted, so that a removed key never comes back."""
    with changing():
        try:
            if pairing:
                return replace_json(_path(), encode_json(_FORMAT.record(pairing)), _FORMAT.version)
        except GrannyError:
            save_pairing(None)
            raise
        if load_pairing():
            delete_file(_path())


def load_certificate() -> bytes:
    with suppress(GrannyError):
        return read_bytes(_certificate_path(), 1_000_000)
    return b""


def save_certificate(pem: bytes) -> None:
    with changing():
        if pem != load_certificate():
            write_atomic(_certificate_path(), pem)


def _path() -> Path:
    return data_dir() / "pairing.json"


def _certificate_path() -> Path:
    return data_dir() / "certificate.pem"
