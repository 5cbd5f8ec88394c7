import pytest

from granny_cv.errors import GrannyError
from granny_cv.game.rounds import Seat, Setup
from granny_cv.storage.players import Players, load_players, save_players

PLAYERS = Players().after(Setup(("Ana", "Íñigo", "Li"), seats=(Seat("es", True, 4),)))


def test_the_players_are_remembered():
    assert load_players() == Players()
    save_players(PLAYERS)
    assert load_players() == PLAYERS


def test_a_list_from_a_newer_release_is_refused_and_kept(data_home):
    (data_home / "players.json").write_text(newer := '{"version": 2, "known": []}')
    for attempt in (load_players, lambda: save_players(PLAYERS)):
        with pytest.raises(GrannyError, match=r"players\.json comes from a newer release.*Update"):
            attempt()
    assert (data_home / "players.json").read_text() == newer


@pytest.mark.parametrize("text", ["", "[]", '{"known": {"A', '{"known": {"Ana": {"head_start": 99}}}'])
def test_a_damaged_list_is_named_and_a_new_one_takes_its_place(data_home, text):
    (data_home / "players.json").write_text(text)
    with pytest.raises(GrannyError, match=r"is damaged\. Type the names again"):
        load_players()
    save_players(PLAYERS)
    assert load_players() == PLAYERS
