"""One throw is one roll, and one round, whatever happens in between."""

from dataclasses import replace

import pytest

from granny_cv.game.rounds import Setup
from granny_cv.reading import Piece
from granny_cv.referee import events
from granny_cv.referee.effects import Save
from granny_cv.referee.state import Policy, Stale
from tests.support.table import (
    FOUR,
    ON_EDGE,
    ONE_AND_A_HALF,
    RACE,
    SEVEN,
    SEVEN_PIECES,
    SIX,
    Table,
    doubting,
    rerolled,
    scattered,
    viewed,
)

SAID_FOUR = "Four apples. One for Granny's basket."


@pytest.fixture
def table():
    return Table(RACE)


@pytest.mark.parametrize("detour", [Table.look_away, Table.restart])
@pytest.mark.parametrize("view", [{}, {"degrees": 12}, {"scale": 0.75}])
def test_a_paid_roll_that_still_lies_there_is_the_same_roll(table, detour, view):
    table.throw(FOUR)
    table.pay(1)
    detour(table)
    table.sight(viewed(table.lying, **view))
    assert (len(table.rolls), table.place, table.state.ledger.is_paid(table.roll)) == (1, "table", True)


@pytest.mark.parametrize("detour", [Table.look_away, Table.restart])
def test_the_same_faces_in_other_places_are_a_new_roll(table, detour):
    table.throw(FOUR)
    table.pay(1)
    detour(table)
    table.sight(scattered(FOUR))
    assert (len(table.rolls), table.roll.revealed) == (2, False)


@pytest.mark.parametrize("by_photo", [False, True])
def test_a_roll_given_while_the_camera_was_down_is_the_one_that_it_then_sees(table, by_photo):
    table.throw(SIX)
    table.look_away()
    lying = scattered(FOUR)
    table.photograph(viewed(lying, 150, 2)) if by_photo else table.enter(FOUR)
    table.pay(1)
    table.sight(lying)
    assert (len(table.rolls), table.place, table.apples) == (2, "table", [0, 4, 0])


def test_the_players_can_say_that_it_was_a_new_roll_after_all(table):
    table.enter(FOUR)
    table.pay(1)
    table.sight(scattered(FOUR))
    table.send(events.Choose(table.roll.id, "both"))
    table.pay(2)
    assert (len(table.rolls), table.apples) == (2, [0, 4, 4])


def test_a_roll_entered_over_a_doubtful_one_is_not_current_once_it_is_picked_up(table):
    table.throw(f"{SEVEN_PIECES} unclear")
    table.enter(FOUR)
    table.send(events.TableIs("cleared"))
    table.on_roll(events.Reveal)
    assert (len(table.rolls), table.spoken[-1]) == (1, f"The roll you picked up: {SAID_FOUR}")


@pytest.mark.parametrize("lands_as", ["granny", "whole"])
def test_a_piece_that_the_players_put_on_edge_is_called_and_its_reroll_is_the_same_round(table, lands_as):
    roll = table.throw(FOUR)
    table.on_roll(events.Rename, 7, "edge", roll=roll)
    assert table.spoken == ["Reroll the piece on its edge."]
    landed = Piece(1150, 640, 28, lands_as)
    table.sight(replace(table.lying, pieces=(*table.lying.pieces[:7], landed)), "in-view")
    assert (len(table.rolls), table.roll.verdict.status, table.roll.revealed) == (1, "total", False)


def test_a_paid_roll_that_is_rerolled_by_photo_is_paid_once(table):
    table.photograph(scattered(FOUR))
    table.pay(1)
    table.on_roll(events.Rename, 0, "edge")
    table.photograph(scattered(SIX))
    table.pay(2)
    assert (table.apples, table.match.standing.basket) == ([0, 0, 6], 2)


def test_rounds_are_paid_in_the_order_rolled():
    table = Table(Setup(("Ana", "Ben"), take_turns=True, penalty=False))
    skipped = table.throw(FOUR)
    table.on_roll(events.Reveal, roll=skipped)
    table.throw(SIX)
    table.pay(1)
    table.pay(0, skipped)
    assert (table.apples, table.match.standing.keeper) == ([4, 6], 0)
    assert [played.roll for played in table.match.rounds.values()] == [skipped.id, table.roll.id]


@pytest.mark.parametrize("take_back", [Table.undo, lambda table: table.on_roll(events.UndoChange)])
def test_repeat_on_a_paid_roll_says_what_goes_back_and_is_undone_whole(table, take_back):
    table.throw(FOUR)
    table.pay(1)
    paid = table.match
    table.on_roll(events.Repeat)
    assert table.apples == [0, 0, 0] and "Ben gives back four apples" in table.spoken[-1]
    take_back(table)
    assert (table.match, table.roll.now.repeated) == (paid, False)


def test_a_player_who_was_right_while_the_screen_was_wrong_is_asked_and_not_fined(table):
    table.throw(SIX)
    table.pay(2)
    table.throw("whole whole whole whole whole half half half")
    table.pay(1)
    table.on_roll(events.Rename, 7, "whole")
    assert [player for _, player in table.match.questions] == [1]
    table.mark(1, right=True)
    assert table.apples == [0, 7, 6]


