"""The game on disk outlives a kill, a full disk and damage."""

from __future__ import annotations

import json
import random
import subprocess
import sys

import pytest

from granny_cv.errors import GrannyError
from granny_cv.game.ledger import Game, Ledger
from granny_cv.game.match import Match
from granny_cv.game.rounds import Outcome, Setup
from granny_cv.storage.game_format import encode_ledger
from granny_cv.storage.games import game_path, load_game, save_game
from tests.support.command_line import PATIENCE, ROOT

MATCH = Match(Setup(("Ana", "<b>x</b>", "Íñigo"))).shout("a", Outcome(7, 2), 2, right=True)
GAME = Ledger(game=Game(MATCH))

PLAY_ON = """
from granny_cv.errors import GrannyError
from granny_cv.game.rounds import Outcome
from granny_cv.storage.games import load_game, save_game
ledger = load_game()
while True:
    match = ledger.game.match.nobody(str(len(ledger.game.match.events)), Outcome(1))
    ledger = ledger.scoring(match)
    try:
        save_game(ledger)
    except GrannyError as error:
        raise SystemExit(str(error))
    print(len(match.events), flush=True)
"""


def test_a_game_comes_back_as_it_was():
    assert load_game() == Ledger()
    save_game(GAME)
    assert load_game() == GAME


def test_a_kill_at_any_moment_loses_no_finished_step():
    rng = random.Random(1)
    save_game(GAME)
    for _ in range(5):
        with subprocess.Popen([sys.executable, "-c", PLAY_ON], stdout=subprocess.PIPE, cwd=ROOT) as child:
            saved = [int(child.stdout.readline()) for _ in range(rng.randint(1, 8))]
            child.kill()
            saved += map(int, child.stdout.read().split())
        resumed = load_game().game.match
        assert len(resumed.events) in (saved[-1], saved[-1] + 1)
        assert resumed.standing.apples == MATCH.standing.apples


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on file size")
def test_a_write_that_stops_halfway_leaves_the_step_before(data_home):
    save_game(GAME)
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (900, 900))"
    done = subprocess.run(
        [sys.executable, "-B", "-c", limit + PLAY_ON], capture_output=True, cwd=ROOT, timeout=PATIENCE
    )
    assert done.stderr.startswith(b"Cannot save")
    assert len(load_game().game.match.events) == int(done.stdout.split()[-1])
    assert [path.name for path in data_home.iterdir() if path.suffix != ".lock"] == ["game.json"]


def edited(**changes: object) -> str:
    record = json.loads(encode_ledger(GAME))
    return json.dumps(record | changes | {"game": record["game"] | changes})


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "damaged"),
        (edited()[:60], "damaged"),
        ("[]", "damaged"),
        (edited(version=3), "newer"),
        (edited(events=[{"kind": "repeated", "roll": "never played"}]), "damaged"),
        (edited().replace('"player": 2', '"player": 5'), "damaged"),
        (edited().replace('"call": 7', '"call": "7"'), "damaged"),
    ],
)
def test_a_game_that_cannot_be_used_is_kept_aside(data_home, text, cause):
    for number in (1, 2):
        game_path().write_text(text)
        with pytest.raises(GrannyError, match=cause):
            load_game()
        assert (data_home / f"game-unread-{number}.json").read_text() == text
        assert load_game() == Ledger()
