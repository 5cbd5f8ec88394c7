"""What the page's server keeps back, says, corrects and pays, given the watcher's readings."""

from __future__ import annotations

import errno
import json
import os

import pytest

from granny_cv.game.scoring import Rules
from granny_cv.referee.events import TableIs
from granny_cv.storage.games import game_path, load_game
from granny_cv.storage.profiles import load_profile
from granny_cv.storage.settings import house_rules_path, load_settings
from tests.support.command_line import granny
from tests.support.web_site import serving

FOUR = "whole whole whole whole half half worm granny"  # the rulebook's two examples
ONE_AND_A_HALF = "whole whole half half half pie bird worm"
SIX = "whole whole whole whole whole half half granny"
SEVEN_PIECES = "whole whole whole whole half half worm"
SAID_FOUR = "Four apples. One for Granny's basket."


@pytest.fixture
def site():
    with serving() as site:
        yield site


def start_game(site, players=("Ana", "Ben", "Cleo"), goal=12):
    site.start_game(*players, goal=goal)


def play(site, labels, player, right=True):
    site.see(labels)
    site.on_roll("reveal")
    return site.on_roll("shout", player=player, right=right)


def test_a_total_is_neither_sent_nor_spoken_until_it_is_asked_for(site):
    start_game(site)

    def sent(labels):
        roll = site.see(labels)
        return {key: value for key, value in roll.items() if key not in ("id", "number", "photo", "rings")}

    assert sent(FOUR) == sent("half half half half worm bird pie granny")
    assert site.spoken() == [] and site.state["spoken"]["text"] == "Ready."
    assert (
        site.post("shout", roll=site.roll["id"], player=1, right=True, call="granny-apples").status_code
        == 409
    )
    assert site.on_roll("reveal")["rolls"][0]["call"] == "granny-apples"
    assert site.spoken() == ["Granny Apples! Two for Granny's basket."]


def test_announce_mode_speaks_by_itself_but_waits_its_delay(site):
    site.change(mode="announce", delay=60)
    assert not site.see(FOUR)["revealed"]
    site.change(delay=0)
    site.until(lambda state: state["rolls"][0]["revealed"])
    assert site.spoken() == [SAID_FOUR]


@pytest.mark.parametrize("mode", ["referee", "announce"])
def test_a_piece_on_edge_is_called_at_once_and_its_reroll_is_the_same_round(site, mode):
    site.change(mode=mode, delay=60)
    on_edge = site.see(f"{SEVEN_PIECES} edge")
    assert site.spoken() == ["Reroll the piece on its edge."]
    site.on_roll("reveal")
    assert [piece["label"] for piece in site.roll["pieces"]] == [None] * 7 + ["edge"]
    rerolled = site.see(FOUR, "reroll")
    assert (rerolled["id"], rerolled["status"], rerolled["call"]) == (on_edge["id"], "total", None)


def test_seven_pieces_void_nothing_and_the_eighth_can_be_added(site):
    roll = site.see(SEVEN_PIECES)
    assert (roll["message"], roll["repeated"]) == ("I can see seven of the eight pieces.", False)
    assert site.on_roll("add", label="granny", at=None)["rolls"][0]["call"] == 8
    assert site.spoken() == [SAID_FOUR]


def test_an_old_roll_is_shown_and_spoken_as_old(site):
    first = site.see(FOUR)
    assert first["place"] == "table"
    site.send(TableIs("cleared"))
    assert site.on_roll("reveal")["rolls"][0]["place"] == "gone"
    site.see(SIX)
    newest, earlier = site.act("reveal", roll=first["id"], revision=0)["rolls"]
    assert (earlier["place"], newest["revealed"]) == ("earlier", False)
    assert site.spoken() == [f"The roll you picked up: {SAID_FOUR}", f"An earlier roll: {SAID_FOUR}"]


def test_only_the_last_ten_rolls_and_their_photos_are_kept_and_none_on_disk(site, data_home):
    photos = [site.see(FOUR)["photo"] for _ in range(11)]
    assert [site.client.get(photo).status_code for photo in photos] == [404] + [200] * 10
    kept = (path for path in data_home.rglob("[!.]*") if "cache" not in path.parts)  # the profile's features
    assert {path.name for path in kept} == {"set-up.json", "game.json"}
    assert b"photos/" not in game_path().read_bytes() and game_path().stat().st_size < 35_000