def test_the_demo_or_a_test_roll_never_touches_the_game(table):
    unscored = table.throw(FOUR)
    before = table.state.ledger
    table.send(events.Rehearse(True))
    table.effects.clear()
    table.throw(SIX)
    table.start(RACE)
    table.pay(1)
    assert not any(isinstance(effect, Save) for effect in table.effects)
    table.send(events.Rehearse(False))
    table.sight(table.lying)  # the test roll still lies there
    assert table.state.ledger == before
    table.pay(2, unscored)
    assert table.apples == [0, 0, 4]


def test_pieces_laid_out_for_teaching_are_no_roll(table):
    domes = scattered(" ".join(["whole"] * 8))
    table.send(events.LaidOut(domes))
    table.sight(domes)
    assert table.rolls == ()


def test_a_camera_that_stops_does_not_say_that_the_roll_was_picked_up(table):
    table.throw(FOUR)
    table.look_away()
    table.on_roll(events.Reveal)
    assert table.spoken == [f"I can't see the table now. The last roll I saw: {SAID_FOUR}"]


def test_asking_why_there_is_no_total_does_not_give_away_the_one_that_follows(table):
    roll = table.throw(SEVEN_PIECES)
    table.on_roll(events.Reveal, roll=roll)
    table.sight(replace(table.lying, pieces=(*table.lying.pieces, Piece(1150, 640, 28, "granny"))), "in-view")
    assert table.roll.outcome() and len(table.rolls) == 1
    assert (table.spoken, table.roll.revealed) == (["I can see seven of the eight pieces."], False)


def test_a_total_that_is_announced_names_its_roll_for_the_screen():
    table = Table(policy=Policy(reveal_after=3))
    table.throw(SIX)
    table.throw(ON_EDGE)
    table.disturb(FOUR)
    first, last = table.timers
    assert table.send(first.event) == []
    said = table.send(last.event)[0]
    assert (said.text, said.roll.id) == (SAID_FOUR, table.roll.id)


def test_a_call_for_a_reroll_gives_way_to_what_is_seen_now(table):
    roll = table.throw(ON_EDGE)
    table.disturb(SEVEN_PIECES)
    table.on_roll(events.Reveal, roll=roll)
    table.send(events.TableIs("cleared"))
    table.on_roll(events.Reveal, roll=roll)
    assert table.spoken[1:] == [
        "I can see seven of the eight pieces.",
        "The pieces were picked up. Roll them all again.",
    ]


def test_undo_after_a_restart_says_what_it_undid(table):
    table.throw(FOUR)
    table.pay(1)
    table.restart()
    table.undo()
    assert table.spoken[-1].startswith("I took back the round of four apples. Ben gives back four apples.")


def test_a_correction_that_fills_the_basket_early_says_so():
    table = Table(Setup(RACE.players, goal=2))
    first = table.throw(SEVEN)
    table.on_roll(events.Reveal, roll=first)
    table.send(events.Nobody(first.id))
    table.throw(ONE_AND_A_HALF)
    table.pay(2)
    table.on_roll(events.Rename, 0, "granny", roll=first)
    assert table.match.left_out == 1 and "later rounds do not count" in table.spoken[-1]


def test_a_new_game_from_a_stale_screen_is_refused(table):
    revision = table.state.ledger.revision
    table.throw(FOUR)
    table.pay(1)
    for event in (events.NewGame(Setup(("Dev", "Eli", "Fay")), revision), events.EndGame(revision)):
        with pytest.raises(Stale):
            table.send(event)


@pytest.mark.parametrize("event", [(events.EndGame,), (events.NewGame, Setup(("Dev", "Eli", "Fay")))])
def test_a_game_that_was_ended_can_be_brought_back_even_after_a_restart(table, event):
    table.throw(FOUR)
    table.pay(1)
    table.on_game(*event)
    table.restart()
    table.on_game(events.BringBack)
    assert table.apples == [0, 4, 0] and "Ben has four apples." in table.spoken[-1]


def test_a_player_can_be_unmarked_and_a_roll_from_before_the_game_can_be_scored():
    table = Table()
    table.on_roll(events.Reveal, roll=table.throw(FOUR))
    table.start(RACE)
    table.pay(1)
    table.send(events.Unmark(table.roll.id, 1))
    table.pay(2)
    assert table.apples == [0, 0, 4]


@pytest.mark.parametrize(
    ("guesses", "is_told"),
    [(("unclear", "worm"), True), (("half", "granny"), True), (("whole", "half"), False)],
)
def test_a_nudge_is_told_though_a_piece_that_stayed_is_in_doubt_again(guesses, is_told):
    table = Table(policy=Policy(0, speaks_doubts=True))
    table.throw(FOUR, seed=1)
    table.sight(doubting(rerolled(table.lying, 0, "half"), 7, *guesses), "in-view")
    assert any("now it shows three and a half apples" in words for words in table.spoken) == is_told
    assert table.roll.verdict.score.total == 4
