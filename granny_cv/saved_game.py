"""The game in progress, on disk: `game.json` in the data folder. It holds no picture."""

from __future__ import annotations

import json
from itertools import count
from pathlib import Path

from granny_cv.errors import GrannyError
from granny_cv.game.match import Match
from granny_cv.game.match_record import from_record, to_record
from granny_cv.storage import data_dir, delete_file, file_error, read_bytes, write_atomic

_MOST_BYTES = 5_000_000


def game_path() -> Path:
    return data_dir() / "game.json"


def save_game(match: Match | None) -> None:
    """All or nothing: after a kill or a full disk the file holds this step or the one before."""
    if match:
        write_atomic(game_path(), json.dumps(to_record(match)).encode())
    else:
        delete_file(game_path())


def load_game() -> Match | None:
    """A file that cannot be used is moved aside, so that the next game does not overwrite it."""
    path = game_path()
    if not path.exists():
        return None
    try:
        return from_record(json.loads(read_bytes(path, _MOST_BYTES)))
    except GrannyError as error:
        cause = str(error).rstrip(".")
    except (ValueError, RecursionError):
        cause = "it is damaged"
    aside = next(name for n in count(1) if not (name := path.with_name(f"game-unread-{n}.json")).exists())
    try:
        path.rename(aside)
    except OSError as error:
        raise file_error("move", path, error) from None
    raise GrannyError(f"The saved game cannot be used ({cause}). It is kept as {aside}; start a new one.")
