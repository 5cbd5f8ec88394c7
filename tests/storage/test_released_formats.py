"""Each folder of `fixtures/released` holds files that a release's own code wrote. Never change them."""

import hashlib
import json
import os
import shutil
from pathlib import Path

import pytest

from granny_cv import Throw
from granny_cv.game.rounds import Seat, Standing
from granny_cv.reading import Area, Piece
from granny_cv.storage.games import load_game, save_game
from granny_cv.storage.labels import load_labels
from granny_cv.storage.pairing import load_pairing
from granny_cv.storage.players import Players, load_players
from granny_cv.storage.profiles import load_profile
from granny_cv.storage.recordings import recordings
from granny_cv.storage.settings import Settings, load_settings
from tests.support.command_line import granny
from tests.support.examples import reader
from tests.support.pictures import path, photo

RELEASED = Path(__file__).parents[1] / "fixtures" / "released"
SEATS = {"Ana": Seat(), "Íñigo": Seat("es", spared=True, head_start=4), "Li": Seat()}


@pytest.fixture
def first(data_home):
    return shutil.copytree(RELEASED / "format-1", data_home, dirs_exist_ok=True)


@pytest.fixture
def second(data_home):
    return shutil.copytree(RELEASED / "format-2", data_home, dirs_exist_ok=True)


def test_the_settings_open_whole(first):
    assert load_settings() == Settings(
        profile="kitchen",
        camera="Kitchen Cam <usb-1>",
        mirror=True,
        area=Area(0.1, 0, 0.9, 1),
        language="es",
        rules=("worm-half",),
        mode="announce",
        delay=4,
    )


def test_the_profile_reads_rolls_under_the_house_rules(first):
    records = granny("read", path("roll-01"), path("roll-02"), "--json").records
    assert [record["total"] for record in records] == [4, 1]


def test_the_game_opens_with_its_score_and_every_step_and_keeps_them_in_the_newer_format(first):
    ledger = load_game()
    match = ledger.game.match
    assert (match.standing, match.questions, len(match.events)) == (
        Standing((3, 8, 8), 8, 133, keeper=2),
        [],
        9,
    )
    save_game(ledger)
    assert load_game() == ledger


def test_the_labels_open_whole(first):
    photos = load_labels(first)
    assert [photo.role for photo in photos].count("test") == len(photos) - 2 == 8
    assert (photos[0].path.name, photos[0].complete, photos[0].unchecked) == ("faces.jpg", True, frozenset())
    assert (photos[0].pieces[0], len(photos[0].pieces)) == (Piece(470.78, 288.57, 35.97, "worm"), 8)


def test_the_settings_open_with_their_switches(second):
    view = "Cámara <usb-1>", True, Area(0.1, 0, 0.9, 1)
    assert load_settings() == Settings(
        "cocina", *view, "es", ("worm-half",), "announce", 4.5, True, True, True
    )


def test_the_game_opens_with_its_rolls_their_versions_and_the_game_before(second):
    ledger = load_game()
    assert [(roll.number, roll.now.origin, len(roll.versions)) for roll in ledger.rolls] == [
        (3, "hand", 2),
        (2, "camera", 2),
        (1, "camera", 1),
    ]
    repeated, corrected, _ = ledger.rolls
    assert (repeated.outcome(), repeated.set_aside, corrected.rules.value("pie")) == (None, True, -6)
    assert [corrected.outcome(version).call for version in corrected.versions] == [8, 4]
    assert corrected.seen == corrected.versions[0].reading
    assert ledger.game.match.setup.seats == tuple(SEATS.values())
    assert (ledger.count, ledger.game.first_roll, ledger.ended.match.standing.apples) == (3, 2, (15, 0))
    save_game(ledger)
    assert load_game() == ledger


def test_every_step_of_that_game_can_be_undone(second):
    ledger, steps = load_game(), []
    while ledger.game.match.events:
        steps.append((ledger.game.match.standing.apples, [len(roll.versions) for roll in ledger.rolls[:2]]))
        ledger = ledger.step_undone()
    piles = [(15, 12, 6), (15, 12, 0), (0, 12, 0), (0, 12, 8), (0, 12, 0)]
    assert steps == [((0, 4, 6), [2, 2]), ((0, 12, 6), [2, 1]), *((pile, [1, 1]) for pile in piles)]


def test_the_players_and_a_recording_open(second):
    assert load_players() == Players(SEATS, tuple(SEATS))
    assert recordings("es") == {"halves+7": second / "voice" / "es" / "halves+7.wav"}


def test_the_pairing_opens(second):
    pairing = load_pairing()
    assert (pairing.address, pairing.ports, pairing.opens_at_start) == ("192.168.1.20", (8000, 8001), True)
    assert (pairing.devices, pairing.router_hash) == ((), "")  # its one token for everybody opens nothing


def test_a_stored_throw_is_known_again(second):
    throw = Throw.from_json(json.loads((second / "throw.json").read_bytes()))
    assert (throw.id, throw.is_in(reader().read(photo("roll-01")))) == ("throw-2", True)


def test_the_profile_opens_with_its_correction(second):
    assert [(one.label, one.origin, one.lesson) for one in load_profile().samples] == [
        ("worm", "calibration", ""),
        ("pie", "correction", ""),
    ]


@pytest.mark.parametrize("flag", ["--forget", "--delete"])
def test_the_crops_that_it_took_in_play_can_be_deleted(second, flag):
    # The first half of the crops' name stands for the profile's place, which differs in each run.
    [crops] = (second / "learned").iterdir()
    place = hashlib.sha256(os.fsencode(second / "profiles" / "cocina.granny")).hexdigest()[:12]
    crops.with_name(place + crops.name[12:]).write_bytes(crops.read_bytes())
    assert granny("profiles", flag, "cocina").status == 0
    assert list((second / "learned").iterdir()) == [crops]  # which stands for another profile's
