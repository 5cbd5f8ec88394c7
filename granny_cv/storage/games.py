"""The game in progress, on disk: `game.json` in the data folder. It holds no picture."""

from __future__ import annotations

from itertools import count
from pathlib import Path

from granny_cv.errors import GrannyError
from granny_cv.files import move_file, read_bytes
from granny_cv.game.ledger import Ledger
from granny_cv.storage.folder import data_dir
from granny_cv.storage.game_format import VERSION, decode_ledger, encode_ledger
from granny_cv.storage.text_files import replace_json

_MOST_BYTES = 5_000_000


def game_path() -> Path:
    return data_dir() / "game.json"


def save_game(ledger: Ledger) -> None:
    """All or nothing: after a kill or a full disk the file holds this step or the one before."""
    replace_json(game_path(), encode_ledger(ledger), VERSION)


def load_game() -> Ledger:
    """A file that cannot be used is moved aside, so that the next game does not overwrite it."""
    path = game_path()
    if not path.exists():
        return Ledger()
    try:
        return decode_ledger(read_bytes(path, _MOST_BYTES))
    except GrannyError as error:
        cause = error
    aside = next(name for n in count(1) if not (name := path.with_name(f"game-unread-{n}.json")).exists())
    move_file(path, aside)
    raise GrannyError("game-unread", cause=cause, aside=aside)
