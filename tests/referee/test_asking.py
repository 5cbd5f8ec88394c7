"""Presses, questions and counting aloud."""

from dataclasses import replace
from types import SimpleNamespace

import pytest

from granny_cv.game.faces import INVENTORY
from granny_cv.game.rolls import Version
from granny_cv.game.scoring import Rules
from granny_cv.reading import Doubt
from granny_cv.referee import events
from granny_cv.referee.counting import line_now
from granny_cv.referee.effects import Learn
from granny_cv.referee.lasting_fix import commonest_cause
from granny_cv.referee.state import Stale
from granny_cv.web.views.rolls import roll_view
from tests.support.evidence import thing
from tests.support.table import FOUR, ON_EDGE, RACE, SEVEN_PIECES, SIX, Table, doubting, scattered

WHOLE_SET = tuple(INVENTORY.items())
TOLD = "Four apples. One for Granny's basket."


def landing(table, stir="settling"):
    table.send(events.TableIs("cleared" if stir == "none" else "landing"))
    table.send(events.Stirring(stir))
    return table


def worm_or_bird():
    return doubting(scattered(FOUR), 6, "worm", "bird")


def test_a_press_as_the_pieces_land_is_answered_when_they_rest_and_not_with_the_roll_before():
    table = Table()
    table.throw(SIX)
    landing(table).send(events.Ask())
    table.wait(5)
    assert table.spoken == []
    table.throw(FOUR)
    table.wait(20)
    assert table.spoken == [TOLD] and not table.rolls[1].revealed
    assert not table.throw(SIX).revealed


def test_a_hand_in_the_way_is_named_once_and_then_the_total_comes():
    table = landing(Table(), "hand")
    table.send(events.Ask())
    table.wait(4)
    table.throw(FOUR)
    assert ["hands" in table.spoken[0], *table.spoken[1:]] == [True, TOLD]


@pytest.mark.parametrize("stir", ["none", "settling"])
def test_a_press_with_no_roll_is_answered_too_and_does_not_give_the_next_one_away(stir):
    table = landing(Table(), stir)
    table.send(events.Ask())
    table.wait(20)
    assert table.spoken == ["I see no new roll. Roll the apples!"]
    assert not table.throw(FOUR).revealed


def test_a_press_at_a_bare_table_tells_the_roll_that_was_kept():
    table = Table()
    table.throw(FOUR)
    table.send(events.TableIs("bare"))
    table.send(events.Ask())
    assert table.spoken == [f"The roll you picked up: {TOLD}"]


def test_a_press_that_met_a_piece_on_edge_does_not_spoil_the_race_after_its_reroll():
    table = landing(Table())
    table.send(events.Ask())
    table.throw(ON_EDGE)
    table.disturb(FOUR)
    assert table.spoken == ["Reroll the piece on its edge."]


def test_a_question_waits_to_be_asked_and_its_answer_gives_the_total_and_teaches():
    table = Table()
    table.send(events.Seen("a", Version(worm_or_bird(), photo=SimpleNamespace(url="/photo"))))
    shown = roll_view(table.state, table.roll)
    assert (shown.question, shown.pieces, table.spoken) == (None, [], [])
    table.send(events.Ask())
    assert table.spoken[0].endswith("Worm or bird?")
    answer = events.Answer("a", table.roll.revision, "worm")
    [taught] = [one for one in table.send(answer) if isinstance(one, Learn)]
    assert table.spoken[1:] == [TOLD] and taught.new[0].label == "worm"
    with pytest.raises(Stale):
        table.send(answer)


def test_an_answer_before_anybody_has_asked_keeps_the_total_back():
    table = Table()
    table.sight(worm_or_bird())
    table.on_roll(events.Answer, "worm")
    assert table.roll.outcome() and not table.roll.revealed and table.spoken == []


def test_a_ninth_thing_is_asked_about_as_a_token():
    table = Table()
    table.sight(replace(scattered(FOUR), spares=(thing(0.001, half=1),), inventory=WHOLE_SET))
    table.send(events.Ask())
    table.on_roll(events.Answer, "ignore")
    assert table.spoken[0].endswith("No piece or half apple?") and table.spoken[1:] == [TOLD]


