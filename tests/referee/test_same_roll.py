"""What families do with the pieces between two rests, on readings with and without doubts."""

import pytest

from granny_cv.game.rounds import Setup
from granny_cv.referee import events
from granny_cv.referee.state import Stale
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
    viewed,
)

COMMONEST = "whole whole whole whole whole half half worm"


def in_two_doubts(reading):
    return doubting(doubting(reading, 4, "half", "ignore"), 5, "half", "whole")


@pytest.fixture
def table():
    return Table(RACE)


def shown(table):
    """The total on show, and the labels of the pieces on show."""
    view = roll_view(table.state, table.state.on_show)
    return view.call, sorted(piece.label for piece in view.pieces)


@pytest.mark.parametrize("passage", ["in-view", "handled"])
def test_pieces_that_are_swept_aside_are_the_same_roll_and_nothing_is_asked(table, passage):
    table.pay(1, table.throw(FOUR))
    table.sight(swept(table.lying), passage)
    table.press("3")
    assert (len(table.rolls), table.apples, table.prompt.kind) == (1, [0, 4, 4], "paid")


def test_one_key_makes_pieces_that_were_moved_a_new_roll(table):
    table.pay(1, table.throw(FOUR))
    [said, *_] = table.sight(swept(table.lying), "handled")
    assert said.text == "That is still roll 1." and roll_view(table.state, table.roll).seen_again
    table.press("+")
    assert [roll.revealed for roll in table.rolls] == [False, True]


@pytest.mark.parametrize("doubts", [lambda reading: reading, in_two_doubts])
@pytest.mark.parametrize("faces", [COMMONEST, FOUR, "half half half half half half pie granny"])
@pytest.mark.parametrize("passage", ["bare", "lost", "thrown"])
def test_after_a_table_without_pieces_the_next_roll_is_new_whatever_its_faces(table, passage, faces, doubts):
    table.pay(1, table.throw(faces))
    table.sight(doubts(swept(scattered(faces))), passage)
    assert (len(table.rolls), table.roll.twin, table.roll.revealed) == (2, None, False)


@pytest.mark.parametrize("detour", [Table.look_away, Table.restart])
def test_a_bare_table_settles_it_after_the_camera_was_away_too(table, detour):
    table.pay(1, table.throw(FOUR))
    detour(table)
    table.clear()
    table.sight(scattered(FOUR), "unwatched")
    assert (len(table.rolls), table.roll.twin) == (2, None)


def test_a_number_and_then_plus_pay_an_equal_roll_once(table):
    table.pay(1, table.throw(SIX))
    table.throw(SIX)
    table.type("3+y+")
    assert table.apples == [0, 6, 6]


DOUBTS = {
    "unseen throw": lambda table: table.sight(scattered(FOUR), "uncertain"),
    "camera away": lambda table: [table.look_away(), table.sight(scattered(FOUR), "unwatched")],
    "same places": lambda table: [table.clear(), table.sight(table.lying, "bare")],
    "same photo": lambda table: table.photograph(viewed(table.lying, 90)),
    "unclear": lambda table: table.sight(doubting(swept(table.lying), 6, "worm", "bird"), "uncertain"),
}


@pytest.mark.parametrize(
    ("answer", "apples", "rolls"), [("y", [0, 4, 4], 2), ("+", [0, 4, 4], 2), ("n", [0, 4, 0], 1)]
)
@pytest.mark.parametrize("doubt", DOUBTS)
def test_in_doubt_it_asks_before_paying(table, doubt, answer, apples, rolls):
    table.pay(1, table.throw(FOUR))
    DOUBTS[doubt](table)
    table.type("3w")
    table.clear()
    table.wait(3)
    assert (table.prompt.text, table.apples) == ("Is this a new roll?", [0, 4, 0])
    with pytest.raises(Stale):
        table.mark(2)
    table.press(answer)
    table.press("y")
    assert (table.apples, len(table.rolls), len(table.match.rounds)) == (apples, rolls, rolls)


def test_with_no_apples_at_stake_it_does_not_ask(table):
    table.throw(FOUR)
    table.sight(scattered(FOUR), "uncertain")
    table.type(" 2")
    assert table.apples == [0, 4, 0]
    table.on_roll(events.Reveal, roll=table.rolls[1])
    assert table.prompt.kind == "new-roll"  # but it does before the first is paid as well


