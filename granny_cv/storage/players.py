"""Who has played before: `players.json` in the data folder."""

from __future__ import annotations

from pathlib import Path
from typing import Literal

import msgspec

from granny_cv.errors import GrannyError
from granny_cv.files import write_atomic
from granny_cv.game.rounds import Seat, Setup
from granny_cv.storage.folder import changing, data_dir
from granny_cv.storage.text_files import read_json

_MOST_KNOWN = 30


class Players(msgspec.Struct, frozen=True):
    known: dict[str, Seat] = {}  # the latest first
    last_game: tuple[str, ...] = ()
    version: Literal[1] = 1

    def after(self, setup: Setup) -> Players:
        now = {name: setup.seat(player) for player, name in enumerate(setup.players)}
        names = {name.casefold() for name in now}
        others = [entry for entry in self.known.items() if entry[0].casefold() not in names]
        return Players(now | dict(others[: _MOST_KNOWN - len(now)]), setup.players)


def load_players() -> Players:
    """A file that cannot be read costs only the typing of some names."""
    try:
        return msgspec.convert(read_json(_path()), Players)
    except (GrannyError, msgspec.MsgspecError):
        return Players()


def save_players(players: Players) -> None:
    with changing():
        write_atomic(_path(), msgspec.json.encode(players))


def _path() -> Path:
    return data_dir() / "players.json"