def test_with_seven_in_view_it_asks_about_each_thing_that_could_be_the_eighth():
    table = Table()
    spares = thing(0.8, at=90, granny=1), thing(0.85, at=900, granny=1)
    table.sight(replace(scattered(SEVEN_PIECES), spares=spares, inventory=WHOLE_SET))
    table.send(events.Ask())
    table.on_roll(events.Answer, "ignore")
    table.on_roll(events.Answer, "granny")
    assert [said.startswith("I can see seven") for said in table.spoken] == [True, True, False]
    assert table.spoken[-1] == TOLD and table.roll.now.reading.pieces[-1].x == 900


def test_it_never_asks_about_a_doubt_that_cannot_change_the_outcome():
    table = Table()
    table.send(events.Configure(Rules(values={"pie": -2}), "en", table.state.policy))
    table.sight(doubting(scattered(FOUR), 6, "worm", "pie"))
    assert table.roll.outcome().call == 8
    table.sight(doubting(scattered(FOUR), 6, "worm", "pie", "whole"))
    assert not table.roll.outcome()


def test_one_answer_settles_a_second_doubt_that_it_leaves_no_room_for():
    table = Table()
    table.sight(doubting(doubting(scattered(FOUR), 6, "worm", "bird"), 7, "granny", "worm"))
    table.send(events.Ask())
    table.on_roll(events.Answer, "worm")
    assert table.spoken[1:] == [TOLD]


def test_a_doubt_in_a_game_saved_with_no_evidence_can_still_be_answered():
    table, reading = Table(RACE), scattered(FOUR)
    table.sight(replace(reading, pieces=(*reading.pieces[:7], reading.pieces[7].named("unclear"))))
    table.restart()
    table.on_roll(events.Answer, "granny")
    assert table.roll.outcome().call == 8


def test_a_shout_at_a_doubtful_roll_is_paid_once_the_doubt_is_settled():
    table = Table(RACE)
    table.sight(worm_or_bird())
    table.send(events.Score(2))
    table.on_roll(events.Answer, "worm")
    assert table.apples == [0, 0, 4]


def test_three_doubts_in_five_rolls_have_one_cause_to_mend():
    table, causes = Table(), []
    for doubt in (Doubt.DARK, None, Doubt.GLARE, Doubt.DARK, None, None):
        table.sight(doubting(scattered(FOUR), 6, "worm", "bird", doubt=doubt) if doubt else scattered(FOUR))
        causes.append(commonest_cause(table.rolls))
    assert causes == [None, None, None, "dark", "dark", None]


@pytest.mark.parametrize(("answer", "cause"), [("half", "dark"), ("ignore", "token")])
def test_tokens_are_blamed_only_when_the_doubts_were_tokens(answer, cause):
    table = Table()
    for _ in range(3):
        table.sight(replace(scattered(SEVEN_PIECES), spares=(thing(0.25, half=1),), inventory=WHOLE_SET))
        table.on_roll(events.Answer, answer)
    assert commonest_cause(table.rolls) == cause


def test_counting_aloud_goes_line_by_line_and_only_once_the_total_is_out():
    table = Table()
    count = events.CountAloud(table.throw(FOUR).id, 0, on=True)
    with pytest.raises(Stale):
        table.send(count)
    table.send(events.Ask())
    table.send(count)
    table.wait()
    table.send(count)
    assert (line_now(table.state).pieces, line_now(table.state).running) == ((1,), 4)
    table.wait(20)
    assert table.spoken[1:4] == ["One whole apple.", "Two.", "Three."]
    assert table.spoken[-1] == "So that is four apples." and not line_now(table.state)


def test_the_next_roll_ends_the_counting():
    table = Table()
    table.on_roll(events.Reveal, roll=table.throw(FOUR))
    table.on_roll(events.CountAloud, True)
    table.throw(SIX)
    table.wait(3)
    assert table.spoken[1:] == ["One whole apple."]
