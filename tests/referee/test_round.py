"""The one open question of a round, the keys that answer it, and the counts that children enter."""

from dataclasses import replace

import pytest

from granny_cv.game.rounds import Seat, Setup
from granny_cv.game.scoring import Rules
from granny_cv.referee import events
from granny_cv.referee.answers import choices
from granny_cv.referee.counting import line_now
from granny_cv.referee.keys import BUZZER_KEYS, NO_KEY, YES_KEYS
from granny_cv.referee.state import Stale
from granny_cv.web.views.game import game_view
from granny_cv.web.views.rolls import roll_view
from tests.support.table import FOUR, RACE, SEVEN, SEVEN_PIECES, SIX, Table, doubting, scattered, swept

FOURSOME = Setup(("Ana", "Ben", "Cleo", "Dev"), seats=(Seat(head_start=8),) * 4)
TURNS = Setup(("Ana", "Ben"), take_turns=True, seats=(Seat(head_start=8),))


def worm_or_bird():
    return doubting(scattered(FOUR), 6, "worm", "bird")


def two_doubts():
    return doubting(doubting(scattered(FOUR), 4, "half", "whole"), 5, "half", "whole")


def test_space_asks_who_and_a_number_asks_whether_and_neither_pays():
    for key, question in ((" ", "Who said 4 first?"), ("2", "Did Ben say 4?")):
        table = Table(RACE)
        table.throw(FOUR)
        table.press(key)
        table.wait(5)
        assert (table.prompt.text, table.apples) == (question, [0, 0, 0])


@pytest.mark.parametrize(
    ("keys", "apples"),
    [
        ("2y", [4, 8, 4, 4]),
        (" 2", [4, 8, 4, 4]),
        ("2x", [4, 2, 4, 4]),
        ("2n", [4, 2, 4, 4]),
        ("23", [4, 8, 8, 4]),
        (" 0", [4, 4, 4, 4]),
        ("0", [4, 4, 4, 4]),
        ("23x", [4, 8, 2, 4]),
        ("23n", [4, 2, 2, 4]),
    ],
)
def test_each_kind_of_shout_is_settled_by_its_keys(keys, apples):
    table = Table(FOURSOME)
    table.throw(FOUR)
    table.type(keys)
    table.wait()
    assert (table.apples, table.match.standing.basket, table.prompt.kind) == (apples, 2, "paid")


@pytest.mark.parametrize(
    "going_on", [lambda table: table.throw(SIX), lambda table: table.clear() or table.wait()]
)
def test_a_number_that_nobody_objects_to_counts_as_right_once_play_goes_on(going_on):
    table = Table(RACE)
    table.throw(FOUR)
    table.press("2")
    going_on(table)
    assert table.apples == [0, 4, 0] and "Ben takes four apples." in table.spoken[-1]


def test_nobody_is_said_to_roll_next_who_has_just_rolled():
    table = Table(TURNS)
    table.throw(FOUR)
    table.press("1")
    table.throw(SIX)
    assert "rolls next" not in " ".join(table.spoken) and game_view(table.state, table.match).has_rolled


@pytest.mark.parametrize("first", ["", " "])
def test_x_fines_the_player_whose_key_came_last(first):
    table = Table(FOURSOME)
    table.pay(1, table.throw("whole half half half half worm pie granny"))
    table.throw(SEVEN)
    table.type(f"{first}131x")
    table.wait()
    played = table.match.rounds[table.roll.id]
    assert (played.players(right=False), played.players(right=True)) == ([0], [2])


def test_undo_takes_back_a_number_that_was_pressed_by_mistake():
    table = Table(RACE)
    table.throw(FOUR)
    table.press("2")
    table.undo()
    assert table.prompt.text == "Who said 4 first?"


@pytest.mark.parametrize("gap", [0.05, 0.8, 5])
def test_a_second_number_is_a_tie_and_the_question_stays_open(gap):
    table = Table(FOURSOME)
    table.sight(worm_or_bird())
    table.press("2")
    table.press("3", after=gap)
    table.wait(5)
    assert table.prompt.kind == "piece" and table.roll.revision == 0
    table.press("w")
    assert table.prompt.text == "Did Ben and Cleo say 4?"
    table.press("y")
    assert table.apples == [4, 8, 8, 4]


def test_who_shouted_and_the_open_question_outlast_a_kill():
    table = Table(RACE)
    table.sight(worm_or_bird())
    table.press("3")
    table.restart()
    table.sight(table.lying)
    table.press("w")
    table.restart()
    assert table.prompt.text == "Did Cleo say 4?"


def test_no_answer_has_a_key_that_means_anything_else():
    rules = Rules(values=dict.fromkeys(("acorn", "fig", "gem", "hat", "ink", "jam", "kite"), 2))
    table = Table()
    table.sight(worm_or_bird())
    keys = [one.key for one in choices(table.state.question(table.roll), rules) if one.key]
    others = [*"0123456789+xc ", *BUZZER_KEYS, *YES_KEYS.values(), NO_KEY]
    assert len(keys) == 14 and len({*keys, *others}) == len(keys) + len(others)


