"""The decoys here are copies of real pieces, so only the table's memory can tell them from the throw."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from granny_cv.game.questions import answered, question_about, thing_at
from granny_cv.game.scoring import Rules
from granny_cv.game.verdict import judge
from granny_cv.reading import Piece
from granny_cv.tracking.memory import FIXTURE, NEW, TableMemory
from granny_cv.vision.detector import Detection
from granny_cv.vision.registration import Snapshot
from tests.support.examples import FULL, full, full_reader, pasted, relit
from tests.support.watching import Table, moved

DOME = next(piece for piece in FULL["roll-01"].pieces if piece.label == "whole")


def with_decoys(name, places=((470, 610), (660, 640))):
    image = full(name)
    for place in places:
        image = pasted(image, full("roll-01"), DOME, at=place)
    return image


@pytest.fixture
def table():
    table = Table(full_reader())
    assert table.show(with_decoys("roll-empty")) == []
    return table


def test_what_lay_there_before_is_not_counted(table):
    assert judge(full_reader().read(with_decoys("roll-01"))).score is None
    assert table.show(with_decoys("roll-01")) == [("roll", 4)]


def test_the_table_need_not_be_bare_again(table):
    said = [table.show(with_decoys(name)) for name in ("roll-01", "roll-02", "roll-03") * 3]
    assert said == [[("roll", 4)], [("roll", 1.5)], [("roll", 7.5)]] * 3


def test_it_may_start_with_a_roll_in_view():
    table = Table(full_reader())
    assert table.show(with_decoys("roll-01"), seconds=2) == [("roll", "incomplete")]
    assert table.show(with_decoys("roll-02")) == [("roll", 1.5)]


@pytest.mark.parametrize(
    "upset",
    [
        lambda image: relit(image, 0.55, 0.65, 0.8),
        lambda image: moved(image, 14, -9),
        lambda image: moved(image, 60, -50, 12, 0.9),
    ],
    ids=["light", "bump", "shove"],
)
def test_the_memory_survives(table, upset):
    assert table.show(upset(with_decoys("roll-02"))) == [("roll", 1.5)]


def test_tokens_may_be_paid_while_a_roll_lies_there(table):
    more = ((470, 610), (660, 640), (560, 660))
    assert table.show(with_decoys("roll-01")) == [("roll", 4)]
    assert table.show(with_decoys("roll-01", more), seconds=2) == []
    assert table.show(with_decoys("roll-02", more)) == [("roll", 1.5)]


def test_a_token_never_becomes_the_eighth_piece():
    table, one = Table(full_reader()), [(470, 610)]
    table.show(with_decoys("roll-empty", one))
    assert table.show(with_decoys("roll-01", one)) == [("roll", 4)]
    assert table.show(with_decoys("roll-seven", one), seconds=4.5) == [("roll", "incomplete")]


def test_a_token_that_is_put_down_far_from_a_roll_of_seven_is_not_the_eighth():
    table, token = Table(full_reader()), full_reader().inspect(full("roll-empty")).detections[0]
    table.show(full("roll-empty"))
    stray = pasted(full("roll-seven"), full("roll-empty"), token, at=(300, 620), reach=1.12)
    assert table.show(stray, seconds=3) == [("roll", "incomplete")]


def test_a_throw_that_a_hand_hid_in_part_is_read_whole_when_the_hand_lifts():
    table, pieces = Table(full_reader()), sorted(FULL["roll-01"].pieces, key=lambda one: one.x)
    covered = full("roll-01").copy()
    for piece in pieces[2:]:
        cv2.circle(covered, (round(piece.x), round(piece.y)), round(2.2 * piece.radius), (170, 90, 40), -1)
    cv2.line(covered, (round(pieces[4].x), round(pieces[4].y)), (1280, 0), (170, 90, 40), 110)
    table.show(full("roll-empty"))
    assert table.show(covered, seconds=1.5) == []
    assert table.show(full("roll-01")) == [("roll", 4)]


def test_a_print_on_a_leaflet_that_was_laid_down_never_becomes_the_eighth_piece():
    def with_leaflet(name):
        paper = cv2.rectangle(full(name).copy(), (360, 560), (620, 720), (225, 228, 230), -1)
        return pasted(paper, full("roll-01"), DOME, at=(470, 610), reach=1.0)

    table = Table(full_reader())
    table.show(full("roll-empty"))
    table.show(with_leaflet("roll-empty"), seconds=2)
    assert table.show(with_leaflet("roll-seven"), seconds=4.5) == [("roll", "incomplete")]


def test_pieces_that_were_left_out_of_the_throw_are_asked_about():
    """They could as well be prints, or another set's."""
    table, left = Table(full_reader()), full("roll-empty")
    for piece in FULL["roll-02"].pieces[:2]:
        left = pasted(left, full("roll-02"), piece)
    assert table.show(left) == []
    table.show(full("roll-02"), seconds=2)
    reading, asked = table.settled[-1].reading, 0
    while question := question_about(reading, Rules()):
        true = thing_at(
            replace(reading, pieces=FULL["roll-02"].pieces, spares=()), question.piece.x, question.piece.y
        )
        reading, asked = answered(reading, question.piece, true.label, Rules()), asked + 1
    assert judge(reading).score.total == 1.5 and 1 <= asked <= 2


def test_a_piece_that_is_lifted_and_lands_elsewhere_is_noticed(table):
    worm = next(piece for piece in FULL["roll-01"].pieces if piece.label == "worm")
    lifted = pasted(with_decoys("roll-01"), full("roll-empty"), worm, reach=1.55)
    assert table.show(with_decoys("roll-01")) == [("roll", 4)]
    assert table.show(lifted) == []
    assert table.show(pasted(lifted, full("roll-01"), DOME, at=(820, 560))) == [("nudge", 6)]


def test_a_piece_that_lands_on_the_edge_of_a_shadow_is_no_fixture():
    token, piece = Detection(240, 60, 14), Detection(240, 180, 14)

    def sunlit(*things):
        image = np.full((270, 480, 3), 140, np.uint8)
        for thing in things:
            cv2.circle(image, (thing.x, thing.y), thing.radius, (250, 250, 250), -1)
        image[:, :240] //= 5
        return Snapshot(image)

    memory = TableMemory()
    memory.remember(memory.recall(sunlit(token), [], False), [Piece(50, 50, 14, "whole")], np.eye(3))
    seen = memory.recall(sunlit(token, piece), [], False)
    of_token, of_piece = seen.ages([token, piece])
    assert of_token == FIXTURE and NEW < of_piece < FIXTURE
    assert seen.plain_ages[token] > NEW == seen.plain_ages[piece]
