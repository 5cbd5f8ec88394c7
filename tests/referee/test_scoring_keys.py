"""Claims, buzzers, handicaps and recounts."""

from dataclasses import replace

import pytest

from granny_cv.errors import GrannyError
from granny_cv.game.buzzes import Buzz, placings
from granny_cv.game.rounds import Seat
from granny_cv.referee import events
from granny_cv.referee.effects import Say
from tests.support.table import FOUR, RACE, SEVEN, SIX, Table


def test_a_shout_reveals_the_total_and_its_payout_is_said_once_nobody_has_objected():
    table = Table(RACE)
    table.throw(SEVEN)
    table.send(events.Score(1))
    assert table.spoken == ["Seven apples."] and table.apples == [0, 7, 0]
    table.wait()
    assert table.spoken[1:] == ["Ben takes seven apples. Ben rolls next."]


def test_a_shout_that_was_wrong_is_never_announced_as_right():
    table = Table(RACE)
    table.throw(SEVEN)
    table.send(events.Score(2))
    table.mark(2, right=False)
    table.wait()
    assert table.spoken[1:] == ["Not this time, Cleo. Ben rolls next."] and table.apples == [0, 0, 0]


def test_an_earlier_round_that_is_corrected_during_a_claim_is_still_put_right_aloud():
    table = Table(RACE)
    table.pay(2, earlier := table.throw(SEVEN))
    table.throw(SIX)
    table.send(events.Score(1))
    table.on_roll(events.Rename, 0, "half", roll=earlier)
    assert "Cleo" in table.spoken[-1] and "Ben" not in table.spoken[-1]
    table.wait()
    assert table.spoken[-1].startswith("Ben takes six apples.")


def test_a_tie_announces_both_and_an_undone_claim_neither():
    table = Table(RACE)
    table.throw(SEVEN)
    table.send(events.Score(1))
    table.send(events.Score(2))
    table.wait()
    table.throw(SIX)
    table.send(events.Score(0))
    table.undo()
    table.wait()
    assert table.spoken[1] == "Ben takes seven apples. Cleo takes seven apples. Ben rolls next."
    assert not [said for said in table.spoken if "Ana" in said]


@pytest.mark.parametrize("new_roll", [False, True])
def test_a_second_shout_does_not_silence_the_first_payout(new_roll):
    table = Table(RACE)
    table.throw(SEVEN)
    table.send(events.Score(1))
    if new_roll:
        table.throw(SIX)
    table.send(events.Score(2))
    table.wait()
    said = " ".join(table.spoken)
    assert (said.count("Ben takes seven"), said.count("Cleo takes")) == (1, 1)


def test_each_player_has_their_own_language_and_handicap_through_a_restart():
    table = Table(replace(RACE, seats=(Seat(), Seat("es", head_start=8), Seat(spared=True, head_start=4))))
    table.restart()
    assert table.apples == [0, 4, 2] and table.match.standing.orchard == 148
    table.pay(1, table.throw(SEVEN), right=False)
    said = [one for one in table.effects if isinstance(one, Say)][-1]
    assert said.language == "es" and said.text.endswith("Ahora tira Ben.")
    table.pay(2, table.throw(SEVEN), right=False)
    assert table.apples == [0, 2, 2]


def test_a_pile_is_set_to_match_the_tokens_and_later_rounds_build_on_it():
    table = Table(RACE)
    first = table.throw(FOUR)
    table.pay(1)
    table.send(events.Recount(1, 12))
    table.send(events.Recount(None, 4))
    table.restart()
    assert table.apples == [0, 10, 0] and table.match.standing.orchard == 160 - 20 - 6
    table.on_roll(events.Rename, 6, "whole", roll=first)
    table.pay(1)
    assert table.apples == [0, 12, 0]
    table.pay(2, table.throw(SEVEN))
    table.pay(1, table.throw(SEVEN), right=False)
    assert table.apples == [0, 6, 7]
    for _ in range(6):
        table.undo()
    assert table.apples == [0, 4, 0] and table.match.standing.basket == 2
    with pytest.raises(GrannyError, match="orchard"):
        table.send(events.Recount(0, 159))


def order(*buzzes):
    return [(one.player, one.is_first) for one in placings(buzzes)]


def test_a_gap_that_the_network_could_cause_is_a_tie():
    assert order(Buzz(1, 5.06, 0.04, "phone"), Buzz(2, 5.0, 0.04, "tablet")) == [(2, True), (1, True)]
    assert order(Buzz(1, 5.12, 0.04, "phone"), Buzz(2, 5.0, 0.04, "tablet")) == [(2, True), (1, False)]
    assert order(Buzz(1, 5.06, 0.04, "keys"), Buzz(2, 5.0, 0.04, "keys")) == [(2, True), (1, False)]


def test_only_each_racers_first_buzz_at_this_roll_counts():
    table = Table(RACE)
    table.send(Buzz(2, 1.0))
    table.wait()  # far too early
    table.send(Buzz(1, 5.0))  # just before the camera has read it
    table.throw(FOUR)
    table.wait()
    for buzz in (Buzz(0, 5.1), Buzz(2, 5.5), Buzz(1, 5.6), Buzz(5, 5.7)):
        table.send(buzz)
    assert table.state.buzzes == (Buzz(1, 5.0), Buzz(2, 5.5)) and not table.roll.revealed
    table.on_roll(events.Reveal, roll=table.throw(SIX))
    table.send(Buzz(1, 9.0))
    assert table.state.buzzes == ()