@pytest.mark.parametrize(("keep", "calls"), [("before", [8]), ("after", [12]), ("both", [None, 8])])
def test_a_nudge_shows_both_readings_and_the_players_choose(site, keep, calls):
    site.see(FOUR)
    assert site.see(SIX, "nudge")["nudge"]["call"] is None
    roll = site.on_roll("reveal")["rolls"][0]
    assert (roll["call"], roll["nudge"]["call"]) == (8, 12)
    rolls = site.on_roll("nudge", keep=keep)["rolls"]
    assert [roll["call"] for roll in rolls] == calls and not any(roll["nudge"] for roll in rolls)


def test_a_named_piece_is_not_undone_by_the_camera_still_doubting_it(site):
    site.see(f"{SEVEN_PIECES} unclear")
    site.on_roll("rename", piece=7, label="granny")
    roll = site.see(f"{SEVEN_PIECES} unclear", "reroll")
    assert (roll["status"], roll["nudge"]) == ("total", None)


def test_a_tap_on_a_picture_that_has_changed_is_refused(site):
    roll = site.see(f"{FOUR} half")
    tap = {"roll": roll["id"], "revision": roll["revision"], "piece": 0}
    assert [site.post("remove", **tap).status_code for _ in range(2)] == [200, 409]


def test_the_profile_learns_only_the_corrections_that_stand():
    with serving() as site:
        site.see(FOUR)
        site.on_roll("rename", piece=6, label="pie")  # a slip,
        site.on_roll("rename", piece=6, label="bird")  # put right
        site.see(f"{FOUR} half")
        site.on_roll("remove", piece=8)
        site.see(FOUR)
        site.on_roll("rename", piece=7, label="pie")
        site.on_roll("undo-change")
        site.see(SEVEN_PIECES)
        site.on_roll("add", label="granny", at=None)  # with no place: there is nothing to learn from
        site.on_roll("rename", piece=7, label="pie")
    taught = [sample.label for sample in load_profile().samples if sample.origin != "calibration"]
    assert taught == ["bird", "ignore"]


def test_a_roll_can_be_entered_by_hand_and_two_worms_are_pointed_out(site):
    roll = site.enter(ONE_AND_A_HALF)["rolls"][0]
    assert (roll["call"], roll["place"], roll["surplus"]) == (3, "hand", [])
    assert [step["running"] for step in roll["steps"]] == [4, 7, 7, 3]
    assert site.on_roll("rename", piece=0, label="worm")["rolls"][0]["surplus"] == ["worm"]


def test_a_correction_changes_the_payout_and_undo_takes_both_back(site):
    start_game(site)
    play(site, FOUR, 1)
    assert site.apples == [0, 4, 0]
    corrected = site.on_roll("rename", piece=6, label="whole")
    assert (corrected["prompt"]["players"], site.apples) == ([1], [0, 0, 0])
    undone = site.act("undo", revision=corrected["gameRevision"])
    assert (undone["rolls"][0]["call"], site.apples) == (8, [0, 4, 0])
    site.act("undo", revision=corrected["gameRevision"])  # a second phone's tap on the same step
    assert site.apples == [0, 4, 0]


def test_a_wrong_shout_is_asked_again_after_a_correction_even_across_a_restart():
    with serving() as site:
        start_game(site)
        play(site, FOUR, 2, right=False)
        site.on_roll("rename", piece=6, label="whole")
    with serving() as site:
        question = site.state["prompt"]
        assert question["text"] == "The roll changed. Did Cleo say 6?"
        site.act("decide", prompt=question["id"], yes=True)
        assert site.apples == [0, 0, 6]


def test_repeat_voids_a_paid_round_and_can_be_taken_back(site):
    start_game(site)
    play(site, FOUR, 1)
    assert (site.on_roll("repeat")["game"]["basket"], site.apples) == (0, [0, 0, 0])
    assert (site.on_roll("undo-change")["game"]["basket"], site.apples) == (2, [0, 4, 0])


def test_a_paid_roll_that_turns_out_to_be_on_edge_is_played_again(site):
    start_game(site)
    play(site, FOUR, 1)
    site.on_roll("rename", piece=6, label="edge")
    assert site.see(SIX, "nudge")["call"] is None
    assert site.apples == [0, 0, 0]


