"""What each key means, and that what is said is what changed."""

from dataclasses import replace
from types import SimpleNamespace

import pytest

from granny_cv.game.buzzes import Buzz, placings
from granny_cv.game.rolls import Version, entered_reading
from granny_cv.game.rounds import Seat, Setup
from granny_cv.referee import events
from granny_cv.referee.counting import line_now
from granny_cv.referee.effects import Learn, Say
from granny_cv.referee.state import Policy
from granny_cv.web.views.game import game_view
from granny_cv.web.views.rolls import roll_view
from tests.support.table import FOUR, ONE_AND_A_HALF, RACE, SEVEN, SIX, Table, doubting, scattered

FOURSOME = Setup(("Ana", "Ben", "Cleo", "Dev"))
TURNS = Setup(("Ana", "Ben"), take_turns=True)


def worm_or_bird():
    return doubting(scattered(FOUR), 6, "worm", "bird")


@pytest.mark.parametrize("gap", [0.05, 0.3, 1.0])
def test_two_numbers_are_a_tie_at_any_pace_and_can_share_the_win(gap):
    table = Table(replace(RACE, goal=2))
    table.throw(FOUR)
    table.press("2")
    assert game_view(table.state, table.match).winners == []
    table.press("3", after=gap)
    table.wait()
    assert game_view(table.state, table.match).winners == [1, 2]
    assert table.spoken[-1].endswith("Ben and Cleo share the win, with four apples each!")


def test_a_number_at_a_cleared_table_is_a_tie_on_the_old_roll_and_the_next_stays_hidden():
    table = Table(FOURSOME)
    table.throw(FOUR)
    table.press("3")
    table.send(events.TableIs("cleared"))
    table.press("4")
    assert not table.throw(SIX).revealed and table.apples == [0, 0, 4, 4]


@pytest.mark.parametrize("table_is", ["covered", "landing"])
@pytest.mark.parametrize(("key", "apples"), [(" ", [0, 4, 0]), ("3", [0, 4, 6])])
def test_a_press_as_the_next_roll_lands_is_for_that_roll(table_is, key, apples):
    table = Table(RACE)
    table.pay(1, table.throw(FOUR))
    table.send(events.TableIs(table_is))
    table.press(key)
    assert not table.state.counting
    table.sight(scattered(SIX))
    table.press("y")
    assert table.roll.revealed and table.apples == apples


def test_space_with_the_camera_down_says_so_before_it_counts_the_old_roll():
    table = Table()
    table.on_roll(events.Reveal, roll=table.throw(FOUR))
    table.look_away()
    table.press(" ")
    assert table.spoken[-1] == "I can't see the table now. The last roll I saw: One whole apple."


def test_a_number_with_the_camera_down_is_no_tie_on_the_old_roll():
    table = Table(RACE)
    table.pay(1, table.throw(FOUR))
    table.look_away()
    table.press("3")
    assert table.apples == [0, 4, 0] and table.replies[-1].startswith("I can't see the table.")


def test_space_with_an_earlier_roll_on_show_acts_on_that_one_and_gives_nothing_away():
    table = Table()
    earlier = table.throw(FOUR)
    table.press(" ")
    table.throw(SEVEN)
    table.send(events.Show(earlier.id))
    table.press(" ")
    assert table.spoken[1:] == ["An earlier roll: One whole apple."] and not table.roll.revealed


def test_the_keepers_number_reveals_nothing_and_a_skipped_round_can_be_scored_by_key():
    table = Table(RACE)
    skipped = table.throw(SIX)
    table.press("1")
    assert not table.roll.revealed and table.replies == ["Ana rolled, and sits this one out."]
    table.press(" ")
    table.pay(1, table.throw(SEVEN))
    table.send(events.Show(skipped.id))
    table.press("3")
    assert [player.change for player in game_view(table.state, table.match).players] == [0, 0, 12]


