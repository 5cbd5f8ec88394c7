"""What families do with the pieces between two rests, on readings with and without doubts."""

import pytest

from granny_cv.game.rounds import Setup
from granny_cv.referee import events
from granny_cv.referee.resemblance import odds_by_faces
from granny_cv.web.views.rolls import roll_view
from tests.support.table import (
    FOUR,
    ON_EDGE,
    RACE,
    SEVEN_PIECES,
    SIX,
    Table,
    doubting,
    relabelled,
    rerolled,
    scattered,
    swept,
)

COMMONEST = "whole whole whole whole whole half half worm"


def in_two_doubts(reading):
    return doubting(doubting(reading, 4, "half", "ignore"), 5, "half", "whole")


@pytest.fixture
def table():
    return Table(RACE)


@pytest.mark.parametrize("doubts", [lambda reading: reading, in_two_doubts])
@pytest.mark.parametrize("passage", ["in-view", "handled", "scooped"])
def test_pieces_that_are_swept_aside_are_not_paid_again(table, passage, doubts):
    table.pay(1, table.throw(FOUR))
    table.sight(doubts(swept(table.lying)), passage)
    table.press("3")
    assert len(table.rolls) == len(table.match.rounds) == 1


def test_when_unsure_it_says_so_and_one_key_makes_it_a_new_roll(table):
    table.pay(1, table.throw(FOUR))
    [said, *_] = table.sight(swept(table.lying), "handled")
    assert said.text == "I took that for roll 1 again." and roll_view(table.state, table.roll).seen_again
    table.press("+")
    assert [roll.revealed for roll in table.rolls] == [False, True]


@pytest.mark.parametrize("faces", [COMMONEST, "half half half half worm bird pie granny"])
@pytest.mark.parametrize("passage", ["bare", "scooped", "flew"])
def test_two_true_rolls_with_the_same_faces_are_two_rolls(table, passage, faces):
    table.throw(faces)
    table.sight(scattered(faces), passage)
    assert len(table.rolls) == 2


def test_a_throw_under_the_hand_with_other_faces_is_a_new_roll(table):
    table.throw(FOUR)
    table.sight(scattered(SIX), "handled")
    assert len(table.rolls) == 2


def test_a_throw_under_the_hand_with_an_unknown_picture_is_not_given_the_old_total(table):
    table.throw(FOUR)
    table.sight(doubting(scattered(FOUR), 7, "unclear", "granny", "pie"), "handled")
    assert len(table.rolls) == 2


def test_the_total_of_a_roll_that_was_only_guessed_at_is_said_with_that_guess(table):
    table.pay(1, table.throw(FOUR))
    table.sight(swept(table.lying), "handled")
    table.press(" ")
    assert table.spoken[-1] == "I took that for roll 1 again. One whole apple."


def test_a_piece_that_is_knocked_into_doubt_is_offered_and_then_asked_about(table):
    table.on_roll(events.Reveal, roll=table.throw(FOUR))
    table.sight(doubting(rerolled(table.lying, 0, "pie"), 0, "pie", "bird"), "in-view")
    assert roll_view(table.state, table.roll).nudge and table.roll.outcome().call == 8
    table.press("+")
    assert table.state.open_question(table.roll)
    table.press("1")
    assert table.spoken[-1].startswith("One apple.")


def test_a_reroll_that_brings_a_doubt_is_a_question_in_the_same_round(table):
    table.throw(ON_EDGE)
    table.sight(doubting(rerolled(table.lying, 7, "granny"), 7, "granny", "pie"), "in-view")
    table.press(" ")
    assert len(table.rolls) == 1 and table.spoken[-1].endswith("Granny or pie?")


def test_a_doubtful_piece_that_is_rerolled_is_not_asked_about(table):
    first = scattered(FOUR)
    table.sight(in_two_doubts(first))
    table.press(" ")
    table.sight(doubting(rerolled(first, 4, "whole"), 5, "half", "whole"), "in-view")
    table.press(" ")
    assert table.state.question(table.roll).piece.x == first.pieces[5].x
    table.press("1")
    assert (len(table.rolls), table.roll.outcome().call) == (1, 9)


def test_a_doubt_that_flickers_is_no_reroll(table):
    lying = scattered(FOUR)
    table.sight(doubting(lying, 5, "half", "whole"))
    table.press(" ")
    table.sight(in_two_doubts(lying), "in-view")
    assert table.roll.revision == 0 and table.state.open_question(table.roll)


def test_a_roll_entered_by_hand_is_known_by_a_camera_that_returns_in_doubt(table):
    table.look_away()
    table.enter(FOUR)
    table.pay(1)
    table.sight(in_two_doubts(scattered(FOUR)))
    assert (len(table.rolls), table.place) == (1, "table")


def test_a_roll_with_other_faces_after_one_entered_by_hand_is_new(table):
    table.enter(FOUR)
    table.pay(1)
    table.sight(relabelled(scattered(FOUR), "whole whole whole whole half half half granny"))
    assert len(table.rolls) == 2


def test_the_odds_by_faces_are_those_of_the_roll_coming_by_chance():
    chance = 168 * 0.5**5 * 0.25**2 / 16  # 8! / (5! 2!) orders
    assert odds_by_faces(scattered(COMMONEST), scattered(COMMONEST)) == pytest.approx(1 / chance, rel=0.01)


def test_a_roll_of_seven_that_was_picked_up_is_not_said_to_lie_there(table):
    table.throw(SEVEN_PIECES)
    table.send(events.TableIs("bare"))
    assert roll_view(table.state, table.roll).message == "The pieces were picked up. Roll them all again."


def test_with_no_game_a_roll_is_still_known_after_a_restart():
    table = Table()
    table.on_roll(events.Reveal, roll=table.throw(FOUR))
    table.restart()
    assert table.state.on_show is None
    table.sight(table.lying)
    assert (len(table.rolls), table.state.on_show.revealed) == (1, True)


@pytest.mark.parametrize("picked_up_first", [True, False])
def test_a_warm_up_roll_is_no_part_of_the_game(picked_up_first):
    table = Table()
    table.on_roll(events.Reveal, roll=table.throw(FOUR))
    if picked_up_first:
        table.send(events.TableIs("bare"))
    table.start(Setup(("Ana", "Ben"), take_turns=True))
    table.on_roll(events.Reveal, roll=table.throw(SIX))
    newest, warm_up = (roll_view(table.state, roll) for roll in table.rolls)
    assert (newest.round.turn, newest.round.may_shout, warm_up.unscored) == (0, [0], False)