def test_the_last_roll_of_one_game_cannot_be_scored_in_the_next(site):
    start_game(site, goal=1)
    assert play(site, FOUR, 1)["game"]["winners"] == [1]
    start_game(site)
    assert site.roll["round"] is None


def test_spanish_is_spoken_as_people_say_it(site):
    site.change(language="es")
    start_game(site)
    play(site, "whole whole whole whole half half half pie", 1)
    play(site, "whole whole half half half pie worm granny", 2)
    assert site.spoken() == [
        "Tres manzanas y media.",
        "Ben se lleva tres manzanas y media. Ahora tira Ben.",
        "Media manzana. Una para la cesta de la abuela.",
        "Cleo se lleva media manzana. La cesta de la abuela tiene ahora una manzana. Ahora tira Cleo.",
    ]


def test_the_page_follows_the_systems_language(monkeypatch):
    monkeypatch.setenv("LANGUAGE", "es_MX")
    with serving() as site:
        site.act("sound-test")
        assert (site.state["language"], site.spoken()) == ("es", ["¡Hola! Ya puedo contar manzanas."])


def test_rules_reach_a_hidden_roll_but_not_one_that_was_paid(site):
    site.see(ONE_AND_A_HALF)
    site.change(rules=["bird-eats-pie"])
    assert site.on_roll("reveal")["rolls"][0]["call"] == 7
    assert load_settings().rules == ("bird-eats-pie",)
    start_game(site)
    play(site, ONE_AND_A_HALF, 1)
    assert site.change(rules=[])["rolls"][0]["call"] == 7


def test_house_rules_are_checked_before_they_are_saved(site):
    site.act("house-rules", text="[values]\nworm = -3\nacorn = 2")
    site.act("done")
    assert site.enter(FOUR)["rolls"][0]["call"] == 4
    assert site.on_roll("rename", piece=0, label="acorn")["rolls"][0]["call"] == 6
    refusal = site.post("house-rules", text="[values]\nworm = lots").json()
    assert refusal["code"] == "house-rules" and "line 2" in refusal["detail"]
    site.act("done")
    assert "acorn" in house_rules_path().read_text()


def test_emptying_the_house_rules_brings_the_printed_ones_back_everywhere(site):
    for text in ("[values]\nworm = -3", " \n"):
        site.act("house-rules", text=text)
        site.act("done")
    assert [record["total"] for record in granny("score", *FOUR.split(), "--json").records] == [4]
    assert not house_rules_path().exists()


def test_what_is_given_for_one_run_is_not_remembered():
    with serving(rules=Rules(frozenset({"worm-half"})), language="es") as site:
        assert site.enter(ONE_AND_A_HALF)["rolls"][0]["call"] == 4
        site.change(delay=5)
    assert (load_settings().rules, load_settings().language, load_settings().delay) == ((), None, 5)


def test_on_a_full_disk_the_game_goes_on_with_a_warning_and_is_saved_once_there_is_room(site):
    def full(_):
        raise OSError(errno.ENOSPC, "")

    start_game(site)
    play(site, FOUR, 1)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(os, "fsync", full)
        (warning,) = play(site, SIX, 2)["warnings"]
    assert warning["code"] == "game-unsaved" and "disk is full" in warning["detail"]
    assert (site.apples, load_game().game.match.standing.apples) == ([0, 4, 6], (0, 8, 0))
    assert play(site, FOUR, 0)["warnings"] == []
    assert load_game().game.match.standing.apples == (8, 8, 12)


def test_broken_files_do_not_keep_the_page_from_opening_and_are_not_overwritten(data_home):
    profile = data_home / "profiles" / "default.granny"
    profile.parent.mkdir()
    for path in (profile, game_path(), house_rules_path()):
        path.write_text(json.dumps({"version": 1}))
    (data_home / "players.json").write_text(json.dumps({"version": 99}))
    with serving() as site:
        codes = {warning["code"] for warning in site.state["warnings"]}
        assert codes == {"profile-unread", "game-unread", "house-rules-unread", "players-unread"}
        start_game(site)
        site.see(FOUR)
        site.on_roll("rename", piece=6, label="pie")
    assert json.loads(profile.read_text()) == {"version": 1}
    assert json.loads((data_home / "players.json").read_text()) == {"version": 99}