def test_every_screen_follows_the_roll_on_show_after_an_earlier_one_is_corrected():
    table = Table()
    table.on_roll(events.Reveal, roll=(earlier := table.throw(FOUR)))
    table.throw(SEVEN)
    table.on_roll(events.Rename, 0, "half", roll=earlier)
    assert table.state.on_show.id == earlier.id
    table.send(events.Show(None))
    assert table.state.on_show == table.roll


def test_right_and_then_wrong_says_how_far_the_pile_really_falls():
    table = Table(replace(RACE, seats=(Seat(), Seat(head_start=20))))
    table.send(events.Recount(1, 10))
    table.pay(1, table.throw(ONE_AND_A_HALF))
    table.mark(1, right=False)
    assert table.apples[1] == 7.5 and "Ben gives back nine apples." in table.spoken[-1]


def test_a_penalty_shows_its_working():
    table = Table(replace(RACE, seats=(Seat(), Seat(head_start=7))))
    table.pay(1, table.throw(SEVEN), right=False)
    working = "Three and a half. Leave the half. Half of three is one and a half."
    assert f"Not this time, Ben. {working} Ben gives back one and a half apples." in table.spoken[-1]
    assert game_view(table.state, table.match).players[1].working == f"{working} 3½ − 1½ = 2"


def test_a_payout_is_not_cut_off_by_the_next_call():
    table = Table(RACE)
    table.pay(1, table.throw(SEVEN))
    assert [one.must_be_heard for one in table.effects if isinstance(one, Say) and one.aloud] == [False, True]


def test_a_number_waits_for_the_answer_about_a_roll_that_changed():
    table = Table(RACE)
    table.pay(1, table.throw(FOUR))
    table.on_roll(events.Rename, 0, "half")
    table.throw(SIX)
    table.press("3")
    assert not table.roll.revealed and "Did Ben say three and a half apples?" in table.replies[-1]


def test_undo_says_all_that_it_changed():
    table = Table(RACE)
    table.pay(1, table.throw(SEVEN))
    table.send(events.Unmark(table.roll.id, 1))
    table.on_roll(events.Rename, 0, "half")
    table.undo()
    assert table.spoken[-1].startswith(
        "The round of seven apples counts again. Roll 1 is seven apples again. Ben takes seven apples."
    )


def test_undo_stops_at_the_start_and_a_game_that_is_brought_back_can_be_swapped_again():
    table = Table(RACE)
    table.pay(1, table.throw(FOUR))
    table.start(TURNS)
    table.undo()
    assert table.match.setup == TURNS and "nothing more to undo" in table.replies[-1]
    table.pay(0, table.throw(SIX))
    table.on_game(events.BringBack)
    assert table.apples == [0, 4, 0] and not table.state.ledger.can_score(table.roll)
    table.on_game(events.BringBack)
    assert table.apples == [6, 0]


def test_undo_takes_back_a_correction_that_was_made_while_its_game_was_away():
    table = Table(RACE)
    table.pay(1, table.throw(FOUR))
    table.on_game(events.EndGame)
    table.on_roll(events.Rename, 0, "edge")
    table.on_game(events.BringBack)
    table.undo()
    assert table.apples == [0, 4, 0] and table.roll.outcome().call == 8


def test_a_recount_that_makes_a_later_round_count_again_says_the_piles():
    table = Table(replace(RACE, goal=2))
    table.on_roll(events.Reveal, roll=(skipped := table.throw(FOUR)))
    table.pay(2, table.throw(SEVEN))
    table.mark(1, roll=skipped)
    table.send(events.Recount(None, -1))
    assert table.apples == [0, 4, 7] and "Cleo has seven apples." in table.spoken[-1]