def test_answers_keep_their_keys_and_places_and_the_questions_are_counted():
    table, asked = Table(), []
    table.sight(doubting(two_doubts(), 6, "worm", "bird"))
    table.press(" ")
    while question := roll_view(table.state, table.roll).question:
        asked.append(question)
        table.press("w" if question.text == "Worm or bird?" else "h")
    assert [(one.number, one.of) for one in asked] == [(1, 3), (2, 3), (3, 3)]
    assert {tuple((one.label, one.key) for one in question.answers) for question in asked} == {
        tuple(
            zip(("whole", "half", "worm", "bird", "pie", "granny", "edge", "ignore"), "dhwbigek", strict=True)
        )
    }
    assert table.roll.outcome().call == 8


def test_a_key_that_is_typed_ahead_lands_on_no_question():
    table = Table(RACE)
    table.sight(two_doubts())
    table.type("2d", seen="")
    assert table.roll.revision == 0
    table.type("hd", seen=table.prompt.id)
    assert table.roll.revision == 1
    table.type("hy", seen=table.prompt.id)
    assert table.prompt.text == "Did Ben say 4?"
    assert [reply.startswith("That was too quick") for reply in table.replies] == [True] * 3


def test_a_number_that_is_typed_ahead_of_the_total_is_checked():
    table = Table(RACE)
    table.throw(FOUR)
    table.type(" 2", seen="")
    assert (table.prompt.text, table.apples) == ("Did Ben say 4?", [0, 0, 0])


def test_a_tap_on_a_question_that_has_gone_is_refused():
    table = Table(RACE)
    table.throw(FOUR)
    table.press("2")
    yes = events.Decide(table.prompt.id, yes=True)
    table.press("3")
    with pytest.raises(Stale):
        table.send(yes)


def test_adding_the_eighth_gives_the_total():
    table = Table()
    table.on_roll(events.Add, "granny", None, roll=table.throw(SEVEN_PIECES))
    assert table.spoken == ["Four apples. One for Granny's basket."]


def test_space_after_the_number_that_ends_the_game_says_who_won():
    table = Table(replace(RACE, goal=2))
    table.throw(FOUR)
    table.type(" 2")
    assert table.prompt.kind == "last-round"
    table.press(" ")
    assert table.prompt.kind == "recap" and table.spoken[-1].endswith("Ben wins with four apples!")


def test_the_last_total_comes_first_and_then_a_recap_that_stays():
    table = Table(replace(RACE, goal=2))
    table.pay(1, table.throw(FOUR))
    assert (table.state.on_show, table.prompt.kind) == (table.roll, "last-round")
    table.type("  ", seen=table.prompt.id)
    assert table.prompt.kind == "recap"
    table.sight(swept(table.lying), "handled")
    table.throw(SIX)
    table.press("2")
    table.throw(f"{SEVEN_PIECES} edge")
    assert (table.prompt.kind, table.apples, table.replies[-1]) == ("recap", [0, 4, 0], "The game is over.")
    table.press(" ")
    assert not table.match.events and table.match.setup.players == RACE.players


@pytest.mark.parametrize("is_picked_up", [True, False])
def test_a_new_game_opens_on_the_table_as_it_is(is_picked_up):
    table = Table(RACE)
    table.pay(1, earlier := table.throw(FOUR))
    table.pay(2, table.throw(SIX))
    if is_picked_up:
        table.clear()
    table.send(events.Show(earlier.id))
    table.start(FOURSOME)
    assert table.state.on_show is None


def test_a_change_of_rules_reaches_a_hidden_roll_and_none_that_was_told():
    table, dear_worm = Table(), Rules(values={"worm": -4})
    table.on_roll(events.Reveal, roll=table.throw(FOUR))
    table.send(events.Configure(dear_worm, "en", table.state.policy))
    assert table.roll.outcome().call == 8
    assert table.throw(FOUR).outcome().call == 6
    table.send(events.Configure(Rules(), "en", table.state.policy))
    assert table.roll.outcome().call == 8


def test_a_count_that_one_slip_explains_is_pointed_at_and_stays_through_the_payout():
    table = Table(RACE)
    table.throw(FOUR)
    table.type(" 2")
    table.on_roll(events.Counted, 10)
    table.wait(5)
    line = line_now(table.state)
    assert (line.text, line.pieces) == ("You get five if you forget the worm. So it is four apples.", (6,))
    assert table.apples == [0, 4, 0] and table.spoken[-1].startswith("Ben takes four")


def test_any_other_count_is_counted_aloud():
    table = Table()
    table.on_roll(events.Reveal, roll=table.throw(FOUR))
    table.on_roll(events.Counted, 1)
    table.wait(20)
    assert (table.spoken[1], table.spoken[-1]) == ("One whole apple.", "So that is four apples.")


def test_a_count_cannot_uncover_the_total_of_a_race():
    table = Table(RACE)
    table.throw(FOUR)
    with pytest.raises(Stale):
        table.on_roll(events.Counted, 8)


@pytest.mark.parametrize(
    ("said", "apples", "told"),
    [(8, 8, "That's right! Ana takes four"), (10, 2, "You get five if you forget")],
)
def test_taking_turns_the_child_enters_a_count_and_is_told(said, apples, told):
    table = Table(TURNS)
    table.sight(worm_or_bird())
    table.on_roll(events.Counted, said)
    table.press("w")
    table.wait()
    assert table.apples == [apples, 0] and told in table.spoken[-1]


def test_an_entered_count_is_judged_again_when_its_roll_is_corrected():
    table = Table(TURNS)
    table.on_roll(events.Counted, 10, roll=table.throw(FOUR))
    table.on_roll(events.Rename, 6, "bird")
    assert (table.apples, table.match.questions) == ([9, 0], [])
