"""Who has played before: `players.json` in the data folder."""

from __future__ import annotations

from pathlib import Path

import msgspec

from granny_cv.errors import GrannyError
from granny_cv.game.rounds import Seat, Setup
from granny_cv.storage.folder import data_dir
from granny_cv.storage.text_files import encode_json, read_json, replace_json
from granny_cv.versions import Format, Misfit, NewerFormat

_MOST_KNOWN = 30


class Players(msgspec.Struct, frozen=True):
    known: dict[str, Seat] = {}  # the latest first
    last_game: tuple[str, ...] = ()

    def after(self, setup: Setup) -> Players:
        now = {name: setup.seat(player) for player, name in enumerate(setup.players)}
        names = {name.casefold() for name in now}
        others = [entry for entry in self.known.items() if entry[0].casefold() not in names]
        return Players(now | dict(others[: _MOST_KNOWN - len(now)]), setup.players)


_FORMAT = Format(Players, 1)


def load_players() -> Players:
    """A GrannyError here need not stop play: it costs only the typing of some names."""
    if not _path().exists():
        return Players()
    try:
        return _FORMAT.read(read_json(_path()), _path())
    except NewerFormat:
        raise
    except (GrannyError, Misfit):
        raise GrannyError("players-damaged", path=_path()) from None


def save_players(players: Players) -> None:
    replace_json(_path(), encode_json(_FORMAT.record(players)), _FORMAT.version)


def _path() -> Path:
    return data_dir() / "players.json"