def test_a_shout_that_was_being_checked_is_still_open_when_the_pieces_were_only_moved(table):
    table.throw(FOUR)
    table.press("2")
    DOUBTS["unclear"](table)
    table.type(" wn")
    assert (table.prompt.text, table.apples, table.place) == ("Did Ben say 4?", [0, 0, 0], "table")


@pytest.mark.parametrize(("passage", "key", "rolls"), [("handled", "w", 1), ("uncertain", "b", 2)])
def test_an_answer_about_a_piece_can_settle_which_roll_it_is(table, passage, key, rolls):
    table.pay(1, table.throw(FOUR))
    table.sight(doubting(swept(table.lying), 6, "worm", "bird"), passage)
    table.type(f" {key}")
    assert (len(table.rolls), table.prompt.kind) == (rolls, "paid" if rolls == 1 else "who")


def test_a_doubt_goes_by_itself_when_the_moved_pieces_are_made_out(table):
    table.pay(1, table.throw(FOUR))
    moved = swept(table.lying)
    table.sight(in_two_doubts(moved), "handled")
    table.sight(moved, "in-view")
    assert (len(table.rolls), table.prompt.kind) == (1, "paid")


@pytest.mark.parametrize("passage", ["handled", "uncertain", "unwatched", "lost", "bare"])
def test_other_faces_always_have_their_own_total(table, passage):
    table.pay(1, table.throw(FOUR))
    other = FOUR.replace("worm", "whole")
    table.sight(scattered(other), passage)
    table.press(" ")
    assert shown(table) == (12, sorted(other.split()))


@pytest.mark.parametrize("is_paid", [True, False])
@pytest.mark.parametrize("in_place", [True, False])
def test_a_photo_has_its_own_total_whatever_lies_under_the_camera(table, is_paid, in_place):
    table.on_roll(events.Reveal, roll=table.throw(FOUR))
    if is_paid:
        table.mark(1)
    table.photograph(relabelled(table.lying, SIX) if in_place else scattered(SIX))
    table.press(" ")
    table.sight(table.lying, "in-view")
    assert shown(table) == (12, sorted(SIX.split()))


def test_a_press_with_a_few_pieces_in_view_is_told_of_the_hand(table):
    table.throw(FOUR)
    table.send(events.TableIs("partial"))
    table.press(" ")
    table.wait(20)
    assert "If a hand is in the way" in table.spoken[-1] and not table.roll.revealed


def test_a_throw_under_the_hand_with_other_faces_is_a_new_roll(table):
    table.throw(FOUR)
    table.sight(scattered(SIX), "handled")
    assert len(table.rolls) == 2


def test_a_throw_under_the_hand_with_an_unknown_picture_is_not_given_the_old_total(table):
    table.throw(FOUR)
    table.sight(doubting(scattered(FOUR), 7, "unclear", "granny", "pie"), "handled")
    assert len(table.rolls) == 2


def test_a_piece_that_is_knocked_into_doubt_is_offered_and_then_asked_about(table):
    table.on_roll(events.Reveal, roll=table.throw(FOUR))
    table.sight(doubting(rerolled(table.lying, 0, "pie"), 0, "pie", "bird"), "in-view")
    assert roll_view(table.state, table.roll).nudge and table.roll.outcome().call == 8
    table.press("+")
    assert table.state.open_question(table.roll)
    table.press("i")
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
    table.press("h")
    assert (len(table.rolls), table.roll.outcome().call) == (1, 9)


def test_a_doubt_that_flickers_is_no_reroll(table):
    lying = scattered(FOUR)
    table.sight(doubting(lying, 5, "half", "whole"))
    table.press(" ")
    table.sight(in_two_doubts(lying), "in-view")
    assert table.roll.revision == 0 and table.state.open_question(table.roll)


def test_a_roll_entered_by_hand_is_not_paid_again_by_a_camera_that_returns_in_doubt(table):
    table.look_away()
    table.enter(FOUR)
    table.pay(1)
    table.sight(in_two_doubts(scattered(FOUR)))
    table.type("3hhn")
    assert (len(table.rolls), table.place, table.apples) == (1, "table", [0, 4, 0])


def test_a_roll_with_other_faces_after_one_entered_by_hand_is_new(table):
    table.enter(FOUR)
    table.pay(1)
    table.sight(relabelled(scattered(FOUR), "whole whole whole whole half half half granny"))
    assert len(table.rolls) == 2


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
    assert (table.prompt.players, newest.round.may_shout, warm_up.unscored) == ((0,), [0], False)