def test_a_lesson_is_withdrawn_with_its_answer_after_a_restart():
    table = Table(RACE)
    table.send(events.Seen("a", Version(worm_or_bird(), photo=SimpleNamespace())))
    [taught] = [one for one in table.on_roll(events.Answer, "bird") if isinstance(one, Learn)]
    table.restart()
    [undone] = [one for one in table.on_roll(events.UndoChange) if isinstance(one, Learn)]
    assert [one.id for one in undone.withdrawn] == [one.id for one in taught.new] != []


def test_head_starts_are_announced():
    assert Table(replace(RACE, seats=(Seat(), Seat(head_start=8)))).spoken == ["Ben has four apples."]


def test_nought_and_x_on_a_hidden_roll_are_taken_or_answered():
    race, turns = Table(RACE), Table(TURNS)
    for table in (race, turns):
        table.throw(FOUR)
        table.press("x")
    assert not race.roll.revealed and race.replies == ["First press the number of whoever shouted."]
    assert turns.match.rounds[turns.roll.id].players(right=False) == [0]
    race.press("0")
    assert race.roll.revealed and (race.apples, race.match.standing.basket) == ([0, 0, 0], 2)


def test_x_before_the_pieces_rest_makes_the_waiting_shout_wrong():
    table = Table(RACE)
    table.send(events.TableIs("landing"))
    for key in "2x":
        table.press(key)
    table.sight(scattered(FOUR))
    assert table.match.rounds[table.roll.id].players(right=False) == [1]


def test_a_buzz_before_a_photo_waits_for_it_and_a_lead_counts():
    table = Table(replace(RACE, seats=(Seat(), Seat(), Seat(lead=2))), Policy(buzzers=True))
    table.press("l")
    table.press("t", after=1.5)
    assert min(timer.seconds for timer in table.timers) >= 30
    table.photograph(scattered(FOUR))
    assert [(one.player, one.behind) for one in placings(table.state.buzzes)] == [(2, 0), (1, 0.5)]


def test_a_buzz_that_does_not_count_is_told_why():
    table = Table(RACE)
    table.send(events.TableIs("bare"))
    table.send(Buzz(1, 1.0))
    table.wait()
    table.on_roll(events.Reveal, roll=table.throw(FOUR))
    for player in (0, 2):
        table.send(Buzz(player, 9.0))
    assert [reply.split()[:2] for reply in table.replies] == [
        ["Ben", "buzzed"],
        ["Ana", "rolled,"],
        ["Too", "late,"],
    ]


def test_after_the_win_the_game_is_over_and_one_key_plays_again():
    table = Table(replace(RACE, goal=2))
    table.pay(2, table.throw(SEVEN), right=False)
    table.pay(2, table.throw("half half half half worm bird pie granny"))
    view = game_view(table.state, table.match)
    assert (view.basket, view.goal) == (2, 2)
    assert [(one.recap.right, one.recap.wrong) for one in view.players] == [(0, 0), (0, 0), (1, 1)]
    table.throw(SIX)
    table.send(events.Ask())
    table.press("2")
    later = roll_view(table.state, table.roll)
    assert (later.call, later.round, later.unscored, table.replies) == (
        12,
        None,
        False,
        ["The game is over."],
    )
    table.send(events.Show(None))
    table.press(" ")
    assert not table.match.events and table.match.setup.players == RACE.players


def test_the_arrows_step_through_the_sum_and_it_waits():
    table = Table()
    table.send(events.Seen("a", Version(entered_reading(FOUR.split(), 8), "hand")))
    table.press(" ")
    rows = []
    for key in ("ArrowRight", "ArrowRight", "ArrowLeft"):
        table.press(key)
        table.wait(3)
        rows.append(len(line_now(table.state).row))
    assert rows == [2, 3, 2]


def test_each_player_has_a_different_picture_and_keeps_their_own():
    seats = (Seat(), Seat(mascot="cat"), Seat(mascot="cat"), Seat(mascot="dragon"))
    assert replace(FOURSOME, seats=seats).mascots == ["fish", "cat", "sun", "flower"]
